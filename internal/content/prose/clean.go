// Package prose turns untrusted bytes and HTML into plain text, and plain text
// into Markdown that reads back as the same text. It knows nothing of feeds.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean returns text as one line of valid UTF-8: white space collapsed, and
// characters that a reader cannot see removed.
func Clean(text string) string {
	text = Visible(text)
	if isOneLine(text) {
		return text
	}
	var line strings.Builder
	line.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}

// isOneLine reports whether the only white space in visible text is single spaces between words.
func isOneLine(text string) bool {
	return !strings.HasPrefix(text, " ") && !strings.HasSuffix(text, " ") &&
		!strings.Contains(text, "\n") && !strings.Contains(text, "\t") && !strings.Contains(text, "  ")
}

// Visible returns text as valid UTF-8 without the characters that a reader
// cannot see. The only white space left is the space, the tab and "\n".
func Visible(text string) string {
	var out strings.Builder
	copied := 0 // text before this place is in out
	for i := 0; i < len(text); {
		if c := text[i]; (' ' <= c && c <= '~') || c == '\n' || c == '\t' {
			i++
			continue
		}
		size, replacement := visibleForm(text, i)
		if replacement != text[i:i+size] {
			out.WriteString(text[copied:i])
			out.WriteString(replacement)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// visibleForm returns what stands for the size bytes at text[i].
func visibleForm(text string, i int) (size int, replacement string) {
	const brailleBlank = '\u2800'
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case strings.HasPrefix(text[i:], "\r\n"):
		return size, ""
	case unicode.IsSpace(r) || r == brailleBlank:
		return size, " "
	case r == utf8.RuneError:
		return size, "\uFFFD"
	case !isUnseen(r):
		return size, text[i : i+size]
	case colourCodeSize(text[i:]) > 0:
		return colourCodeSize(text[i:]), ""
	}
	after := strings.TrimLeftFunc(text[i:], isUnseen)
	run := text[i : len(text)-len(after)]
	if shapesNeighbours(text[:i], run, after) {
		return len(run), run
	}
	return len(run), ""
}

// colourCodeSize returns the length of the terminal code that text begins with, or 0.
// A list that was saved from grep's coloured output has them, and a terminal shows none of their characters.
func colourCodeSize(text string) int {
	parameters, isCode := strings.CutPrefix(text, "\x1b[")
	if !isCode {
		return 0
	}
	rest := strings.TrimLeft(parameters, "0123456789;")
	if !strings.HasPrefix(rest, "m") && !strings.HasPrefix(rest, "K") {
		return 0
	}
	return len(text) - len(rest) + 1
}

// shapesNeighbours reports whether a run of unseen characters is one that emoji,
// Persian or an Indic script needs. Any other run could spell a hidden message.
func shapesNeighbours(before, run, after string) bool {
	base, _ := utf8.DecodeLastRuneInString(before)
	hasBase := base >= utf8.RuneSelf && before != "" && !unicode.IsSpace(base) && base != '\u2800'
	switch run {
	case "\u200C", "\u200D":
		return hasBase
	case "\uFE0E", "\uFE0F", "\uFE0F\u200D":
		return (hasBase && !unicode.IsLetter(base)) || strings.HasPrefix(after, "\u20E3") // a keycap
	}
	return false
}

// IsInvisible reports whether r can hide or reorder text, and never shapes it.
func IsInvisible(r rune) bool {
	switch {
	case r < 0xAD:
		return (r < ' ' && r != '\n' && r != '\t') || (r >= 0x7F && r <= 0x9F)
	case isShaper(r), r > 0xAD && r < 0x34F, r > 0x3164 && r < 0xFE00:
		return false
	case r >= 0xE0000 && r <= 0xE0FFF, r == 0xFFFE, r == 0xFFFF:
		return true
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// isShaper reports whether r is a joiner, or chooses between the text and emoji forms of a symbol.
func isShaper(r rune) bool {
	return r == 0x200C || r == 0x200D || r == 0xFE0E || r == 0xFE0F
}

func isUnseen(r rune) bool {
	return isShaper(r) || (IsInvisible(r) && !unicode.IsSpace(r))
}

// Truncate returns at most limit characters of text, the closing "…" included.
// It cuts between words when that costs little.
func Truncate(text string, limit int) string {
	const longestWord = 24
	if len(text) <= limit {
		return text
	}
	count := 0
	cut := 0
	for i := range text {
		count++
		if count == limit {
			cut = i
		}
		if count <= limit {
			continue
		}
		if space := strings.LastIndexByte(text[:cut+1], ' '); space > 0 && cut-space < longestWord {
			cut = space
		}
		return text[:cut] + "…"
	}
	return text
}
