// Package queue hands the agent what waits, or a window of the archive, and takes it off the queue once it is handled.
package queue

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// Waiting is what waits in the selected feeds.
type Waiting struct {
	Items []*state.Item           // each once, in the order in which they came
	News  map[string][]state.News // by item id; an item may have changed while it waited
}

// readQueue reads the new items that wait, and the changed ones of which the agent is to be told.
func readQueue(ctx context.Context, w *skill.Workspace, selection skill.Selection) (Waiting, error) {
	waiting, err := w.DB.Queue.Waiting(state.KindNew, state.KindUpdate)
	if err != nil {
		return Waiting{}, err
	}
	edits, err := editsToTell(ctx, w, selection, waiting)
	if err != nil {
		return Waiting{}, err
	}
	waiting = append(waiting, edits...)
	q := Waiting{News: make(map[string][]state.News, len(waiting))}
	elsewhere := map[string]bool{}
	for _, news := range waiting {
		id := news.Item.ID
		if !selection.Includes(news.Item.Feed) {
			elsewhere[id] = true
			continue
		}
		if q.News[id] == nil {
			q.Items = append(q.Items, news.Item)
		}
		q.News[id] = append(q.News[id], news)
	}

	// A copy gets only a line, or none, if the agent is given its first item in full. That is not so
	// when the first waits in another feed. An update is its own feed's news, whoever else had the item.
	for _, item := range q.Items {
		if item.First != nil && (elsewhere[item.First.ID] || q.IsUpdate(item.ID) || q.IsUpdate(item.First.ID)) {
			item.First = nil
		}
	}
	return q, nil
}

// leaveOutPrinted is for a plain fetch, which prints a wanted item once although that goes on waiting.
func (q *Waiting) leaveOutPrinted() {
	for id, news := range q.News {
		q.News[id] = slices.DeleteFunc(news, func(piece state.News) bool { return !piece.Decided.IsZero() })
	}
	q.Items = slices.DeleteFunc(q.Items, func(item *state.Item) bool { return len(q.News[item.ID]) == 0 })
}

// IsUpdate reports whether an item has changed since the agent had it. The agent has had one
// that it recorded, even if that was never acknowledged.
func (q Waiting) IsUpdate(id string) bool {
	isChange := func(news state.News) bool { return news.Kind != state.KindNew }
	isUnread := func(news state.News) bool { return news.Kind == state.KindNew && !news.Item.Cited }
	return slices.ContainsFunc(q.News[id], isChange) && !slices.ContainsFunc(q.News[id], isUnread)
}

// newsOf returns the news that printing these items, with their copies, takes care of.
func (q Waiting) newsOf(printed []skill.ShownItem) []state.News {
	var news []state.News
	for _, item := range printed {
		news = append(news, q.News[item.ID]...)
		for _, other := range item.AlsoIn {
			news = append(news, q.News[other.ID]...)
		}
	}
	return news
}

// Unprinted counts the items that the agent will not be given, of which it has not yet been told.
type Unprinted struct {
	Backlog  int `json:"backlog,omitempty"`
	Filtered int `json:"filtered,omitempty"`
	Expired  int `json:"expired,omitempty"`

	// BacklogNames are the feeds with a backlog, and BacklogFeeds their ids, if they are few and all still subscribed.
	BacklogNames []string `json:"-"`
	BacklogFeeds []string `json:"-"`

	notices []state.Notice
}

func readUnprinted(w *skill.Workspace, selection skill.Selection) (Unprinted, error) {
	notices, err := w.DB.Queue.Notices()
	notices = slices.DeleteFunc(notices, func(notice state.Notice) bool { return !selection.Includes(notice.Feed) })
	if len(notices) == 0 {
		return Unprinted{}, err
	}
	order := w.Feeds.Order()
	slices.SortFunc(notices, func(a, b state.Notice) int { return order(a.Feed, b.Feed) })

	unprinted := Unprinted{notices: notices}
	for _, notice := range notices {
		switch notice.Kind {
		case state.NoticeFiltered:
			unprinted.Filtered += notice.Count
		case state.NoticeExpired:
			unprinted.Expired += notice.Count
		case state.NoticeBacklog:
			unprinted.Backlog += notice.Count
			name := "a removed feed"
			if source := w.Feeds.Source(notice.Feed); source != nil {
				name = source.Heading()
				unprinted.BacklogFeeds = append(unprinted.BacklogFeeds, notice.Feed)
			}
			unprinted.BacklogNames = append(unprinted.BacklogNames, name)
		}
	}
	const few = 3
	if len(unprinted.BacklogFeeds) > few || len(unprinted.BacklogFeeds) < len(unprinted.BacklogNames) {
		unprinted.BacklogFeeds = nil
	}
	return unprinted, err
}
