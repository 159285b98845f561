package story

import (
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

	secondsInHour = 3600

	// sameOutletShare applies where one outlet's reports are compared. They share its style and its subject.
	sameOutletShare = 0.5

	// These keep the work in proportion to the number of reports.
	maxFrequency = 500  // a term that more reports have is not looked up
	maxTies      = 100  // for one report
	minTie       = 0.02 // a weaker tie counts as none
)

// shareAfter gives, by the whole hours between two reports, how much of their likeness is left.
var shareAfter = sync.OnceValue(func() []float64 {
	shares := make([]float64, window/time.Hour+1)
	for hours := range shares {
		shares[hours] = lateShare + (1-lateShare)*math.Exp(-float64(hours)/fadeHours)
	}
	return shares
})

// origin is when and by whom a report was made, in a form that is quick to compare with thousands of others.
type origin struct {
	second   int64
	outlet   int32
	isNotice bool
}

func originsOf(reports []Report, texts []tfidf.Text) []origin {
	outlets := map[tfidf.Outlet]int32{}
	origins := make([]origin, len(reports))
	for i, report := range reports {
		outlet, known := outlets[texts[i].Outlet]
		if !known {
			outlet = int32(len(outlets))
			outlets[texts[i].Outlet] = outlet
		}
		origins[i] = origin{second: report.Time.Unix(), outlet: outlet, isNotice: report.Notice}
	}
	return origins
}

// comparer measures how alike reports are.
type comparer struct {
	corpus   *tfidf.Corpus
	reports  []Report
	texts    []tfidf.Text
	editions []*facts.Edition // read when first needed
}

func newComparer(corpus *tfidf.Corpus, reports []Report) *comparer {
	return &comparer{
		corpus:   corpus,
		reports:  reports,
		texts:    corpus.Texts,
		editions: make([]*facts.Edition, len(reports)),
	}
}

// compareAll returns each fresh report's bonds with the fresh ones after it, and its ties with the earlier ones.
func (c *comparer) compareAll(fresh int) (toFresh [][]bond, toEarlier [][]tie) {
	toFresh = make([][]bond, fresh)
	toEarlier = make([][]tie, fresh)
	index := c.corpus.Index(len(c.reports), maxFrequency)
	origins := originsOf(c.reports, c.texts)
	workers := runtime.GOMAXPROCS(0)
	var work sync.WaitGroup
	for first := range min(workers, fresh) {
		work.Go(func() {
			f := &tieFinder{origins: origins, scanner: index.NewScanner()}
			for report := first; report < fresh; report += workers {
				toFresh[report], toEarlier[report] = f.tiesOf(report, fresh)
			}
		})
	}
	work.Wait()
	return toFresh, toEarlier
}

// tieFinder compares one report after another with all the others, on one processor.
type tieFinder struct {
	origins []origin
	scanner *tfidf.Scanner

	toFresh, toEarlier []tie // scratch space
}

// tiesOf compares a fresh report with the fresh ones after it, and with the earlier ones.
func (f *tieFinder) tiesOf(report, fresh int) (toFresh []bond, toEarlier []tie) {
	f.toFresh = f.toFresh[:0]
	f.toEarlier = f.toEarlier[:0]
	ours := f.origins[report]
	shares := shareAfter()
	for other, similarity := range f.scanner.Later(report, minTie) {
		theirs := f.origins[other]
		seconds := max(ours.second-theirs.second, theirs.second-ours.second)
		sameOutlet := ours.outlet == theirs.outlet
		if sameOutlet {
			similarity *= sameOutletShare
		}
		switch {
		case (ours.isNotice || theirs.isNotice) && !sameOutlet:
		case other >= fresh && seconds <= int64(Memory/time.Second):
			f.toEarlier = append(f.toEarlier, tie{other, similarity})
		case other < fresh && seconds <= int64(window/time.Second) && !sameOutlet:
			f.toFresh = append(f.toFresh, tie{other, similarity * shares[seconds/secondsInHour]})
		}
	}

	f.toFresh = keepStrongest(f.toFresh, maxTies)
	toFresh = make([]bond, len(f.toFresh))
	for i, t := range f.toFresh {
		toFresh[i] = bond{int32(t.report), float32(t.strength)}
	}
	return toFresh, slices.Clone(keepStrongest(f.toEarlier, maxTies))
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
