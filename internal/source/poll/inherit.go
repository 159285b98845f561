package poll

import (
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/state"
)

// inherit lets a subscription that was never read go on from the one that it replaces, if there is one.
// Otherwise correcting a dead feed's URL, or changing its token, would hide what was posted meanwhile.
func (in *Intake) inherit(tx *state.Tx, source *FeedSource, record state.FeedRecord) (state.FeedRecord, error) {
	oldID := predecessorOf(source, in.Orphans)
	if oldID == "" {
		return record, nil
	}
	old := in.Orphans[oldID]
	delete(in.Orphans, oldID)

	source.Cursor.FirstTried = old.FirstTried
	source.Cursor.Changed = old.Changed
	source.Cursor.LastItem = old.LastItem
	source.Cursor.Revision = old.Revision
	source.Cursor.Inherited = old.Inherited
	if err := tx.InheritFeed(oldID, source.ID); err != nil {
		return record, err
	}
	oldRecord, err := tx.Seen.Record(oldID)
	record.ID = source.ID
	record.Revision = oldRecord.Revision
	return record, err
}

// predecessorOf returns the id of the orphan that a source replaces, or "". Of several, it is the one read last.
func predecessorOf(source *FeedSource, orphans map[string]state.Cursor) string {
	found := ""
	for id, old := range orphans {
		if !replaces(source, &old) {
			continue
		}
		best := orphans[found]
		isLater := old.Changed.After(best.Changed) || (old.Changed.Equal(best.Changed) && id < found)
		if found == "" || isLater {
			found = id
		}
	}
	return found
}

// replaces reports whether a source has an old feed's name, or its address apart from the secrets.
// A mistake here prints a few older items, so it errs towards yes.
func replaces(source *FeedSource, old *state.Cursor) bool {
	sameName := old.Name != "" && source.Name != "" && text.Fold(old.Name) == text.Fold(source.GivenName())
	sameAddress := old.URL == source.Secrets.Masked()
	sameTitleAndPath := old.Title != "" && old.Title == source.Cursor.Title &&
		link.Bare(old.URL) == link.Bare(source.Secrets.Masked())
	return sameName || sameAddress || sameTitleAndPath
}
