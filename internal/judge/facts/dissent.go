package facts

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Dissenters takes the headlines of one story, the most typical first, and returns the indexes of those that
// contradict the rest, in order. Where the sides are even, the side of the earlier headline counts as the rest.
//
// A headline dissents if it takes the opposite side ("rejects" or "does not approve" for "approves"), if it
// gives another figure for the same thing, or if it repeats what all the others say with a word or two changed.
func Dissenters(headlines []string) []int {
	if !slices.ContainsFunc(headlines, func(headline string) bool { return headline != headlines[0] }) {
		return nil
	}
	reports := make([]headline, len(headlines))
	for i, written := range headlines {
		reports[i] = readHeadline(written)
	}
	dissenters := slices.Concat(onOppositeSides(reports), withOtherFigures(reports), withOnePlaceChanged(reports))
	slices.Sort(dissenters)
	return slices.Compact(dissenters)
}

// headline is one report of a story.
type headline struct {
	written string
	words   []string // folded, without stop words
	stances []placedStance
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
	words = inCharacters(words)

	var stems []string
	var isNegated []bool
	followsNegation := false
	for i, word := range words {
		switch {
		case negatesNext(word, words[min(i+1, len(words)-1)]):
			followsNegation = true
		case i > 0 && words[i-1] == "from" && strings.HasSuffix(word, "ing"):
			// "Barred from selling" takes no side that "sells" or "cannot sell" could contradict.
		case !text.IsStopWord(word):
			h.words = append(h.words, word)
			stems = append(stems, text.Stem(word))
			isNegated = append(isNegated, followsNegation)
			followsNegation = false
		}
	}
	const nearby = 2
	for i, word := range h.words {
		around := slices.Concat(stems[max(0, i-nearby):i], stems[i+1:min(len(stems), i+1+nearby)])
		literal := stance{matter: stems[i], isFor: !isNegated[i]}
		h.stances = append(h.stances, placedStance{literal, around})
		// Not to approve is to be against, but not to deny is no approval.
		switch taken := stanceOf(word); {
		case !isNegated[i]:
			h.stances = append(h.stances, placedStance{taken, around})
		case taken.isFor:
			h.stances = append(h.stances, placedStance{taken.opposite(), around})
		}
	}
	return h
}

// negatesNext is true of a negation, and of what stands for one in "fails to pass".
func negatesNext(word, next string) bool {
	declines := next == "to" && slices.Contains([]string{"fail", "refus", "declin"}, text.Stem(word))
	return isNegation(word) || declines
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
		for _, figure := range FiguresInDigits(undated) {
			thing := figure.Unit
			if thing == "" && !text.IsStopWord(figure.After) {
				thing = text.Stem(figure.After)
			}
			if thing != "" {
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

// withOnePlaceChanged needs no list of opposites, and so serves every language. It returns the reports that lack
// one or two words which all the others have, put one or two of their own instead, and otherwise say the same.
func withOnePlaceChanged(reports []headline) (dissenters []int) {
	const leastShared, mostChanged = 3, 2
	meanings := make([]map[stance]bool, len(reports))
	users := map[stance]int{}
	for i, report := range reports {
		meanings[i] = map[stance]bool{}
		for _, word := range report.words {
			meanings[i][stanceOf(word)] = true
		}
		for meaning := range meanings[i] {
			users[meaning]++
		}
	}
	wordsWithUsers := map[int]int{} // how many words are in so many reports
	for _, count := range users {
		wordsWithUsers[count]++
	}
	for i, own := range meanings {
		added, dropped := 0, wordsWithUsers[len(reports)-1]
		for meaning := range own {
			switch users[meaning] {
			case 1:
				added++
			case len(reports) - 1:
				dropped--
			}
		}
		// Two reports share a word by chance, unless they share them all.
		isAgreed := len(reports) > 3 || (len(reports) == 3 && wordsWithUsers[1] == added)
		isSmall := min(dropped, added) > 0 && max(dropped, added) <= mostChanged
		shared := wordsWithUsers[len(reports)]
		if isAgreed && isSmall && shared >= leastShared && 4*shared >= 3*(len(own)-added) {
			dissenters = append(dissenters, i)
		}
	}
	return dissenters
}
