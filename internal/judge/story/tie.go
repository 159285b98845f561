package story

import (
	"cmp"
	"slices"
)

// tie says how alike some report is to this other one.
type tie struct {
	report   int
	strength float64
}

func (t tie) isBefore(other tie) bool {
	if t.strength != other.strength {
		return t.strength > other.strength
	}
	return t.report < other.report
}

// strongest sorts ties, and keeps up to limit of them.
func strongest(ties []tie, limit int) []tie {
	slices.SortFunc(ties, func(a, b tie) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), a.report-b.report)
	})
	return ties[:min(len(ties), limit)]
}

// keepStrongest keeps the same ties as strongest, in no order. It is quickselect, which takes a fraction of the time.
func keepStrongest(ties []tie, limit int) []tie {
	if len(ties) <= limit {
		return ties
	}
	// The ties before from are kept, and those after to are not.
	from, to := 0, len(ties)
	for from < limit && limit < to {
		place := from + partition(ties[from:to])
		if place < limit {
			from = place + 1
		} else {
			to = place
		}
	}
	return ties[:limit]
}

// partition moves the middle tie to its sorted place, with the stronger ones before it, and returns that place.
func partition(ties []tie) int {
	middle, last := len(ties)/2, len(ties)-1
	ties[middle], ties[last] = ties[last], ties[middle]
	place := 0
	for i, t := range ties[:last] {
		if t.isBefore(ties[last]) {
			ties[i], ties[place] = ties[place], t
			place++
		}
	}
	ties[place], ties[last] = ties[last], ties[place]
	return place
}
