package story

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

const (
	// Reports further apart than window are not of one event. Within it, their likeness
	// fades with the hours between them, down to lateShare of what their words give.
	window    = 96 * time.Hour
	fadeHours = 18
	lateShare = 0.3

	// sameOutletShare applies where one outlet's reports are compared. They share its style and its subject.
	sameOutletShare = 0.5

	// These keep the work in proportion to the number of reports.
	maxTies = 100  // for one report
	minTie  = 0.02 // a weaker tie counts as none
)

// tie says how alike some report is to this other one. A day of 20,000 reports has millions, so it is small.
type tie struct {
	report   int32
	strength float32
}

// strongest returns a copy of up to maxTies of some ties, in no order.
func strongest(ties []tie) []tie {
	if len(ties) > maxTies {
		slices.SortFunc(ties, func(a, b tie) int { return cmp.Compare(b.strength, a.strength) })
	}
	return slices.Clone(ties[:min(len(ties), maxTies)])
}

// comparer measures how alike reports are.
type comparer struct {
	corpus   *tfidf.Corpus
	reports  []Report
	fresh    int              // how many of the reports are to be grouped
	editions []*facts.Edition // read when first needed
}

// reportTies are a fresh report's ties with the fresh ones after it, and with the earlier ones.
type reportTies struct {
	toFresh, toEarlier []tie
}

func (c *comparer) compareAll() []reportTies {
	finders := sync.Pool{New: func() any { return &tieFinder{comparer: c, scanner: c.corpus.NewScanner()} }}
	reports := make([]int, c.fresh)
	for i := range reports {
		reports[i] = i
	}
	return parallel.Map(reports, func(report int) reportTies {
		finder := finders.Get().(*tieFinder)
		defer finders.Put(finder)
		return finder.tiesOf(report)
	})
}

// tieFinder compares one report after another with all the others, on one processor.
type tieFinder struct {
	*comparer
	scanner *tfidf.Scanner
	scratch reportTies
}

func (f *tieFinder) tiesOf(report int) reportTies {
	toFresh, toEarlier := f.scratch.toFresh[:0], f.scratch.toEarlier[:0]
	for other, similarity := range f.scanner.Later(report) {
		if similarity < minTie || other >= len(f.reports) {
			continue
		}
		ours, theirs := &f.reports[report], &f.reports[other]
		apart := ours.Time.Sub(theirs.Time).Abs()
		sameOutlet := f.corpus.Texts[report].Outlet == f.corpus.Texts[other].Outlet
		if sameOutlet {
			similarity *= sameOutletShare
		}
		switch {
		case (ours.Notice || theirs.Notice) && !sameOutlet:
		case other >= f.fresh && apart <= Memory:
			toEarlier = append(toEarlier, tie{int32(other), similarity})
		case other < f.fresh && apart <= window && !sameOutlet:
			share := lateShare + (1-lateShare)*math.Exp(-float64(apart/time.Hour)/fadeHours)
			toFresh = append(toFresh, tie{int32(other), similarity * float32(share)})
		}
	}
	f.scratch = reportTies{toFresh, toEarlier}
	return reportTies{toFresh: strongest(toFresh), toEarlier: strongest(toEarlier)}
}

// editionsDiffer reports whether any report of one group differs in its edition from any of the other.
func (c *comparer) editionsDiffer(groupA, groupB []int) bool {
	for _, a := range groupA {
		for _, b := range groupB {
			ours, theirs := c.editionOf(a), c.editionOf(b)
			if ours.Differs(theirs) || ours.IsRenumbered(theirs) {
				return true
			}
		}
	}
	return false
}

func (c *comparer) editionOf(report int) *facts.Edition {
	if c.editions[report] == nil {
		c.editions[report] = facts.ReadEdition(c.corpus.Texts[report].Title, c.corpus.Texts[report].Lead)
	}
	return c.editions[report]
}
