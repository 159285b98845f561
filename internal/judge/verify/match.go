package verify

import (
	"math"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// reach is how many bytes away from a figure its neighbours are looked for.
const reach = 40

// neighbours returns the words on either side of a span of a passage.
func neighbours(passage string, start, end int) (before, after string) {
	if words := text.Words(passage[max(0, start-reach):start]); len(words) > 0 {
		before = words[len(words)-1]
	}
	if words := text.Words(passage[end:min(len(passage), end+reach)]); len(words) > 0 {
		after = words[0]
	}
	return before, after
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
	if len(rivals) > 0 {
		return f.nearest(rivals), false
	}
	if found {
		return figure{}, true
	}
	return f.nearest(known), false
}

func (f figure) hasRivalIn(other figure) bool {
	isBetweenSameWords := other.before == f.before && other.after == f.after && f.before+f.after != ""
	hasSameName := f.isPartOfName && other.isPartOfName && other.before == f.before
	hasSameUnit := f.unit != "" && other.unit == f.unit
	hasSameParts := strings.Count(f.version, ".") == strings.Count(other.version, ".")
	return isBetweenSameWords && hasSameParts || hasSameName || hasSameUnit
}

// isRelatedTo reports whether a figure of the same value also has the same unit or a telling word beside it.
func (f figure) isRelatedTo(other figure) bool {
	sameBefore := other.before == f.before
	sameAfter := other.after == f.after
	const tooLargeForChance = 10_000
	isLarge := len(f.values) > 0 && f.values[0] >= tooLargeForChance
	if f.unit != "" && (other.unit == f.unit || other.isInRange || isLarge) {
		return true
	}
	return sameBefore && sameAfter || sameBefore && (f.isPartOfName || isTelling(f.before)) ||
		sameAfter && isTelling(f.after)
}

func isTelling(word string) bool { return word != "" && !text.IsStopWord(word) }

// isBorneOutBy reports whether known is the same figure, perhaps respelt or less rounded.
func (f figure) isBorneOutBy(known figure) bool {
	switch {
	case f.advisory != "" || known.advisory != "":
		return f.advisory == known.advisory || f.advisory != "" && strings.HasPrefix(known.advisory, f.advisory+"-")
	case f.version != "" && known.version != "":
		// 3.5 is 3.5.0, and the series of 3.5.2. It is not 3.50.
		return strings.HasPrefix(known.version+".0.", f.version+".")
	case f.unit != "" && known.unit != "" && f.unit != known.unit:
		return false
	}
	for _, value := range f.values {
		for _, exact := range known.values {
			distance := math.Abs(value - exact)
			if distance <= value*1e-15 || distance <= f.rounding && known.rounding <= f.rounding {
				return true
			}
		}
	}
	return false
}

// nearest returns the known figure that f is most likely a slip for, or none.
func (f figure) nearest(known []figure) figure {
	var nearest figure
	best := 0.0
	for _, other := range known {
		if other.written == "" || (f.advisory == "") != (other.advisory == "") {
			continue
		}
		score := sharedEnds(f.written, other.written)
		if f.unit == other.unit && strings.Count(f.version, ".") == strings.Count(other.version, ".") {
			score++
		}
		if len(f.values) > 0 && len(other.values) > 0 {
			score += min(f.values[0], other.values[0]) / max(f.values[0], other.values[0], 1)
		}
		if len(f.version) == len(other.version) && f.version != "" {
			last := len(f.version) - 1
			score -= math.Abs(float64(f.version[last])-float64(other.version[last])) / 100
		}
		if score > best {
			best = score
			nearest = other
		}
	}
	return nearest
}

// sharedEnds returns the share of two texts that is their common start and end.
func sharedEnds(a, b string) float64 {
	shorter := min(len(a), len(b))
	start := 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	end := 0
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return float64(start+end) / float64(max(len(a), len(b)))
}
