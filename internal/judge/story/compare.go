package story

import (
	"cmp"
	"math"
	"slices"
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
	postings [][]tfidf.Posting
	editions []*facts.Edition // read when first needed

	// Scratch space for tiesOf: an overlap for each report, and the reports whose overlap is in use.
	overlaps    []tfidf.Overlap
	overlapping []int
}

func newComparer(corpus *tfidf.Corpus, reports []Report) *comparer {
	vectors := corpus.Distinctive()[:len(reports)]
	return &comparer{
		corpus:   corpus,
		reports:  reports,
		texts:    corpus.Texts,
		vectors:  vectors,
		postings: corpus.Postings(vectors),
		editions: make([]*facts.Edition, len(reports)),
		overlaps: make([]tfidf.Overlap, len(reports)),
	}
}

// tiesOf compares a fresh report with the fresh ones after it, and with the earlier ones.
func (c *comparer) tiesOf(report, fresh int) (toFresh, toEarlier []tie) {
	for _, other := range c.gatherOverlaps(report) {
		similarity := c.overlaps[other].Similarity()
		c.overlaps[other] = tfidf.Overlap{}
		if similarity < minTie {
			continue
		}
		a, b := &c.reports[report], &c.reports[other]
		apart := a.Time.Sub(b.Time).Abs()
		sameOutlet := c.texts[report].Outlet == c.texts[other].Outlet
		if sameOutlet {
			similarity *= sameOutletShare
		}
		switch {
		case (a.Notice || b.Notice) && !sameOutlet:
		case other >= fresh && apart <= Memory:
			toEarlier = append(toEarlier, tie{other, similarity})
		case other < fresh && apart <= window && !sameOutlet:
			share := lateShare + (1-lateShare)*math.Exp(-apart.Hours()/fadeHours)
			toFresh = append(toFresh, tie{other, similarity * share})
		}
	}
	return slices.Clone(strongest(toFresh, maxTies)), slices.Clone(strongest(toEarlier, maxTies))
}

// gatherOverlaps fills c.overlaps for the later reports that share a term with this one, and returns them.
func (c *comparer) gatherOverlaps(report int) []int {
	others := c.overlapping[:0]
	for _, weight := range c.vectors[report] {
		postings := c.postings[weight.Term]
		if len(postings) > maxFrequency {
			continue
		}
		for _, posting := range slices.Backward(postings) {
			if posting.Text <= report {
				break
			}
			overlap := &c.overlaps[posting.Text]
			if *overlap == (tfidf.Overlap{}) {
				others = append(others, posting.Text)
			}
			overlap.Add(weight, posting.Weight)
		}
	}
	c.overlapping = others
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
