package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxCitedReports keeps a story that sixty outlets tell from taking a page of citations.
const maxCitedReports = 3

// follower ingests with no model: it puts each story's headline on the pages of its interests.
//
// The items that no interest wants stay queued for months. So that they cost nothing and crowd
// nothing out, each run ranks only those that no run has compared with these interests.
type follower struct {
	choose   triage.Chooser
	compared *state.Followed // nil for a run that sees only a part of the queue
}

func hasPage(interest lists.Interest) bool { return interest.Page != "" }

func isWanted(item *state.Item) bool { return item.Wanted }

// resume has the run go on from where the last one stopped comparing.
func (f *follower) resume(db *state.DB) error {
	compared, err := db.Followed()
	f.compared = &compared
	f.choose = f.chooseUncompared
	return err
}

// chooseUncompared takes the oldest such items, and notes how far it has come.
// An item may have become wanted since it was compared.
func (f *follower) chooseUncompared(waiting queue.Waiting, fresh []*state.Item) []*state.Item {
	position := func(item *state.Item) int64 { return waiting.News[item.ID][0].Position }
	chosen := slices.DeleteFunc(slices.Clone(fresh), func(item *state.Item) bool {
		return position(item) <= f.compared.Position && !item.Wanted
	})
	slices.SortFunc(chosen, func(a, b *state.Item) int { return cmp.Compare(position(a), position(b)) })
	chosen = chosen[:min(len(chosen), triage.MaxRanked)]
	if len(chosen) > 0 {
		f.compared.Position = max(f.compared.Position, position(chosen[len(chosen)-1]))
	}
	return chosen
}

// follow records the stories that have a page. A story waits until all of its pages have it.
func (f *follower) follow(ctx context.Context, r *recorder, stories []triage.QueuedStory) error {
	var filings []filing
	unwritten := map[*state.Item]int{} // by a story's first item, how many of its pages lack it
	for _, story := range stories {
		for _, page := range pagesToFollow(r, story.RankedStory) {
			entries, err := headlineEntries(r, story.RankedStory, page)
			if err != nil {
				return err
			}
			filings = append(filings, filing{entries: entries, items: story.Items})
			unwritten[story.Items[0]]++
		}
	}

	written := r.write(ctx, filings)
	for i, filing := range written {
		unwritten[filing.items[0]]--
		if unwritten[filing.items[0]] > 0 {
			written[i].items = nil
		}
	}
	if err := r.acknowledge(ctx, written, nil); err != nil {
		return err
	}
	if f.compared == nil {
		return nil
	}

	for _, story := range stories {
		if unwritten[story.Items[0]] == 0 {
			continue
		}
		for _, item := range story.Items {
			f.compared.Position = min(f.compared.Position, r.queue.News[item.ID][0].Position-1)
		}
	}
	return r.save(ctx, func(tx *state.Tx) error { return state.FollowedMemo.Save(tx, *f.compared) })
}

// pagesToFollow returns the pages of a story's interests. What the owner saved always has one.
func pagesToFollow(r *recorder, story *triage.RankedStory) []vault.PageInfo {
	var pages []vault.PageInfo
	for _, interest := range story.Interests {
		if !hasPage(interest) {
			continue
		}
		page := r.pageFor(interest.Page)
		if !slices.ContainsFunc(pages, func(other vault.PageInfo) bool { return other.Name == page.Name }) {
			pages = append(pages, page)
		}
	}
	if len(pages) == 0 && slices.ContainsFunc(story.Items, isWanted) {
		pages = append(pages, r.pageFor(savedPage))
	}
	return pages
}

// headlineEntries cites a story on a page, with the headline of each of its sides that the page lacks.
func headlineEntries(r *recorder, story *triage.RankedStory, page vault.PageInfo) ([]vault.Entry, error) {
	agreeing, dissenting := grouping.SplitSides(story.Items)
	sides := [][]*state.Item{agreeing}
	for _, item := range dissenting {
		isItsSide := func(side []*state.Item) bool { return retells(item.Title, side[0].Title, "") }
		at := slices.IndexFunc(sides[1:], isItsSide)
		if at < 0 {
			sides = append(sides, []*state.Item{item})
		} else {
			sides[1+at] = append(sides[1+at], item)
		}
	}

	isOnPage := func(item *state.Item) bool { return slices.Contains(r.pagesCiting(item), page.Name) }
	var earlier vault.Source
	if story.Continues != nil && isOnPage(story.Continues.Item) {
		var err error
		earlier, err = r.sourceOf(story.Continues.Item)
		if err != nil {
			return nil, err
		}
	}

	var entries []vault.Entry
	for i, side := range sides {
		entry, err := r.newEntry(page, reportsToCite(side)...)
		if err != nil {
			return nil, err
		}
		headline := entry.Sources[0].Title
		isRetold := i == 0 && retells(headline, earlier.Title, earlier.Text)
		if !isRetold && !slices.ContainsFunc(side, isOnPage) {
			entry.Note = prose.EscapeUnlinked(headline)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// reportsToCite returns the first few reports, and all that the owner saved.
func reportsToCite(items []*state.Item) []*state.Item {
	var cited []*state.Item
	for i, item := range items {
		if i < maxCitedReports || item.Wanted {
			cited = append(cited, item)
		}
	}
	return cited
}
