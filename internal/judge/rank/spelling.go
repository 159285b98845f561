package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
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
	isShortName := length <= short && facts.HasCapital(name) && !facts.HasInnerCapital(name)
	isAmbiguous := length <= veryShort || isShortName || isAcronym(name)
	if isAmbiguous {
		return c.hasName(item, name)
	}
	english := c.readings[item].english()
	return english == "" || len(name) > length || hasNoun(english, strings.ToLower(name))
}

// hasName reports whether an item writes a word as a name. An acronym needs more than its first capital.
func (c *collection) hasName(item int, name string) bool {
	return slices.ContainsFunc(c.readings[item].names(), func(word string) bool {
		return strings.EqualFold(word, name) && (facts.HasInnerCapital(word) || !isAcronym(name))
	})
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
	return len(word) <= longest && facts.IsAcronym(word)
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
