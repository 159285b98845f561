package state

import (
	"cmp"

	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// Hide takes the secrets out of a text. It is applied to what is read, though a poll hides them before it
// stores them: an earlier release hid fewer, and a token becomes known only when the owner subscribes with it.
func (db *DB) Hide(text string) string {
	if db.HideKnown != nil {
		text = db.HideKnown(text)
	}
	return secret.HideByName(text)
}

func (db *DB) hideIn(item *Item) {
	if shown := db.Hide(item.Link); shown != item.Link {
		item.SignedLink = cmp.Or(item.SignedLink, item.Link)
		item.Link = shown
	}
	item.Title = db.Hide(item.Title)
	item.Enclosure = db.Hide(item.Enclosure)
	item.Comments = db.Hide(item.Comments)
	if item.First != nil {
		item.First.Link = db.Hide(item.First.Link)
	}
}

// SaveAddresses stores an item's extras and its link. A cited item keeps its link, by which pages know it.
func (tx *Tx) SaveAddresses(item *Item) error {
	return tx.exec(`
		UPDATE items SET extras = ?, link = iif(cited, link, ?), link_sum = iif(cited, link_sum, ?) WHERE number = ?`,
		item.column(), item.Link, linkSum(item.Link), item.Number)
}

// RewriteFeed passes all that is stored of a feed's items through change.
func (tx *Tx) RewriteFeed(feedID string, change func(text string) string) error {
	items, err := tx.itemsWhere("feed = ?", feedID)
	if err != nil {
		return err
	}
	for _, item := range items {
		if err := tx.rewriteItem(item, change); err != nil {
			return err
		}
	}
	return tx.exec(`
		UPDATE items SET first_link = original.link FROM items AS original
		WHERE original.id = items.first_id AND original.feed = ?`, feedID)
}

func (tx *Tx) rewriteItem(item *Item, change func(text string) string) error {
	if item.Cited && change(item.Link) != item.Link {
		item.CitedLink = item.Link
	}
	for _, field := range []*string{
		&item.Title, &item.Link, &item.Author, &item.Enclosure, &item.Comments, &item.Transcript, &item.SignedLink,
		&item.SignedEnclosure,
	} {
		*field = change(*field)
	}
	for i, category := range item.Categories {
		item.Categories[i] = change(category)
	}
	if err := tx.ReplaceItem(item); err != nil {
		return err
	}

	html, err := tx.Texts.HTML(item)
	if err != nil {
		return err
	}
	if changed := change(html); changed != html {
		if err := tx.ReplaceHTML(item, Compress(changed)); err != nil {
			return err
		}
	}
	article, err := tx.Texts.Article(item)
	if err != nil {
		return err
	}
	if changed := change(article); changed != article {
		return tx.SaveArticle(item, changed)
	}
	return nil
}
