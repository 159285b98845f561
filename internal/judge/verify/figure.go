package verify

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// figure is a figure of a note, or of the source that it names.
type figure struct {
	facts.Figure
	source string
}

func missingFigures(note string, sources []CitedText) []Miss {
	claims := claimsIn(note)
	if len(claims) == 0 {
		return nil
	}
	var known, earlier []figure
	for _, source := range sources {
		for _, found := range append(facts.Figures(source.Text), impliedYears(source)...) {
			if source.IsEarlier {
				earlier = append(earlier, figure{Figure: found})
			} else {
				known = append(known, figure{found, source.ID})
			}
		}
	}
	claims = slices.DeleteFunc(claims, func(claim figure) bool {
		return claim.InWords && !claim.isContradictedBy(known)
	})
	var misses []Miss
	for _, claim := range claims {
		nearest, found := claim.lookUp(known)
		if !found && !claim.isRecalledFrom(earlier, known, claims) {
			misses = append(misses, Miss{Claim: claim.Written, Nearest: nearest.Written, Source: nearest.source})
		}
	}
	return misses
}

// isRecalledFrom reports whether an earlier text has the figure, and the note does not pass it off as today's.
// It does that if a cited text now has another figure for the same thing, which the note leaves out.
func (f figure) isRecalledFrom(earlier, known, claims []figure) bool {
	// A long page has most small numbers somewhere, so the earlier figure must be of something that the note names.
	isRecalled := func(other figure) bool {
		isSmall := f.Version == "" && len(f.Values) > 0 && f.Values[0] < 100
		isNamed := f.isRelatedTo(other) || slices.ContainsFunc(claims, other.countsSameThing)
		return f.isBorneOutBy(other) && (isNamed || !isSmall)
	}
	if !slices.ContainsFunc(earlier, isRecalled) {
		return false
	}
	return !slices.ContainsFunc(known, func(other figure) bool {
		isStated := slices.ContainsFunc(claims, func(claim figure) bool { return claim.isBorneOutBy(other) })
		return f.countsSameThing(other) && !isStated
	})
}

func (f figure) countsSameThing(other figure) bool {
	return f.isInPlaceOf(other) || (other.Unit == f.Unit && other.After == f.After && isTelling(f.After))
}

func (f figure) isBorneOutBy(other figure) bool { return f.IsBorneOutBy(other.Figure) }

// claimsIn returns the figures of a note, apart from its dates.
func claimsIn(note string) []figure {
	_, undated := facts.Dates(note)
	var claims []figure
	for _, found := range facts.Figures(undated) {
		claims = append(claims, figure{Figure: found})
	}
	return claims
}

// isContradictedBy is for a number in words. It reports whether a source has another for the same
// thing. Otherwise the number claims nothing: a note may count for itself, as in "two reasons".
func (f figure) isContradictedBy(known []figure) bool {
	// CJK numerals are also parts of ordinary words.
	if f.Values[0] <= 1 || strings.ContainsFunc(f.Written, text.IsCJK) {
		return false
	}
	if f.Unit != "" {
		return slices.ContainsFunc(known, f.hasRivalIn)
	}
	isAlike := func(other figure) bool { return f.countsSameThing(other) || f.sharedWords(other) >= 2 }
	return slices.ContainsFunc(known, isAlike) && !slices.ContainsFunc(known, f.isBorneOutBy)
}

// lookUp reports whether the sources have the figure and, if not, returns the nearest that they have.
//
// A long text has most small numbers somewhere. So where a source has a rival,
// which is another figure in the very place of this one, a match in an unrelated place does not count.
func (f figure) lookUp(known []figure) (nearest figure, found bool) {
	var rivals []figure
	for _, other := range known {
		switch {
		case !f.isBorneOutBy(other):
			if f.hasRivalIn(other) {
				rivals = append(rivals, other)
			}
		case f.isRelatedTo(other):
			return figure{}, true
		default:
			found = true
		}
	}
	// A version is seldom there by chance, and a text often names several of one program.
	if found && f.Version != "" {
		rivals = slices.DeleteFunc(rivals, func(other figure) bool { return !f.isInPlaceOf(other) })
	}
	if len(rivals) > 0 {
		return f.nearest(rivals), false
	}
	if found {
		return figure{}, true
	}
	return f.nearest(known), false
}

func (f figure) hasRivalIn(other figure) bool {
	hasSameName := f.Name != "" && other.Name == f.Name
	hasSameUnit := f.Unit != "" && other.Unit == f.Unit
	hasOtherUnit := f.Unit != "" && other.Unit != "" && slices.Equal(f.Values, other.Values)
	return f.isInPlaceOf(other) || hasSameName || hasSameUnit || hasOtherUnit
}

func (f figure) isInPlaceOf(other figure) bool {
	isBetweenSameWords := other.Before == f.Before && other.After == f.After && f.Before+f.After != ""
	return isBetweenSameWords && f.isOfKind(other)
}

// isRelatedTo reports whether a figure of the same value also has the same unit or a telling word near it.
func (f figure) isRelatedTo(other figure) bool {
	const tooLargeForChance = 10_000
	isLarge := len(f.Values) > 0 && f.Values[0] >= tooLargeForChance
	if f.Unit != "" {
		return other.Unit == f.Unit || other.IsInRange || isLarge || (other.After == f.After && isTelling(f.After))
	}
	hasSameName := f.Name != "" && other.Before == f.Before
	return isLarge || hasSameName || f.isInPlaceOf(other) || f.sharedWords(other) > 0
}

// sharedWords counts the telling words that stand near both figures.
func (f figure) sharedWords(other figure) int {
	return len(f.Near) - len(sets.Without(f.Near, other.Near))
}

func isTelling(word string) bool { return word != "" && !text.IsStopWord(word) }

// nearest returns the known figure that f is most likely a slip for, or none: one of its kind,
// close in size and in place.
func (f figure) nearest(known []figure) figure {
	var nearest figure
	best := 0.0
	for _, other := range known {
		score := min(f.size(), other.size()) / max(f.size(), other.size(), 1)
		if f.isOfKind(other) {
			score++
		}
		score += float64(f.sharedWords(other)) / 4
		if score > best && other.Written != "" && (f.Advisory == "") == (other.Advisory == "") {
			best = score
			nearest = other
		}
	}
	return nearest
}

// isOfKind reports whether two figures have one unit, or are versions with as many parts.
func (f figure) isOfKind(other figure) bool {
	return f.Unit == other.Unit && strings.Count(f.Version, ".") == strings.Count(other.Version, ".")
}

// size is a figure's value or, for a version or an advisory, that of its digits in a row.
func (f figure) size() float64 {
	if len(f.Values) > 0 {
		return f.Values[0]
	}
	size := 0.0
	for _, r := range f.Written {
		if r >= '0' && r <= '9' {
			size = 10*size + float64(r-'0')
		}
	}
	return size
}
