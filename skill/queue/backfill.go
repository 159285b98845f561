package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// stretchLength is how many items of a window are grouped and dealt out together, oldest first.
// Going a stretch at a time makes a page cost the same however long the window is.
const stretchLength = 2000

// Backfilled is a page of the items of a window, seen or not.
type Backfilled struct {
	Listing
	next    Request
	current bookmark
	// following is where the next stretch begins, and lastID the entry that this one ends with.
	following state.Place
	lastID    string
}

// Next returns the request for what follows a printed item.
func (b *Backfilled) Next(printedID string) Request {
	mark := b.current
	mark.afterID = printedID
	if printedID == b.lastID {
		mark.stretch = b.following
		mark.afterID = ""
	}
	next := b.next
	next.After = mark.String()
	return next
}

// bookmark is where a backfill goes on. Later pages read the archive
// as it stood for the first, so that none skips or repeats an item.
type bookmark struct {
	lastNumber int64 // of the items that were archived then
	stretch    state.Place
	afterID    string // the last entry of that stretch that was printed, or ""
}

func (m bookmark) String() string {
	if m.stretch == (state.Place{}) {
		return fmt.Sprintf("%x.%s", m.lastNumber, m.afterID)
	}
	return fmt.Sprintf("%x.%s.%s.%x.%x", m.lastNumber, m.afterID, m.stretch.Feed, m.stretch.Dated, m.stretch.Number)
}

func parseBookmark(token string) (bookmark, error) {
	var mark bookmark
	// What is missing stays empty. Writing the bookmark again shows whether it was read whole.
	parts := append(strings.Split(token, "."), "", "", "", "")
	mark.afterID = parts[1]
	mark.stretch.Feed = parts[2]
	_, _ = fmt.Sscanf(parts[0]+" "+parts[3]+" "+parts[4], "%x %x %x",
		&mark.lastNumber, &mark.stretch.Dated, &mark.stretch.Number)
	if mark.String() != token {
		return mark, errBadBookmark
	}
	return mark, nil
}

var errBadBookmark = skill.BadOptionf("after",
	"continues a backfill; use the whole command from its last line, or start again")

// Backfill returns the items of a window, from the live feeds and the archive.
// It leaves the queue and state.json alone.
func Backfill(ctx context.Context, s *skill.Skill, request Request) (*Backfilled, error) {
	if request.Keep {
		return nil, skill.BadOptionf("keep", "has no meaning for a backfill, which dequeues nothing")
	}
	if request.Window == (skill.TypedWindow{}) {
		return nil, errBadBookmark
	}
	return skill.Operate(ctx, s, request, backfill)
}

func backfill(ctx context.Context, w *skill.Workspace, request Request) (*Backfilled, error) {
	window, err := request.Window.At(w.Now())
	if err != nil {
		return nil, err
	}
	w.Feeds.WarnOfProblems()
	selection, err := w.Feeds.Select(request.Feeds)
	if err != nil {
		return nil, err
	}
	window.Feeds = selection.IDs
	view := state.View{Feeds: selection.Names, Brief: request.Brief}
	page := &Backfilled{next: Request{View: view, Window: request.Window}}
	if !window.Start.IsZero() {
		// A duration would start later on each page.
		page.next.Window.Since = ""
		page.next.Window.Start = window.Start.UTC().Format(time.RFC3339Nano)
	}

	var outcomes []*poll.Outcome
	if request.After == "" {
		outcomes, err = w.Poller.ArchiveWindow(ctx, selection, &window, request.Polling)
		page.current.lastNumber = window.LastNumber
	} else {
		page.current, err = parseBookmark(request.After)
		window.LastNumber = page.current.lastNumber
	}
	if err != nil {
		return nil, err
	}
	page.Problems = skill.ReportProblems(outcomes, w.Warn)

	plan, err := planStretch(w, page, window, request.Room)
	if err != nil {
		return nil, err
	}
	if len(plan) == 0 && len(w.Feeds.List.Feeds) == 0 {
		return nil, w.Feeds.NoneToPoll()
	}
	page.Unreachable = len(plan) == 0 && skill.ReachedNone(outcomes)
	page.Items, err = listItems(w, plan, request.Brief, request.Room)
	return page, err
}

// planStretch returns what is left of the stretch that the page is in, and sets the page's total and its end.
func planStretch(w *skill.Workspace, page *Backfilled, window state.Window, room int) ([]*entry, error) {
	// An output with no limit takes the whole window as one stretch.
	limit := stretchLength + 1
	if room == 0 && page.current.afterID == "" {
		limit = -1
	}
	items, err := w.DB.Items.In(window, page.current.stretch, limit)
	if err != nil {
		return nil, err
	}
	if len(items) == limit {
		page.following = items[stretchLength].Place()
		items = items[:stretchLength]
		page.Total, err = w.DB.Items.CountIn(window, page.following)
		if err != nil {
			return nil, err
		}
	}
	plan, err := planWindow(w, items)
	if err != nil {
		return nil, err
	}
	if len(plan) > 0 && page.Total > 0 {
		page.lastID = plan[len(plan)-1].item.ID
	}

	if page.current.afterID != "" {
		printed := slices.IndexFunc(plan, func(next *entry) bool { return next.item.ID == page.current.afterID })
		if printed < 0 {
			return nil, errBadBookmark
		}
		plan = plan[printed+1:]
	}
	page.Total += countItems(plan)
	return plan, nil
}

// planWindow groups the copies among archived items afresh, since backlog was never compared.
func planWindow(w *skill.Workspace, items []*state.Item) ([]*entry, error) {
	order := w.Feeds.Order()
	slices.SortFunc(items, func(a, b *state.Item) int {
		return cmp.Or(a.Arrived.Compare(b.Arrived), order(a.Feed, b.Feed), cmp.Compare(a.Number, b.Number))
	})
	if err := w.Grouper.FindCopies(items, 0); err != nil {
		return nil, err
	}
	return newPlan(w.Feeds, items, nil), nil
}
