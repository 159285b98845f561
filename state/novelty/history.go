package novelty

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

const (
	// undatedAtFirstSight is how many undated items of a new feed are printed.
	undatedAtFirstSight = 3
	// More than floodSize unseen items, each floodAge older than the feed's last change, are its history and not news.
	floodSize = 20
	floodAge  = 30 * 24 * time.Hour
)

// judgeUnseen sorts the entries that have no mark into news and history.
func judgeUnseen(entries []*entry, past Past, sighting Sighting, activity time.Time, hasMarks bool) {
	var unseen []*entry
	aboveKnown := 0 // how many of them are listed above a known entry
	for _, e := range entries {
		if e.mark == noMark {
			unseen = append(unseen, e)
		} else {
			aboveKnown = len(unseen)
		}
	}
	wasRead := !past.Changed.IsZero()
	switch {
	case wasRead && !sighting.Remembered:
		judgeAfterLoss(unseen, past, sighting)
	case wasRead && (hasMarks || len(unseen) <= floodSize):
		judgeNews(unseen, activity)
	default:
		// First sight stays open for what lies beyond the known items of a cut
		// document, and for a flood after an empty one.
		judgeNews(unseen[:aboveKnown], activity)
		firstSightOf(entries, unseen[aboveKnown:], past, sighting).judge(unseen[aboveKnown:])
	}
}

// judgeNews makes every entry new, whatever its date, except in a flood of old ones.
func judgeNews(unseen []*entry, activity time.Time) {
	var old []*entry
	for _, e := range unseen {
		e.fate = New
		if published := e.item.Published; !published.IsZero() && activity.Sub(published) > floodAge {
			old = append(old, e)
		}
	}
	if len(old) <= floodSize {
		return
	}
	for _, e := range old {
		e.fate = Backlog
	}
}

// judgeAfterLoss has only dates to go by. An entry whose date cannot say whether
// it came after the last reading is counted, so that it does not vanish in silence.
func judgeAfterLoss(unseen []*entry, past Past, sighting Sighting) {
	lastRead := past.Changed.Truncate(time.Second)
	if lastRead.After(sighting.Now) {
		lastRead = sighting.Now.Add(-sighting.FirstSight)
	}
	dayOfLastRead := lastRead.Truncate(24 * time.Hour)
	for _, e := range unseen {
		switch published := e.item.Published; {
		case !published.Before(lastRead):
			e.fate = New
		case published.IsZero() || published.Equal(dayOfLastRead):
			e.fate = Backlog
		default:
			e.fate = Old
		}
	}
}

// firstSight says which items are printed when a feed is read for the first time.
type firstSight struct {
	cutoff        time.Time // dated items from then on
	undated       int       // and so many undated ones from the top
	printedBefore func(feed.Identity) bool
}

func firstSightOf(entries, unseen []*entry, past Past, sighting Sighting) firstSight {
	start := earlier(sighting.Now, cmp.Or(past.FirstTried, sighting.Now))
	rule := firstSight{
		cutoff:        start.Add(-sighting.FirstSight),
		undated:       undatedAtFirstSight,
		printedBefore: func(feed.Identity) bool { return false },
	}
	for _, e := range entries {
		if e.mark != noMark {
			rule.undated--
		}
	}
	inherited := past.Inherited
	if inherited == nil {
		return rule
	}

	rule.printedBefore = inherited.printedBefore(past.FeedURL)
	last := inherited.LastPublished
	if last.After(sighting.Now) {
		// A post dated next year pushed that cursor ahead of everything real.
		last = rule.newestPrinted(entries, sighting.Now)
	}
	rule.cutoff = cmp.Or(last, rule.cutoff)
	rule.undated = len(unseen)
	if len(inherited.Printed) >= pythonMemory {
		// What lies below the printed items has dropped out of that cursor's memory.
		firstPrinted := slices.IndexFunc(unseen, func(e *entry) bool { return rule.printedBefore(e.Identity) })
		rule.undated = max(undatedAtFirstSight, firstPrinted)
	}
	return rule
}

func (rule firstSight) newestPrinted(entries []*entry, now time.Time) time.Time {
	var newest time.Time
	for _, e := range entries {
		published := e.item.Published
		if rule.printedBefore(e.Identity) && published.After(newest) && published.Before(now) {
			newest = published
		}
	}
	return newest
}

func (rule firstSight) judge(unseen []*entry) {
	undatedLeft := rule.undated
	for _, e := range unseen {
		switch published := e.item.Published; {
		case rule.printedBefore(e.Identity):
			e.fate = Old
			undatedLeft--
		case published.IsZero() && undatedLeft > 0:
			e.fate = New
			undatedLeft--
		case published.IsZero():
			e.fate = Backlog
		case published.Before(rule.cutoff):
			e.fate = Old
		default:
			e.fate = New
		}
	}
}
