package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// The shorter a word, the more meanings it has. Up to these lengths, a topic of one capitalised
// word is found only where it is written as a name. The owner chose an interest's word with
// searching in mind, and a page's name without.
const (
	shortInterest = 4
	shortPageName = 6
	// A word this short needs its capital even if the owner typed none, and where a sentence opens it proves nothing.
	veryShort = 2
)

// isSpelledRight tells Go from go, and REST from rest. A topic of several words needs no such care.
func (c *collection) isSpelledRight(item int, t *topic, short int) bool {
	if len(t.words) != 1 {
		return true
	}
	name := t.words[0].written
	written := c.corpus.Texts[item]
	if isOneCJK(name) {
		return strings.Contains(written.Title+written.Lead, name)
	}
	length := utf8.RuneCountInString(name)
	isCased := strings.ToUpper(name) != strings.ToLower(name)
	isPlain := !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if !isCased || !isPlain {
		return true
	}
	isShortName := length <= short && hasCapital(name) && !isCoined(name)
	isAmbiguous := length <= veryShort || isShortName || isAcronym(name)
	if !isAmbiguous {
		isEnglish := len(name) == length && text.LanguageOf(written.Title, written.Lead) == text.English
		return !isEnglish || hasNoun(text.Fold(written.Title+" "+written.Lead), text.Fold(name))
	}
	return isNamedIn(written.Title, name, isTitleCase(written.Title)) || isNamedIn(written.Lead, name, false)
}

// hasNoun reports whether a passage has a word in its singular or plural. Both are folded. A stem is too little
// for a topic of one word, since it makes "animation" of "animals" and "rowing" of "rows".
func hasNoun(passage, noun string) bool {
	forms := []string{
		noun, noun + "s", noun + "es", strings.TrimSuffix(noun, "y") + "ies",
		strings.TrimSuffix(noun, "s"), strings.TrimSuffix(noun, "es"), strings.TrimSuffix(noun, "ies") + "y",
	}
	return slices.ContainsFunc(forms, func(form string) bool { return text.CountWord(passage, form) > 0 })
}

func isAcronym(word string) bool {
	const longest = 4
	return len(word) > 1 && len(word) <= longest && hasCapital(word) && word == strings.ToUpper(word)
}

// isCoined reports whether a word has a capital after its first letter, as no ordinary word has: SQLite, iOS.
func isCoined(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	return hasCapital(word[size:])
}

// isNamedIn reports whether a passage writes a word as a name.
func isNamedIn(passage, name string, titleCase bool) bool {
	word := []string{text.Fold(name)}
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || text.IsCJK(r) || strings.ContainsRune("-/—", r) }
	fields := strings.FieldsFunc(passage, isSeparator)
	for i, field := range fields {
		if !hasCapital(field) || !slices.Equal(text.Words(field), word) {
			continue
		}
		opensSentence := i == 0 || strings.ContainsAny(lastRune(fields[i-1]), ".!?:")
		hasVersion := i+1 < len(fields) && unicode.IsDigit(rune(fields[i+1][0]))
		endsLongerName := !titleCase && i > 1 && isCapitalizedWord(fields[i-1]) && !strings.HasSuffix(fields[i-2], ".")
		switch {
		case isCoined(strings.TrimFunc(field, unicode.IsPunct)):
			return true
		case isAcronym(name):
			continue
		case hasVersion:
			return true
		case endsLongerName: // Taylor Swift
			continue
		case utf8.RuneCountInString(name) > veryShort || (!opensSentence && !titleCase):
			return true
		}
	}
	return false
}

// withPlural returns a name and, for one such as LLM or GPUs, its other number, which stemming does not find.
func withPlural(name string) []string {
	singular := strings.TrimSuffix(name, "s")
	plural := singular + "s"
	if !isAcronym(singular) || text.Stem(text.Fold(plural)) == text.Stem(text.Fold(singular)) {
		return []string{name}
	}
	return []string{singular, plural}
}

func lastRune(word string) string {
	_, size := utf8.DecodeLastRuneInString(word)
	return word[len(word)-size:]
}

func isCapitalizedWord(field string) bool {
	first, _ := utf8.DecodeRuneInString(field)
	last, _ := utf8.DecodeLastRuneInString(field)
	return unicode.IsUpper(first) && unicode.IsLower(last) && !strings.ContainsAny(field, "'’")
}

// isTitleCase reports whether a headline gives every word of substance a capital, so that a capital proves nothing.
func isTitleCase(title string) bool {
	capitalized := 0
	for field := range strings.FieldsSeq(title) {
		first, _ := utf8.DecodeRuneInString(field)
		if hasCapital(field) {
			capitalized++
		} else if unicode.IsLower(first) && isContent(field) {
			return false
		}
	}
	return capitalized > 2
}
