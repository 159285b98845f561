package state

import (
	"database/sql"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Items are indexed in slices, which bound both memory and the time for which a lock is held.
const (
	SliceItems = 2000
	sliceBytes = 1 << 20 // compressed
)

// storedItem is all that search reads of an item.
type storedItem struct {
	number          int64
	indexed         bool
	title, feedName string
	extras          sql.NullString
	body, article   Compressed
}

// readSlice reads the first of the numbered items, and returns the numbers that it
// left for the next slice. It passes over an item that has been deleted.
func (db *DB) readSlice(numbers []int64) (stored []storedItem, rest []int64, err error) {
	size := 0
	for len(numbers) > 0 && size < sliceBytes && len(stored) < SliceItems {
		found, err := collect(db, scanStoredItem, `
			SELECT number, indexed, title, feed_name, extras, bodies.html, articles.html
			FROM items LEFT JOIN bodies ON bodies.item = number LEFT JOIN articles ON articles.item = number
			WHERE number = ?`, numbers[0])
		if err != nil {
			return nil, nil, err
		}
		for _, item := range found {
			size += len(item.body) + len(item.article)
		}
		stored = append(stored, found...)
		numbers = numbers[1:]
	}
	return stored, numbers, nil
}

func scanStoredItem(rows *sql.Rows) (storedItem, error) {
	var item storedItem
	err := rows.Scan(&item.number, &item.indexed, &item.title, &item.feedName, &item.extras,
		(*[]byte)(&item.body), (*[]byte)(&item.article))
	return item, err
}

// plainText is the item's text as a reader sees it. It goes on with the article, if one is stored.
func (item storedItem) plainText() string {
	body, _ := item.body.expand()
	article, _ := item.article.expand()
	if article == "" {
		return prose.Text(body)
	}
	return prose.Text(body) + " " + prose.Text(article)
}

// about is what else the item can be found by.
func (item storedItem) about() string {
	var extras Extras
	// An item whose extras are damaged does without them.
	_ = fromJSON(item.extras.String, &extras)
	return item.feedName + " " + extras.Author + " " + strings.Join(extras.Categories, " ")
}

// Searched returns the plain text in which a search looks, apart from the title.
func (db Texts) Searched(item *Item) (string, error) {
	stored, _, err := db.readSlice([]int64{item.Number})
	if len(stored) == 0 {
		return "", err
	}
	return db.Hide(stored[0].plainText()), nil
}
