package state

import (
	"errors"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// AddItem archives an item, unless one with its key is there. It returns the
// archived item, with its number and id, and whether it is the one given.
//
// The id is the shortest free beginning of the key, and no shorter than the one that the item comes with.
// The number is the next one, unless the item comes with one.
func (tx *Tx) AddItem(item Item, html string) (archived *Item, added bool, err error) {
	for length := max(ids.Short, len(item.ID)); length <= len(item.Key); length++ {
		item.ID = item.Key[:length]
		added, err := tx.insertItem(&item)
		if err != nil {
			return nil, false, err
		}
		if added {
			return &item, true, tx.exec("INSERT INTO bodies (item, html) VALUES (?, ?)", item.Number, Compress(html))
		}
		holder, err := tx.Items.ByKey(item.Key)
		if err != nil {
			return nil, false, err
		}
		if holder != nil {
			return holder, false, nil
		}
	}
	return nil, false, fmt.Errorf("%w: no id is free for the key %q", sqlitefile.ErrDamaged, item.Key)
}

// insertItem sets the item's number, or reports false when its id is taken.
func (tx *Tx) insertItem(item *Item) (bool, error) {
	result, err := tx.file.Result(`
		INSERT INTO items (`+changingColumns+`, number, id, key, feed, feed_name)
		VALUES (`+changingValues+`, nullif(?, 0), ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING`,
		append(item.changingCells(), item.Number, item.ID, item.Key, item.Feed, item.FeedName)...)
	if err != nil {
		return false, err
	}
	if inserted, err := result.RowsAffected(); inserted == 0 {
		return false, err
	}
	item.Number, err = result.LastInsertId()
	return true, err
}

// These are the fields of an item that its feed can change, with its status and arrival.
const (
	changingColumns = "status, arrived, dated, undated, title, link, link_sum, text_sum, extras"
	changingValues  = "?, ?, ?, ?, ?, ?, ?, ?, nullif(?, '{}')"
)

func (item *Item) changingCells() []any {
	return []any{
		item.Status, item.Arrived.UnixMilli(), item.When().UnixMilli(), item.Published.IsZero(), item.Title, item.Link,
		linkSum(item.Link), item.TextSum, item.Extras,
	}
}

// ReplaceItem saves every field of an archived item that its feed can change, with its status and arrival.
func (tx *Tx) ReplaceItem(item *Item) error {
	return tx.exec("UPDATE items SET ("+changingColumns+") = ("+changingValues+") WHERE number = ?",
		append(item.changingCells(), item.Number)...)
}

// SetFirstCopy saves item.First, unless that is nil.
func (tx *Tx) SetFirstCopy(item *Item) error {
	if item.First == nil {
		return nil
	}
	return tx.exec("UPDATE items SET first_id = ?, first_feed = ?, first_link = ? WHERE number = ?",
		item.First.ID, item.First.Feed, item.First.Link, item.Number)
}

// SetCited exempts the items with these ids from retention, or ends that.
func (tx *Tx) SetCited(ids []string, cited bool) error {
	return tx.exec("UPDATE items SET cited = ? WHERE id"+inList, cited, ids)
}

// KeepCited exempts items from retention.
func (tx *Tx) KeepCited(items []*Item) error {
	return tx.exec("UPDATE items SET cited = 1 WHERE number"+inList, numbersOf(items))
}

// RewriteFeed passes all that is stored of a feed's items through change.
func (tx *Tx) RewriteFeed(feedID string, change func(text string) string) error {
	items, err := tx.Items.where("feed = ?", feedID)
	if err != nil {
		return err
	}
	for _, item := range items {
		if err := tx.rewriteFields(item, change); err != nil {
			return err
		}
		if err := tx.rewriteTexts(item, change); err != nil {
			return err
		}
	}
	return tx.exec(`
		UPDATE items SET first_link = original.link FROM items AS original
		WHERE original.id = items.first_id AND original.feed = ?`, feedID)
}

func (tx *Tx) rewriteFields(item *Item, change func(text string) string) error {
	if item.Cited && change(item.Link) != item.Link {
		item.CitedLink = item.Link
	}
	for _, field := range []*string{
		&item.Title, &item.Link, &item.Transcript, &item.SignedLink, &item.SignedEnclosure,
	} {
		*field = change(*field)
	}
	item.RewriteShown(change)
	return tx.ReplaceItem(item)
}

func (tx *Tx) rewriteTexts(item *Item, change func(text string) string) error {
	html, article, err := tx.Texts.Both(item)
	if err != nil {
		return err
	}
	if changed := change(html); changed != html {
		err = tx.ReplaceHTML(item, changed)
	}
	if changed := change(article); changed != article {
		err = errors.Join(err, tx.SaveArticle(item, changed))
	}
	return err
}
