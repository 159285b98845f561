package triage

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
)

// Change is an item that the agent has had, and that now says something else. Its Excerpt is what it now says.
type Change struct {
	skill.Item
}

// describeChanges returns the changed items of a queue, the cited first.
func describeChanges(w *skill.Workspace, q queue.Waiting, pages skill.KnownPages) ([]Change, error) {
	var cited, others []Change
	for _, item := range q.Items {
		if !q.IsUpdate(item.ID) {
			continue
		}
		if pages.Catalog == nil {
			pages = skill.ReadPages(w.Vault)
		}
		change := Change{Item: w.Feeds.NewItem(item)}
		if err := queue.DescribeChange(w, &change.Item, item, pages); err != nil {
			return nil, err
		}
		if len(change.RecordedIn) > 0 {
			cited = append(cited, change)
		} else {
			others = append(others, change)
		}
	}
	return slices.Concat(cited, others), nil
}
