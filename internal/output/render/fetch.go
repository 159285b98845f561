package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
)

// queueReport is what goes round the items of a fetch, and the stories of a triage.
type queueReport struct {
	Waiting int               `json:"waiting"`
	Errors  []skill.Problem   `json:"errors"`
	Updated []skill.ShownItem `json:"updated,omitempty"`
	queue.Unprinted
	Notes []string `json:"notes,omitempty"`
	Batch string   `json:"batch,omitempty"`
	Next  string   `json:"next,omitempty"` // the command to run now
}

// ending is the notes, how many items wait, and what to run: the acknowledgement or else the next page.
func (r queueReport) ending() string {
	text := ""
	for _, note := range r.Notes {
		text += note + "\n"
	}
	switch {
	case r.Waiting == 1:
		text += "1 more item waits. "
	case r.Waiting > 1:
		text += fmt.Sprintf("%d more items wait. ", r.Waiting)
	}
	switch {
	case r.Batch != "":
		text += "When these are handled, run: " + r.Next + "\n"
	case r.Next != "":
		text += "Next: " + r.Next + "\n"
	}
	return text
}

// itemsPage is the output of one fetch or backfill.
type itemsPage struct {
	Items []skill.ShownItem `json:"items"`
	queueReport

	printed []skill.ShownItem // Items and Updated together, in the order of the Markdown
	empty   string            // what is printed for no items
}

// Fetched prints the items that fit, and hands them over to the agent.
func (p Printer) Fetched(ctx context.Context, fetched *queue.Fetched) error {
	notes := p.unprintedNotes(fetched.Unprinted)
	page, err := p.fitItems(&fetched.Listing, func(page *itemsPage, _ []queue.ListedItem) {
		page.empty = "(no new items)"
		page.Unprinted = fetched.Unprinted
		page.Notes = notes
		if fetched.Keep {
			page.Batch = fetched.Batch(page.printed).ID
			page.Next = p.Voice.Say(ackCall(page.Batch))
		} else if page.Waiting > 0 {
			page.Next = p.Voice.Say(fetchCall(fetched.Next()))
		}
	})
	if err != nil {
		return err
	}
	return fetched.HandOver(ctx, fetched.Batch(page.printed), func() error { return p.write(p.drawItems(page)) })
}

// Backfilled prints the items that fit.
func (p Printer) Backfilled(backfilled *queue.Backfilled) error {
	copies := 0
	if len(backfilled.Items) > 0 {
		copies = len(backfilled.Items[0].AlsoIn)
	}
	page, err := p.fitItems(&backfilled.Listing, func(page *itemsPage, shown []queue.ListedItem) {
		page.empty = "(no items in this window)"
		if page.Waiting > 0 && len(shown) > 0 {
			page.Next = p.Voice.Say(fetchCall(backfilled.Next(shown[len(shown)-1].ID)))
		}
	})
	if err != nil {
		return err
	}
	// A backfill has no queue in which to leave the copies that did not fit.
	if copies > 0 && len(backfilled.Items[0].AlsoIn) < copies {
		return p.errBudgetTooSmall()
	}
	return p.write(p.drawItems(page))
}

// fitItems returns the fullest page that fits. finish adds what goes round the items that are shown.
func (p Printer) fitItems(listing *queue.Listing, finish func(*itemsPage, []queue.ListedItem)) (*itemsPage, error) {
	problems := fitAside(p, listing.Problems)
	pageOf := func(shown int) *itemsPage {
		page := newItemsPage(listing, shown)
		page.Errors = problems
		finish(page, listing.Items[:shown])
		return page
	}
	if listing.Unreachable {
		return nil, p.unreachable(pageOf(0))
	}
	draw := func(shown int) string { return p.drawItems(pageOf(shown)) }
	shown, err := p.fitShrinking(len(listing.Items), draw, func() bool { return shrink(&listing.Items[0].ShownItem) })
	return pageOf(shown), err
}

// unreachable fails the run, but lets a program read the errors first.
func (p Printer) unreachable(page any) error {
	if !p.JSON {
		return skill.ErrUnreachable
	}
	return errors.Join(skill.ErrUnreachable, p.write(jsonLine(page)))
}

func newItemsPage(listing *queue.Listing, shown int) *itemsPage {
	// One-line items lead their feed. Under another item they would read as part of it.
	lineFirst := func(item queue.ListedItem) int {
		if isOneLine(item.ShownItem) {
			return 0
		}
		return 1
	}
	grouped := slices.SortedStableFunc(slices.Values(listing.Items[:shown]), func(a, b queue.ListedItem) int {
		return cmp.Or(a.FeedPlace-b.FeedPlace, lineFirst(a)-lineFirst(b))
	})

	page := &itemsPage{Items: []skill.ShownItem{}, queueReport: queueReport{Waiting: listing.Total}}
	for _, listed := range grouped {
		page.printed = append(page.printed, listed.ShownItem)
		page.Waiting -= 1 + len(listed.AlsoIn)
		if listed.Updated {
			page.Updated = append(page.Updated, listed.ShownItem)
		} else {
			page.Items = append(page.Items, listed.ShownItem)
		}
	}
	return page
}

func (p Printer) drawItems(page *itemsPage) string {
	if p.JSON {
		return jsonLine(page)
	}
	var out strings.Builder
	for i, item := range page.printed {
		if i == 0 || item.FeedID != page.printed[i-1].FeedID || item.Feed != page.printed[i-1].Feed {
			out.WriteString("## " + prose.Escape(item.Feed) + "\n\n")
		}
		out.WriteString(itemMarkdown(item))
	}
	if len(page.printed) == 0 {
		out.WriteString(page.empty + "\n")
	}
	out.WriteString(page.ending())
	return strings.TrimRight(out.String(), "\n") + "\n"
}

// unprintedNotes tells of the items that were not queued, or were dropped from the queue.
func (p Printer) unprintedNotes(unprinted queue.Unprinted) []string {
	var notes []string
	if unprinted.Backlog > 0 {
		backfill := queue.Request{Window: skill.TypedWindow{Since: "all"}}
		backfill.Feeds = unprinted.BacklogFeeds
		notes = append(notes, fmt.Sprintf("Backlog: %s of %s not printed. To read: %s",
			prose.Count(unprinted.Backlog, "older item"), prose.Escape(prose.Some(unprinted.BacklogNames, 3)),
			p.Voice.Say(fetchCall(backfill))))
	}
	if unprinted.Filtered > 0 {
		notes = append(notes, prose.Count(unprinted.Filtered, "item")+" filtered out by your rules, and archived.")
	}
	if unprinted.Expired > 0 {
		notes = append(notes, prose.Count(unprinted.Expired, "item")+" expired unread, after twice the retention time.")
	}
	return notes
}

// ackReport is an acknowledgement in JSON.
type ackReport struct {
	Acked   int    `json:"acked"`
	Waiting int    `json:"waiting"`
	Unread  bool   `json:"unread,omitempty"`
	Next    string `json:"next,omitempty"`
}

// Acked prints how many items left the queue, and the command for those that wait.
func (p Printer) Acked(acked queue.Acked) error {
	report := p.reportAck(acked)
	return p.Print(report.text(), report)
}

func (p Printer) reportAck(acked queue.Acked) ackReport {
	report := ackReport{Acked: acked.Items, Waiting: acked.Waiting, Unread: acked.Unread}
	if acked.Waiting > 0 {
		report.Next = p.Voice.Say(fetchCall(acked.Next))
	}
	return report
}

func (r ackReport) text() string {
	line := "acked: " + prose.Count(r.Acked, "item")
	if r.Unread {
		line += ", unread"
	}
	return line + "\n" + queueReport{Waiting: r.Waiting, Next: r.Next}.ending()
}
