package skill

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/state"
)

// queue is what waits in the selected feeds.
type queue struct {
	items []*state.Item           // each once, in the order in which they came
	news  map[string][]state.News // by item id; an item may have changed while it waited
}

// readQueue reads the new and updated items that wait.
func (w *workspace) readQueue(selection feedSelection) (queue, error) {
	waiting, err := w.db.Waiting(state.KindNew, state.KindUpdate)
	if err != nil {
		return queue{}, err
	}
	q := queue{news: make(map[string][]state.News, len(waiting))}
	elsewhere := map[string]bool{}
	for _, news := range waiting {
		id := news.Item.ID
		if !selection.includes(news.Item.Feed) {
			elsewhere[id] = true
			continue
		}
		if q.news[id] == nil {
			q.items = append(q.items, news.Item)
		}
		q.news[id] = append(q.news[id], news)
	}

	// A copy gets only a line, or none, if the agent is given its first item in full. That is not so
	// when the first waits in another feed. An update is its own feed's news, whoever else had the item.
	for _, item := range q.items {
		if item.First != nil && (elsewhere[item.First.ID] || q.isUpdate(item.ID) || q.isUpdate(item.First.ID)) {
			item.First = nil
		}
	}
	return q, nil
}

// isUpdate reports whether the agent has had this item, and only its change waits.
func (q queue) isUpdate(id string) bool {
	isNew := func(news state.News) bool { return news.Kind == state.KindNew }
	return len(q.news[id]) > 0 && !slices.ContainsFunc(q.news[id], isNew)
}

// newsOf returns the news that printing these items, with their copies, takes care of.
func (q queue) newsOf(printed []Item) []state.News {
	var news []state.News
	for _, item := range printed {
		news = append(news, q.news[item.ID]...)
		for _, other := range item.AlsoIn {
			news = append(news, q.news[other.ID]...)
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

func (w *workspace) readUnprinted(selection feedSelection) (Unprinted, error) {
	notices, err := w.db.Notices()
	notices = slices.DeleteFunc(notices, func(notice state.Notice) bool { return !selection.includes(notice.Feed) })
	if err != nil || len(notices) == 0 {
		return Unprinted{}, err
	}
	order := w.feedOrder()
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
			if source := w.source(notice.Feed); source != nil {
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
	return unprinted, nil
}
