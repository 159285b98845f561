package state

import (
	"context"
	"database/sql"

	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/upgrade/format1"
)

// numberAt gives a line of the old archive a number by where it ends. The item gets that number, and its news that
// position, so they are in their order of arrival whenever they are imported. It returns 0 for a place that
// the handover does not cover.
func (m *migration) numberAt(dayName string, end int64) int64 {
	number := m.progress.Base
	for _, day := range m.Days {
		if day.Name == dayName && end <= day.Size {
			return number + end/format1.MinLine
		}
		number += day.Size / format1.MinLine
	}
	return 0
}

// reserveNumbers begins the work. Items that arrive from now on are numbered after all the old ones.
func (m *migration) reserveNumbers(tx *Tx) error {
	base, err := value[int64](tx.DB,
		"SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name IN ('items', 'news')")
	if err != nil {
		return err
	}
	m.progress = progress{Stamp: m.Stamp, Base: base, Days: len(m.Days)}
	if len(m.Days) == 0 {
		return nil
	}
	lastDay := m.Days[len(m.Days)-1]
	m.progress.End = lastDay.Size
	last := m.numberAt(lastDay.Name, lastDay.Size)

	if err := tx.exec("DELETE FROM sqlite_sequence WHERE name IN ('items', 'news')"); err != nil {
		return err
	}
	if err := tx.exec("INSERT INTO sqlite_sequence (name, seq) VALUES ('items', ?1), ('news', ?1)", last); err != nil {
		return err
	}
	// The old items come with their earlier copies.
	return tx.SetComparedUpTo(last)
}

// importLines imports a few of the last lines that are left. Going backwards, the first line
// of a key is the one that counts, and the items that people ask for most come first.
func (m *migration) importLines(tx *Tx) error {
	const maxLines = 50
	lines, rest, err := m.archive.Before(m.Days[m.progress.Days-1].Name, m.progress.End, maxLines)
	if err != nil {
		return err
	}
	if err := m.importHistory(tx, lines); err != nil {
		return err
	}
	m.progress.End = rest
	if rest > 0 {
		return nil
	}
	m.progress.Days--
	if m.progress.Days > 0 {
		m.progress.End = m.Days[m.progress.Days-1].Size
	}
	return nil
}

// importHistory imports items as no longer waiting. Format 1 does not say whether they were acknowledged.
func (m *migration) importHistory(tx *Tx, lines []*format1.Item) error {
	for _, line := range lines {
		item, added, err := m.importItem(tx, line)
		if err != nil {
			return err
		}
		if !added || item.Status != StatusQueued {
			continue
		}
		if _, err := m.addNews(tx, line, item, OutcomePrinted); err != nil {
			return err
		}
	}
	return nil
}

// importItem archives an item under its old id, unless one with its key is there.
func (m *migration) importItem(tx *Tx, line *format1.Item) (item *Item, added bool, err error) {
	m.importing = true
	defer func() { m.importing = false }()
	item, err = tx.ItemByKey(line.Key)
	if err != nil || item != nil {
		return item, false, err
	}
	html, err := m.archive.HTML(line)
	if err != nil {
		return nil, false, err
	}
	if m.secrets == nil {
		m.secrets, err = m.secretsByFeed()
		if err != nil {
			return nil, false, err
		}
	}
	hide := m.secrets[line.Feed].Hide
	item = &Item{
		Number:    m.numberAt(line.Day, line.End),
		ID:        line.ID,
		Key:       line.Key,
		Feed:      line.Feed,
		FeedName:  hide(line.FeedName),
		Status:    Status(line.Status),
		Arrived:   line.Arrived,
		Published: line.Published,
		Title:     hide(line.Title),
		Link:      hide(line.Link),
		TextSum:   line.TextSum,
		Extras:    Extras{Author: hide(line.Author), Enclosure: hide(line.Enclosure), Comments: hide(line.Comments)},
	}
	if line.First != nil {
		item.First = &Copy{ID: line.First.ID, Feed: m.hideAny(line.First.Feed), Link: m.hideAny(line.First.Link)}
	}
	return tx.AddItem(*item, Compress(hide(html)))
}

// secretsByFeed returns the secrets of the feeds that have some. The first release hid fewer of them.
func (m *migration) secretsByFeed() (map[string]secret.Set, error) {
	old, err := m.oldState()
	if err != nil {
		return nil, err
	}
	subscriptions := m.db.store.subscriptionsByID()
	// A feed that was removed has left its items, and its cursor still has the path of its address.
	for id, cursor := range old.Feeds {
		if _, subscribed := subscriptions[id]; !subscribed {
			subscriptions[id] = lists.Subscription{ID: id, URL: cursor.URL}
		}
	}
	byFeed := map[string]secret.Set{}
	for id, subscription := range subscriptions {
		if secrets := m.db.store.secretsOf(subscription); secrets.Any() {
			byFeed[id] = secrets
		}
	}
	return byFeed, nil
}

// hideAny is for a text that may come from any feed.
func (m *migration) hideAny(text string) string {
	for _, secrets := range m.secrets {
		text = secrets.Hide(text)
	}
	return text
}

// addNews replaces any news at the line's position, as a queued item may have been fetched ahead of its turn.
func (m *migration) addNews(tx *Tx, line *format1.Item, item *Item, outcome Outcome) (position int64, err error) {
	arrived := line.Arrived.UnixMilli()
	decided := sql.NullInt64{Int64: arrived, Valid: outcome != OutcomeWaiting}
	result, err := tx.file.Result(`
		INSERT OR REPLACE INTO news (position, item, kind, outcome, queued, decided)
		VALUES (nullif(?, 0), ?, 'new', ?, ?, ?)`,
		m.numberAt(line.Day, line.End), item.Number, string(outcome), arrived, decided)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// findItem returns the item that meets an SQL condition on its id or key, or nil.
// During a migration, it fetches an item that is still in the old archive.
func (db *DB) findItem(idOrKey, condition string, args ...any) (*Item, error) {
	item, err := first(db.itemsWhere(condition, args...))
	m := db.migration
	if item != nil || err != nil || m == nil || m.importing || m.progress.isDone() {
		return item, err
	}
	lines, err := m.archive.Find(idOrKey)
	if err == nil && len(lines) > 0 {
		err = m.write(context.Background(), func(tx *Tx) error { return m.importHistory(tx, lines) })
	}
	if err != nil {
		return nil, err
	}
	return first(db.itemsWhere(condition, args...))
}
