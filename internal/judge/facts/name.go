package facts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Name is a run of capitalised words, such as "Liz Cheney" or "NATO". It may name a person, a body or a place.
type Name struct {
	Words []string // as written, without a possessive and without titles such as "President"
	// Opens and IsInTitleCase say that its first word, or each word, would have a capital even if it were no name.
	Opens, IsInTitleCase bool
	Next                 string // the folded word after it
}

// Written returns the name as a message shows it.
func (n Name) Written() string { return strings.Join(n.Words, " ") }

// isTitle is true of the words that stand before a name, or after it, and are no part of it.
var isTitle = lazy.WordSet(`mr mrs ms dr prof professor sir st president vice prime minister pm chancellor secretary
	senator sen representative rep governor gov mayor judge justice general gen chief chair chairman speaker
	king queen pope former ceo inc corp ltd dept jr sr`)

// Names returns the names in a text. It finds none in a script that has no capitals.
func Names(plain string) []Name {
	var names []Name
	for _, sentence := range sentencesOf(plain) {
		names = append(names, sentence.names()...)
	}
	return names
}

// NamesByThemselves returns the single words that a text writes as names: the Go of "in Go" and of "Go 1.26",
// but not that of "Go home" or of "Pokemon Go".
func NamesByThemselves(plain string) []string {
	const shortestOpening = 3 // letters; a shorter word proves nothing by a capital that it owes to its place
	var names []string
	for _, sentence := range sentencesOf(plain) {
		first := slices.IndexFunc(sentence, piece.isWord)
		isTitleCase := sentence.isTitleCase() && len(sentence) > 3
		for i, p := range sentence {
			word, before := strings.TrimSuffix(p.written, "'s"), sentence.at(i-1).written
			followsName := i-1 > first && HasCapital(before) && !IsAcronym(before) && !strings.Contains(before, "'")
			isTelling := utf8.RuneCountInString(word) >= shortestOpening || (i > first && !isTitleCase)
			standsAlone := isTelling && (isTitleCase || !followsName)
			hasVersion := sentence.at(i + 1).isNumber()
			if HasCapital(word) && (HasInnerCapital(word) || hasVersion || standsAlone) {
				names = append(names, word)
			}
		}
	}
	return names
}

func sentencesOf(plain string) []pieces {
	all := split(elisionPattern().ReplaceAllString(withoutInitialDots(plain), "$1 "))
	var sentences []pieces
	start := 0
	for i := range all {
		if all.endsSentence(i) {
			sentences = append(sentences, all[start:i+1])
			start = i + 1
		}
	}
	return sentences
}

// elisionPattern finds the small word of "d'Orange" and "dell'Italia".
var elisionPattern = lazy.Regexp(`\b(\p{Ll}*[dl]|L|qu)['’]`)

var initialsPattern = lazy.Regexp(`\b(?:\p{Lu}\.){2,}|\bU\.S\b`)

// withoutInitialDots spells "U.S." as "US".
func withoutInitialDots(plain string) string {
	return initialsPattern().ReplaceAllStringFunc(plain, func(initials string) string {
		return strings.ReplaceAll(initials, ".", "")
	})
}

// endsSentence also takes a line, a colon and an opening quotation mark for ends, as a capital may follow each.
func (p pieces) endsSentence(i int) bool {
	switch {
	case i == len(p)-1, strings.Contains(p[i+1].space, "\n"):
		return true
	case p[i].written == ".":
		return p[i+1].space != "" && !isTitle(p.at(i-1).folded)
	case p[i].written == "-":
		return p[i].space != ""
	}
	return strings.ContainsAny(p[i].written, `!?:…—|•"“„«‘(`) || p[i].written == "'"
}

// names returns the names in one sentence.
func (p pieces) names() []Name {
	isTitleCase := p.isTitleCase()
	first := slices.IndexFunc(p, piece.isWord)
	var names []Name
	for i := 0; i < len(p); i++ {
		if p.at(i-1).isNumber() && units()[p[i].folded] != "" {
			continue // "5 GB"
		}
		name := Name{IsInTitleCase: isTitleCase, Opens: i == first && !HasInnerCapital(p[i].written)}
		for p.at(i).isNameWord() {
			word, isPossessive := strings.CutSuffix(p[i].written, "'s")
			name.Words = append(name.Words, word)
			i++
			if isPossessive {
				break
			}
		}
		if len(name.Words) > 0 {
			if p.at(i).isWord() {
				name.Next = p[i].folded
			}
			names = append(names, name)
			i--
		}
	}
	return names
}

// isTitleCase reports whether only the small words of a sentence are without a capital.
func (p pieces) isTitleCase() bool {
	return !slices.ContainsFunc(p, func(word piece) bool {
		return word.isLowerCase() && !text.IsStopWord(word.written) && !HasInnerCapital(word.written)
	})
}

// isNameWord leaves out words with digits, which are read as figures.
func (p piece) isNameWord() bool {
	word := strings.TrimSuffix(p.written, "'s")
	if len(word) < 2 || !HasCapital(word) || text.HasDigit(word) {
		return false
	}
	folded := strings.TrimSuffix(p.folded, "'s")
	beforeApostrophe, _, _ := strings.Cut(folded, "'")
	isSmall := text.IsStopWord(beforeApostrophe) && !HasInnerCapital(word) && word != "May"
	return !isSmall && !isTitle(folded)
}

// HasInnerCapital is true of "NATO", "OpenAI" and "iPad", whose capitals are not owed to their place.
func HasInnerCapital(word string) bool {
	return strings.LastIndexFunc(word, unicode.IsUpper) > 0
}

// HasCapital reports whether a word has a capital anywhere.
func HasCapital(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) }

// IsAcronym reports whether a word is all in capitals.
func IsAcronym(word string) bool {
	return len(word) > 1 && HasCapital(word) && word == strings.ToUpper(word)
}
