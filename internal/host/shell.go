package host

import (
	"strings"
	"unicode"
)

// quotedApostrophe closes the quotes, adds an escaped apostrophe and opens them again.
const quotedApostrophe = `'\''`

// ShellWord quotes a word for a shell. It does so only where it must, because hosts
// pre-approve a command by its raw text.
func ShellWord(word string) string {
	if word != "" && consistsOf(word, "-_./:+,=@%") {
		return word
	}
	return quote(word)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", quotedApostrophe) + "'" }

// consistsOf reports whether text holds only letters, digits and the given signs.
func consistsOf(text, signs string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	})
}
