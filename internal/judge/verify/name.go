package verify

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

// sourceName is a name that a cited text has and the note lacks, in whole or in part.
// The note may have put another in its place.
type sourceName struct {
	facts.Name
	source           string
	isOpeningLeftOut bool // the note lacks its first word
}

func missingNames(note string, sources []CitedText) []Miss {
	_, undated := facts.Dates(note)
	names := facts.Names(undated)
	if len(names) == 0 || slices.ContainsFunc(sources, func(s CitedText) bool { return isTranslated(note, s) }) {
		return nil
	}
	var all strings.Builder
	for _, source := range sources {
		all.WriteString(source.Text + "\n" + source.Credits + "\n" + calendarWords(source) + "\n")
	}
	known := facts.ReadVocabulary(all.String())
	isKnown := func(word string) bool { return known.Has(word) || isCredited(word, sources) }

	var misses []Miss
	unused := sync.OnceValue(func() []sourceName { return namesLeftOut(note, sources) })
	for _, name := range names {
		unknown := slices.DeleteFunc(slices.Clone(name.Words), isKnown)
		if len(unknown) == 0 || hasInitials(all.String(), name) {
			continue
		}
		rival := rivalOf(name, unknown, unused())
		if rival.source != "" || needsNoRival(name, unknown) {
			misses = append(misses, Miss{Claim: name.Written(), Nearest: rival.Written(), Source: rival.source})
		}
	}
	return misses
}

// needsNoRival reports whether a name is unverified by the absence of these words alone. That is so if its
// last word is absent and is surely a name. A note may well add a first name, or shorten a term to "AI".
func needsNoRival(name facts.Name, unknown []string) bool {
	last := name.Words[len(name.Words)-1]
	mayBeOrdinary := name.IsDoubtful && len(name.Words) == 1
	return slices.Contains(unknown, last) && !mayBeOrdinary && !facts.IsAcronym(strings.TrimSuffix(last, "s"))
}

// rivalOf returns the name of a source that stands where the note has this one, if there is any.
func rivalOf(name facts.Name, unknown []string, unused []sourceName) sourceName {
	if name.IsDoubtful && slices.Equal(unknown, name.Words[:1]) && isInflected(name.Words[0]) {
		return sourceName{}
	}
	isInName := func(word string) bool { return slices.Contains(name.Words, word) }
	isAllUnknown := len(unknown) == len(name.Words)
	for _, other := range unused {
		if differsInOnePlace(name.Words, other.Words) {
			return other
		}
		if !other.isOpeningLeftOut {
			continue
		}
		sharesWord := slices.ContainsFunc(other.Words, isInName)
		sharesNext := isTelling(name.Next) && text.Stem(name.Next) == text.Stem(other.Next)
		bothAcronyms := slices.ContainsFunc(unknown, facts.IsAcronym) && slices.ContainsFunc(other.Words, facts.IsAcronym)
		if sharesWord || (isAllUnknown && (sharesNext || bothAcronyms)) {
			return other
		}
	}
	return sourceName{}
}

// differsInOnePlace is true of "North Korea" and "South Korea".
func differsInOnePlace(a, b []string) bool {
	different := 0
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			different++
		}
	}
	return len(a) == len(b) && len(a) > 1 && different == 1
}

// isInflected is true of a word with the ending of an ordinary one, as in "Regulators fined" or "Leaked Apple memo".
func isInflected(word string) bool {
	return slices.ContainsFunc([]string{"s", "ed", "ing", "ly", "tion", "ment"}, func(ending string) bool {
		return strings.HasSuffix(word, ending)
	})
}

// namesLeftOut returns the sure names of the cited texts of which the note lacks a word.
func namesLeftOut(note string, sources []CitedText) []sourceName {
	inNote := facts.ReadVocabulary(note)
	var unused []sourceName
	for _, source := range sources {
		if source.IsEarlier {
			continue
		}
		names := facts.Names(source.Text)
		isSure := map[string]bool{}
		for _, name := range names {
			if !name.IsDoubtful || len(name.Words) > 1 {
				isSure[name.Words[0]] = true
			}
		}
		for _, name := range names {
			firstLeftOut := slices.IndexFunc(name.Words, func(word string) bool { return !inNote.Has(word) })
			if isSure[name.Words[0]] && firstLeftOut >= 0 && !hasInitials(note, name) {
				unused = append(unused, sourceName{Name: name, source: source.ID, isOpeningLeftOut: firstLeftOut == 0})
			}
		}
	}
	return unused
}

// hasInitials reports whether a text has a name of several words as its initials.
func hasInitials(plain string, name facts.Name) bool {
	initials := ""
	for _, word := range name.Words {
		initials += string([]rune(word)[0])
	}
	return len(name.Words) > 1 && text.CountWord(plain, initials) > 0
}

// isCredited finds "Guardian" in "theguardian.com".
func isCredited(word string, sources []CitedText) bool {
	return len(word) > 2 && slices.ContainsFunc(sources, func(source CitedText) bool {
		return strings.Contains(text.Fold(source.Credits), text.Fold(word))
	})
}

// isTranslated reports whether a source seems to be in another language than the note. Names are then
// spelled otherwise, and cannot be looked up. Two texts in one language share some of their plain words.
func isTranslated(note string, source CitedText) bool {
	if source.IsEarlier || (isEnglish(note) && isEnglish(source.Text)) {
		return false
	}
	known := facts.ReadVocabulary(source.Text)
	plain, shared := 0, 0
	for _, word := range strings.Fields(note) {
		if word == strings.ToLower(word) && !text.HasDigit(word) {
			plain++
			if known.Has(strings.TrimFunc(word, unicode.IsPunct)) {
				shared++
			}
		}
	}
	return 3*shared < plain
}

// isEnglish goes by stop words, leaving out the shortest, which other languages have too.
func isEnglish(plain string) bool {
	words := text.Words(plain)
	count := 0
	for _, word := range words {
		if text.IsStopWord(word) && (len(word) > 2 || word == "of" || word == "to") {
			count++
		}
	}
	return 25*count >= len(words)
}
