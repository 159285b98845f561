package triage

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
)

// describeChanges returns the changed items of a queue, the cited first.
func describeChanges(w *skill.Workspace, q queue.Waiting, pages skill.KnownPages) ([]skill.ShownItem, error) {
	var cited, others []skill.ShownItem
	for _, item := range q.Items {
		if !q.IsUpdate(item.ID) {
			continue
		}
		if pages.Catalog == nil {
			pages = skill.ReadPages(w.Vault)
		}
		change := w.Feeds.NewItem(item)
		if err := queue.DescribeChange(w, &change, item, pages); err != nil {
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
