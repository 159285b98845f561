package state

import (
	"database/sql"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// Items are read in slices, which bound both memory and the time for which a lock is held.
const (
	maxSliceItems = 2000
	maxSliceBytes = 1 << 20 // compressed
)

// storedItem is all that search reads of an item.
type storedItem struct {
	number        int64
	title         string
	body, article Compressed
}

// plainItem is a storedItem as a reader sees it. Its body goes on with the article, if one is stored.
type plainItem struct {
	number      int64
	title, body string
}

// readSlice reads the first of the numbered items, and returns the numbers that it
// left for the next slice. It passes over an item that has been deleted.
func (db *DB) readSlice(numbers []int64) (stored []storedItem, rest []int64, err error) {
	size := 0
	for len(numbers) > 0 && size < maxSliceBytes && len(stored) < maxSliceItems {
		found, err := collect(db, scanStoredItem, `
			SELECT number, title, bodies.html, articles.html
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
	err := rows.Scan(&item.number, &item.title, (*[]byte)(&item.body), (*[]byte)(&item.article))
	return item, err
}

func (item storedItem) plain() plainItem {
	body, _ := item.body.expand()
	article, _ := item.article.expand()
	plain := plainItem{number: item.number, title: item.title, body: prose.Text(body)}
	if article != "" {
		plain.body += " " + prose.Text(article)
	}
	return plain
}

// convertAll returns what convert makes of each item's plain text. It calls convert from several goroutines.
func convertAll[Result any](stored []storedItem, convert func(plainItem) Result) []Result {
	return parallel.Map(stored, func(item storedItem) Result { return convert(item.plain()) })
}

// SearchedText returns the plain text in which a search looks, apart from the title.
func (db *DB) SearchedText(item *Item) (string, error) {
	stored, _, err := db.readSlice([]int64{item.Number})
	if err != nil || len(stored) == 0 {
		return "", err
	}
	return stored[0].plain().body, nil
}
