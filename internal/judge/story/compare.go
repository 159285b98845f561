package story

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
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
	maxFrequency = 500  // a term that more reports have is not looked up
	maxTies      = 100  // for one report
	minTie       = 0.02 // a weaker tie counts as none
)

// tie says how alike some report is to this other one.
type tie struct {
	report   int
	strength float64
}

// strongest sorts ties, and keeps up to limit of them.
func strongest(ties []tie, limit int) []tie {
	slices.SortFunc(ties, func(a, b tie) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), a.report-b.report)
	})
	return ties[:min(len(ties), limit)]
}

// comparer measures how alike reports are.
type comparer struct {
	corpus   *tfidf.Corpus
	reports  []Report
	texts    []tfidf.Text
	vectors  []tfidf.Vector
	editions []*facts.Edition // read when first needed
}

func newComparer(corpus *tfidf.Corpus, reports []Report) *comparer {
	vectors := corpus.Distinctive()[:len(reports)]
	return &comparer{
		corpus:   corpus,
		reports:  reports,
		texts:    corpus.Texts,
		vectors:  vectors,
		editions: make([]*facts.Edition, len(reports)),
	}
}

// compareAll returns each fresh report's bonds with the fresh ones after it, and its ties with the earlier ones.
func (c *comparer) compareAll(fresh int) (toFresh [][]bond, toEarlier [][]tie) {
	toFresh = make([][]bond, fresh)
	toEarlier = make([][]tie, fresh)
	postings := c.corpus.Postings(c.vectors, maxFrequency)
	workers := runtime.GOMAXPROCS(0)
	var work sync.WaitGroup
	for first := range min(workers, fresh) {
		work.Go(func() {
			s := &scanner{comparer: c, postings: postings, overlaps: make([]tfidf.Overlap, len(c.reports))}
			for report := first; report < fresh; report += workers {
				toFresh[report], toEarlier[report] = s.tiesOf(report, fresh)
			}
		})
	}
	work.Wait()
	return toFresh, toEarlier
}

// scanner compares one report after another with all the others, on one processor.
type scanner struct {
	*comparer
	postings [][]tfidf.Posting

	// Scratch space: an overlap for each report, the reports whose overlap is in use, and the ties that they give.
	overlaps           []tfidf.Overlap
	overlapping        []int
	toFresh, toEarlier []tie
}

// tiesOf compares a fresh report with the fresh ones after it, and with the earlier ones.
func (s *scanner) tiesOf(report, fresh int) (toFresh []bond, toEarlier []tie) {
	s.toFresh = s.toFresh[:0]
	s.toEarlier = s.toEarlier[:0]
	for _, other := range s.gatherOverlaps(report) {
		similarity := s.overlaps[other].Similarity()
		s.overlaps[other] = tfidf.Overlap{}
		if similarity < minTie {
			continue
		}
		a, b := &s.reports[report], &s.reports[other]
		apart := a.Time.Sub(b.Time).Abs()
		sameOutlet := s.texts[report].Outlet == s.texts[other].Outlet
		if sameOutlet {
			similarity *= sameOutletShare
		}
		switch {
		case (a.Notice || b.Notice) && !sameOutlet:
		case other >= fresh && apart <= Memory:
			s.toEarlier = append(s.toEarlier, tie{other, similarity})
		case other < fresh && apart <= window && !sameOutlet:
			share := lateShare + (1-lateShare)*math.Exp(-apart.Hours()/fadeHours)
			s.toFresh = append(s.toFresh, tie{other, similarity * share})
		}
	}

	if len(s.toFresh) > maxTies {
		s.toFresh = strongest(s.toFresh, maxTies)
	}
	toFresh = make([]bond, len(s.toFresh))
	for i, t := range s.toFresh {
		toFresh[i] = bond{int32(t.report), float32(t.strength)}
	}
	return toFresh, slices.Clone(strongest(s.toEarlier, maxTies))
}

// gatherOverlaps fills s.overlaps for the later reports that share a term with this one, and returns them.
func (s *scanner) gatherOverlaps(report int) []int {
	others := s.overlapping[:0]
	for _, weight := range s.vectors[report] {
		for _, posting := range slices.Backward(s.postings[weight.Term]) {
			if int(posting.Text) <= report {
				break
			}
			overlap := &s.overlaps[posting.Text]
			if *overlap == (tfidf.Overlap{}) {
				others = append(others, int(posting.Text))
			}
			overlap.Add(weight, posting.Weight)
		}
	}
	s.overlapping = others
	return others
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
		c.editions[report] = facts.ReadEdition(c.texts[report].Title, c.texts[report].Lead)
	}
	return c.editions[report]
}
