package facts

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Dissenters takes the headlines of one story, the most typical first, and returns the indexes of those that
// contradict the rest, in order. Where the sides are even, the side of the earlier headline counts as the rest.
//
// A headline dissents if it takes the opposite side ("rejects" or "does not approve" for "approves"), if it
// gives another figure for the same thing, if its parties have changed places, or if it has a word of its own where
// the others agree on one. That word may be a mere synonym, so a caller shows the headline and claims no more
// than that it differs.
func Dissenters(headlines []string) []int {
	if !slices.ContainsFunc(headlines, func(headline string) bool { return headline != headlines[0] }) {
		return nil
	}
	reports := make([]headline, len(headlines))
	for i, written := range headlines {
		reports[i] = readHeadline(written)
	}
	dissenters := slices.Concat(onOppositeSides(reports), withOtherFigures(reports),
		withPartiesSwapped(reports), withOnePlaceChanged(reports))
	slices.Sort(dissenters)
	return slices.Compact(dissenters)
}

// headline is one report of a story.
type headline struct {
	written  string
	words    []string
	stems    []string // of its words, without stop words
	meanings []stance // of the same words
	stances  []placedStance
}

// placedStance is a stance, and the stems of the words around the one that takes it.
type placedStance struct {
	stance
	around []string
}

func readHeadline(written string) headline {
	h := headline{written: written}
	var words []string
	for _, p := range split(written) {
		if p.isWord() {
			words = append(words, strings.TrimSuffix(p.folded, "'s"))
		}
	}

	h.words = words

	var isNegated []bool
	followsNegation := false
	for i, word := range words {
		switch {
		case negatesNext(word, words[min(i+1, len(words)-1)]) && !text.IsCJK(firstRune(word)):
			followsNegation = true
		case i > 0 && words[i-1] == "from" && strings.HasSuffix(word, "ing"):
			// "Barred from selling" takes no side that "sells" or "cannot sell" could contradict.
		case !text.IsStopWord(word):
			h.stems = append(h.stems, text.Stem(word))
			h.meanings = append(h.meanings, stanceOf(word))
			isNegated = append(isNegated, followsNegation)
			followsNegation = isNegation(word) // a character that negates is also a part of its word: 可決, 否決
		}
	}
	const nearby = 2
	for i, taken := range h.meanings {
		around := slices.Concat(h.stems[max(0, i-nearby):i], h.stems[i+1:min(len(h.stems), i+1+nearby)])
		literal := stance{matter: h.stems[i], isFor: !isNegated[i]}
		h.stances = append(h.stances, placedStance{literal, around})
		// Not to approve is to be against, but not to deny is no approval.
		switch {
		case !isNegated[i]:
			h.stances = append(h.stances, placedStance{taken, around})
		case taken.isFor:
			h.stances = append(h.stances, placedStance{taken.opposite(), around})
		}
	}
	return h
}

// negatesNext is true of a negation, and of what stands for one in "fails to pass", "rules out talks" and
// "denies it will sell".
func negatesNext(word, next string) bool {
	declines := next == "to" && slices.Contains([]string{"fail", "refus", "declin"}, text.Stem(word))
	rulesOut := next == "out" && text.Stem(word) == "rule"
	denies := text.Stem(word) == "deni" && slices.Contains([]string{"that", "it", "he", "she", "they"}, next)
	return isNegation(word) || declines || rulesOut || denies
}

func (h headline) takes(wanted stance) bool {
	return slices.ContainsFunc(h.stances, func(taken placedStance) bool { return taken.stance == wanted })
}

// onOppositeSides returns the reports that take the rarer side of a matter, in words about the same things.
func onOppositeSides(reports []headline) (dissenters []int) {
	type side struct {
		reports []int
		around  []string
	}
	sides := map[stance]side{}
	for i, report := range reports {
		for _, taken := range report.stances {
			known := sides[taken.stance]
			if !report.takes(taken.opposite()) && !slices.Contains(known.reports, i) {
				sides[taken.stance] = side{append(known.reports, i), append(known.around, taken.around...)}
			}
		}
	}
	for i, report := range reports {
		for _, taken := range report.stances {
			own, rest := sides[taken.stance], sides[taken.opposite()]
			if !slices.Contains(own.reports, i) || !outnumbers(rest.reports, own.reports) {
				continue
			}
			shared := 0
			for _, stem := range taken.around {
				if slices.Contains(rest.around, stem) {
					shared++
				}
			}
			// A matter that few of the reports mention is an aside, and not what the story says.
			isCentral := 3*len(rest.reports) >= len(reports)
			if isCentral && shared >= min(2, len(taken.around)) {
				dissenters = append(dissenters, i)
			}
		}
	}
	return dissenters
}

// outnumbers compares two lists of reports. Of two equal ones, the one that begins earlier wins.
func outnumbers(a, b []int) bool {
	if len(a) == len(b) {
		return a[0] < b[0]
	}
	return len(a) > len(b)
}

// withOtherFigures returns the reports whose figure for something is not the one that most reports give.
func withOtherFigures(reports []headline) (dissenters []int) {
	type statedFigure struct {
		Figure
		report int
	}
	byThing := map[string][]statedFigure{}
	for i, report := range reports {
		if !text.HasDigit(report.written) {
			continue
		}
		_, undated := Dates(report.written)
		for _, figure := range Figures(undated) {
			thing := figure.Unit
			if thing == "" && !text.IsStopWord(figure.After) {
				thing = text.Stem(figure.After)
			}
			if thing != "" && !figure.InWords {
				byThing[thing] = append(byThing[thing], statedFigure{figure, i})
			}
		}
	}
	for _, stated := range byThing {
		var most []int // the largest set of reports that agree
		for _, one := range stated {
			var agreeing []int
			for _, other := range stated {
				if one.IsBorneOutBy(other.Figure) || other.IsBorneOutBy(one.Figure) {
					agreeing = append(agreeing, other.report)
				}
			}
			if len(agreeing) > len(most) {
				most = agreeing
			}
			if 2*len(most) > len(stated) {
				break
			}
		}
		if len(most) < 2 || 2*len(most) < len(reports) {
			continue
		}
		for _, one := range stated {
			if !slices.Contains(most, one.report) {
				dissenters = append(dissenters, one.report)
			}
		}
	}
	return dissenters
}

// place is where a word or two stand in a headline: between these stems, or at an end.
type place struct{ before, after string }

// places returns the meanings of the words in each place of a headline.
func (h headline) places() map[place][]stance {
	const mostWords = 2
	stems := slices.Concat([]string{""}, h.stems, []string{""})
	places := map[place][]stance{}
	for start := range h.meanings {
		for end := start + 1; end <= min(start+mostWords, len(h.meanings)); end++ {
			places[place{stems[start], stems[end+1]}] = h.meanings[start:end]
		}
	}
	return places
}

// withOnePlaceChanged needs no list of opposites, and so serves every language. It returns the reports that lack
// a word which all the others have, and put one that no other has in its very place.
func withOnePlaceChanged(reports []headline) (dissenters []int) {
	users := map[stance]int{}
	for _, report := range reports {
		for meaning := range sets.Of(report.meanings) {
			users[meaning]++
		}
	}
	isRare := func(meaning stance) bool { return users[meaning] < max(2, len(reports)-1) }
	isShared := func(meaning stance) bool { return users[meaning] > 1 }

	usual := map[place][]stance{}
	for _, report := range reports {
		for at, meanings := range report.places() {
			if !slices.ContainsFunc(meanings, isRare) {
				usual[at] = meanings
			}
		}
	}
	// Two reports share a word by chance, unless they share them all.
	hasRare := func(report headline) bool { return slices.ContainsFunc(report.meanings, isRare) }
	if len(reports) <= 3 && len(slices.DeleteFunc(slices.Clone(reports), hasRare)) < 2 {
		return nil
	}
	for i, report := range reports {
		// Headlines that are worded apart have a word of their own in every place.
		const leastAgreed = 3
		agreed := slices.DeleteFunc(slices.Clone(report.meanings), isRare)
		if len(agreed) < leastAgreed || 3*len(agreed) < 2*(len(report.meanings)-1) {
			continue
		}
		for at, meanings := range report.places() {
			lacksUsual := len(sets.Without(usual[at], report.meanings)) > 0
			if lacksUsual && !slices.ContainsFunc(meanings, isShared) {
				dissenters = append(dissenters, i)
			}
		}
	}
	return dissenters
}
