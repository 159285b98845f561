package dedupe

import (
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// minBodyWords keeps teasers such as "Read the full story on our site" from being compared.
const minBodyWords = 16

// entry is an item prepared for comparison.
type entry struct {
	Post
	title, body wording
	page        uint64 // hash of the canonical link, 0 without one
	document    uint64 // likewise, without its anchor
	onForge     bool   // a commit or release, whose title means something only within its project
	homePage    bool

	// These cost more, and are read only once another item has nearly the same title.
	kind    *titleKind
	details []string

	sharedPage  bool // the link is relative, or a feed gives it to several stories
	boilerplate bool // a feed puts this body under several titles
	series      bool // a feed uses this title on several dates
}

func newEntries(items []Post, o Options) []entry {
	entries := parallel.Map(items, newEntry)
	if o.CompareBodies {
		for i := range entries {
			if body := newWording(entries[i].Text()); len(body.words) >= minBodyWords {
				entries[i].body = body
			}
		}
	}
	markHabits(entries, o.Threshold)
	return entries
}

func newEntry(item Post) entry {
	e := entry{Post: item, title: newWording(item.Title)}
	if page := link.Canonical(item.Link); page != "" {
		document, _, _ := strings.Cut(page, "#")
		e.page = xxhash.Sum64String(page)
		e.document = xxhash.Sum64String(document)
		e.homePage = !strings.ContainsAny(page, "/?#")
		e.sharedPage = !strings.Contains(item.Link, "://")
		e.onForge = strings.Contains(page, "/commit/") || strings.Contains(page, "/releases/tag/")
	}
	return e
}

// markHabits finds the links, bodies and titles that a feed repeats out of
// habit. They say nothing about a story, in that feed or in any other.
func markHabits(entries []entry, threshold float64) {
	retitled := func(a, b *entry) bool { return !a.title.restates(&b.title, threshold) }
	redated := func(a, b *entry) bool { return !a.within(repostWindow, b) }
	pages := reused(entries, func(e *entry) uint64 { return e.page }, func(a, b *entry) bool {
		return retitled(a, b) || redated(a, b) || (!a.titleIs().distinctive && a.TextSum != b.TextSum)
	})
	bodies := reused(entries, func(e *entry) uint64 { return e.TextSum }, retitled)
	titles := reused(entries, func(e *entry) uint64 { return e.title.exact }, redated)
	for i := range entries {
		e := &entries[i]
		e.sharedPage = e.sharedPage || pages[e.page]
		e.boilerplate = bodies[e.TextSum]
		e.series = titles[e.title.exact]
	}
}

// reused returns the non-zero values that one feed gives to items that differ.
func reused(entries []entry, valueOf func(*entry) uint64, differ func(a, b *entry) bool) map[uint64]bool {
	type use struct {
		feed  string
		value uint64
	}
	firstUse := make(map[use]*entry, len(entries))
	values := map[uint64]bool{}
	for i := range entries {
		e := &entries[i]
		value := valueOf(e)
		if value == 0 {
			continue
		}
		first, found := firstUse[use{e.Feed, value}]
		if !found {
			firstUse[use{e.Feed, value}] = e
		} else if differ(first, e) {
			values[value] = true
		}
	}
	return values
}

// exactKeys stand for what makes an item a copy by itself, the strongest first.
func (e *entry) exactKeys() []uint64 {
	var keys []uint64
	if e.hasOwnPage() {
		keys = append(keys, e.page)
	} else if e.homePage {
		keys = append(keys, mix(e.title.exact, e.page))
	}
	if e.hasOwnBody() {
		keys = append(keys, mix(e.title.exact, e.TextSum))
	}
	return keys
}

func (e *entry) titleIs() *titleKind {
	if e.kind == nil {
		e.kind = new(readTitleKind(e.title.plain))
	}
	return e.kind
}

// hasOwnPage reports whether the link alone names the story.
func (e *entry) hasOwnPage() bool { return e.page != 0 && !e.homePage && !e.sharedPage }

func (e *entry) hasOwnBody() bool { return e.TextSum != 0 && !e.boilerplate }

func (e *entry) bothDated(other *entry) bool {
	return !e.Published.IsZero() && !other.Published.IsZero()
}

// within is also true when a date is missing.
func (e *entry) within(window time.Duration, other *entry) bool {
	return !e.bothDated(other) || e.Published.Sub(other.Published).Abs() <= window
}
