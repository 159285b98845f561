package verify

import (
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts/dictionary"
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
	if len(names) == 0 {
		return nil
	}
	var all strings.Builder
	for _, source := range sources {
		all.WriteString(source.Text + "\n" + source.Credits + "\n" + calendarWords(source) + "\n")
	}
	known := facts.ReadVocabulary(all.String())
	isKnown := func(word string) bool {
		return known.Has(word) || isCredited(word, sources) || isClipped(word, all.String()) ||
			(isUnlisted(word) && known.HasLike(word))
	}

	var misses []Miss
	unused := sync.OnceValue(func() []sourceName { return namesLeftOut(note, sources) })
	language := sync.OnceValue(func() languages { return languagesOf(note, sources) })
	for _, name := range names {
		unknown := slices.DeleteFunc(slices.Clone(name.Words), isKnown)
		if len(unknown) == 0 || hasInitials(all.String(), name) {
			continue
		}
		unknown = slices.DeleteFunc(unknown, func(word string) bool { return !language().canLookUp(word, name) })
		if len(unknown) == 0 {
			continue
		}
		rival := rivalOf(name, unknown, unused())
		if rival.source != "" || needsNoRival(name, unknown, language()) {
			misses = append(misses, Miss{Claim: name.Written(), Nearest: rival.Written(), Source: rival.source})
		}
	}
	return misses
}

// isUnlisted is true of a word that English has no spelling of its own for, such as most surnames and products.
func isUnlisted(word string) bool { return !dictionary.HasWord(word) && !dictionary.HasName(word) }

// mayBeName is false of a word that is only ever an ordinary one.
func mayBeName(word string) bool { return !dictionary.HasWord(word) || dictionary.HasName(word) }

// owesCapitalToPlace reports whether a word of a name would have a capital there even if it were an ordinary one.
func owesCapitalToPlace(word string, name facts.Name) bool {
	return name.IsInTitleCase || (name.Opens && word == name.Words[0])
}

// needsNoRival reports whether a name is unverified by the absence of these words alone. That is so if
// its main word is absent, and is surely a name. A note may well add a first name, or shorten a term to "AI".
func needsNoRival(name facts.Name, unknown []string, language languages) bool {
	// The main word of "Ann Price" is the last. That of "Calder Post" is the one that is not ordinary.
	main := name.Words[len(name.Words)-1]
	if !slices.Contains(unknown, main) || !mayBeName(main) {
		for _, word := range name.Words {
			if !dictionary.HasWord(word) {
				main = word
			}
		}
	}
	letters := strings.TrimSuffix(main, "s")
	if !slices.Contains(unknown, main) || (facts.IsAcronym(letters) && len(letters) <= len("API")) {
		return false
	}
	if owesCapitalToPlace(main, name) {
		return language.isNoteEnglish && !dictionary.MayBeWord(main)
	}
	return true
}

// rivalOf returns the name of a source that stands where the note has this one, if there is any.
func rivalOf(name facts.Name, unknown []string, unused []sourceName) sourceName {
	isInName := func(word string) bool { return slices.Contains(name.Words, word) }
	isLongAcronym := func(word string) bool { return len(word) > len("AI") && facts.IsAcronym(word) }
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
		bothAcronyms := slices.ContainsFunc(unknown, isLongAcronym) && slices.ContainsFunc(other.Words, isLongAcronym)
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

// namesLeftOut returns the sure names of the cited texts of which the note lacks a word.
func namesLeftOut(note string, sources []CitedText) []sourceName {
	inNote := facts.ReadVocabulary(note)
	var unused []sourceName
	for _, source := range sources {
		if source.IsEarlier {
			continue
		}
		for _, name := range facts.Names(source.Text) {
			isSure := !owesCapitalToPlace(name.Words[0], name) || mayBeName(name.Words[0])
			firstLeftOut := slices.IndexFunc(name.Words, func(word string) bool { return !inNote.Has(word) })
			if isSure && firstLeftOut >= 0 && !hasInitials(note, name) {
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

// isClipped finds "Aug" in "August", and "Man" in "Manchester". A longer start is a name of its own, as "Niger" is.
func isClipped(word, plain string) bool {
	return len(word) == len("Aug") && strings.Contains(plain, word)
}

// isCredited finds "Guardian" in "theguardian.com".
func isCredited(word string, sources []CitedText) bool {
	return len(word) > 2 && slices.ContainsFunc(sources, func(source CitedText) bool {
		return strings.Contains(text.Fold(source.Credits), text.Fold(word))
	})
}
