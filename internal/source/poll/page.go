package poll

import (
	"errors"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// pageInterval is the least time between two polls of a web page. It is an hour, less enough
// that a heartbeat which comes hourly, and a little early, does not have to wait for the next.
const pageInterval = time.Hour - time.Minute

// Bounds that tell a page's news from what a redesign has brought into view.
const (
	ordinaryNews = 5       // so many unseen items are never doubted on a page that was not rebuilt
	lateListing  = 3 * day // a page may list an item this long after the date that it gives it
	undatedNews  = 3       // how many undated items are printed from a rebuilt page that has no item we know
)

const newLayoutWarning = "the page has a new layout; if its items now look wrong, give it a selector"

// readsAsBefore reports whether the cursor comes from reading the source in the way that feeds.txt now asks.
func (s *FeedSource) readsAsBefore() bool {
	if s.Starred && !s.Cursor.Starred {
		return false
	}
	if s.Cursor.Page == nil {
		return !s.Page
	}
	return s.Page && s.Cursor.Page.Selector == s.Selector
}

// isResting reports whether the source is a page that was asked for within the hour.
func (s *FeedSource) isResting(now time.Time) bool {
	if !s.Page || !s.readsAsBefore() {
		return false
	}
	asked := s.Cursor.Page.Asked
	return !now.Before(asked) && now.Sub(asked) < pageInterval
}

// lastFailure returns what went wrong when the source was last polled, or nil.
func (s *FeedSource) lastFailure() error {
	if s.Cursor.Failure == nil {
		return nil
	}
	return errors.New(s.Cursor.Failure.Cause)
}

// recordPage notes that a source was requested. It comes before the rest of the outcome is recorded.
func recordPage(cursor *state.Cursor, outcome *Outcome, now time.Time) {
	if !outcome.readsAsBefore() {
		cursor.Validators = web.Validators{}
	}
	if !outcome.Page {
		cursor.Page = nil
		return
	}
	page := state.PageCursor{Asked: now, Selector: outcome.Selector, Layout: layoutOf(cursor)}
	if outcome.Read != nil {
		page.Layout = outcome.layout
	}
	cursor.Page = &page
}

func layoutOf(cursor *state.Cursor) string {
	if cursor.Page == nil {
		return ""
	}
	return cursor.Page.Layout
}

// hasNewLayout reports whether a page's list is built otherwise than when it was last read.
func (d Document) hasNewLayout() bool {
	before := layoutOf(&d.Source.Cursor)
	return before != "" && d.Layout != before
}

// holdBackRedesign keeps a redesign from flooding the queue. A feed names its items, but all that we know of a page's
// may change at once: their addresses, titles, teasers and dates. So where many seem new, this takes those that we
// can recognise for old, and those that cannot be news for backlog, which is archived and counted.
// marks are those from before the document, and fates is changed in place.
func holdBackRedesign(document Document, lastRead time.Time, marks []novelty.Mark, fates []novelty.Fate) {
	items := document.Feed.Items
	isFamiliar := familiarity(marks, items, fates)
	var unseen []int
	var known []int // the familiar ones too
	for i, fate := range fates {
		switch {
		case fate == novelty.New && !isFamiliar[i]:
			unseen = append(unseen, i)
		case fate != novelty.Repeat:
			known = append(known, i)
		}
	}
	newLayout := document.hasNewLayout()
	// While most known items are where they were, a familiar title is a new post that repeats an old one's.
	hasMoved := len(isFamiliar) > 1 && 2*len(isFamiliar) > len(known)
	isRebuilt := hasMoved || (newLayout && len(unseen) > len(known))

	for i := range fates {
		if isFamiliar[i] && (hasMoved || newLayout) {
			fates[i] = novelty.Old
		}
		if fates[i] == novelty.Updated && newLayout {
			fates[i] = novelty.Edited
		}
	}
	if !isRebuilt && len(unseen) <= ordinaryNews {
		return
	}
	for _, i := range unseen {
		isNews := !items[i].Published.Before(lastRead.Add(-lateListing))
		if items[i].Published.IsZero() {
			isNews = isPlacedAsNews(i, known, isRebuilt)
		}
		if !isNews {
			fates[i] = novelty.Backlog
		}
	}
}

// isPlacedAsNews judges an undated item by its place among the known ones. News is listed first.
func isPlacedAsNews(place int, known []int, isRebuilt bool) bool {
	switch {
	case len(known) == 0:
		return !isRebuilt || place < undatedNews // a busy page may have changed wholly since the last poll
	case isRebuilt:
		return place < known[0]
	}
	return place < slices.Max(known)
}

// familiarity returns the places of the unseen items that have the link or the title of one seen before.
// A column may always have the same title, so a title counts only if one listed item had it, and its date is no later.
func familiarity(marks []novelty.Mark, items []feed.Item, fates []novelty.Fate) map[int]bool {
	links := map[uint64]bool{}
	byTitle := map[uint32][]novelty.Mark{}
	for _, mark := range marks {
		links[mark.Link] = true
		if mark.Unlisted == 0 {
			byTitle[mark.Title] = append(byTitle[mark.Title], mark)
		}
	}
	const secondsInDay = 24 * 60 * 60
	familiar := map[int]bool{}
	for i, fate := range fates {
		if fate != novelty.New {
			continue
		}
		identity := items[i].Identity()
		namesakes := byTitle[identity.Title]
		hasTitle := len(namesakes) == 1 && (namesakes[0].Date == 0 || identity.Date < namesakes[0].Date+secondsInDay)
		if links[identity.Link] || hasTitle {
			familiar[i] = true
		}
	}
	return familiar
}

// tellStatusChanges makes news of each change to an undated line that states how something stands, such as
// "Sold out". Its return to an earlier wording is news too, unlike the return of a post. marks are those from
// before the document.
func tellStatusChanges(document Document, marks []novelty.Mark, decision novelty.Decision) {
	wasGone := map[uint64]bool{}
	listedLinks := map[uint64]bool{}
	for _, mark := range marks {
		wasGone[mark.Key] = mark.Unlisted != 0
		listedLinks[mark.Link] = listedLinks[mark.Link] || mark.Unlisted == 0
	}
	source, items := document.Source, document.Feed.Items
	for i, fate := range decision.Fates {
		if !items[i].Published.IsZero() {
			continue
		}
		isLine := source.Holds(items[i].Link) || len(items) == 1
		switch {
		case fate == novelty.Known && wasGone[decision.Keys[i]] && (isLine || listedLinks[items[i].Identity().Link]):
			decision.Fates[i] = novelty.New
		case fate == novelty.Edited && isLine && source.Selector != "" && !document.hasNewLayout():
			decision.Fates[i] = novelty.Updated
		}
	}
}
