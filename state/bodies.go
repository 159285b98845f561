package state

import (
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// Compressed is HTML as the database holds it.
type Compressed []byte

// The options of both are valid, so neither constructor can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil,
			zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithWindowSize(1<<18))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// Compress is safe for concurrent use, so that it can be done before the write lock is taken.
func Compress(html string) Compressed {
	return compressor().EncodeAll([]byte(html), make([]byte, 0, len(html)/2))
}

// expand returns no text, and false, if the bytes are damaged. That costs one item its text, and harms no other.
func (c Compressed) expand() (html string, intact bool) {
	expanded, err := decompressor().DecodeAll(c, nil)
	if err != nil {
		return "", false
	}
	return string(expanded), true
}

// htmlAt runs a query that selects one compressed cell. With no row, the HTML is empty.
func (db *DB) htmlAt(query string, item *Item) (string, error) {
	cell, err := value[[]byte](db, query, item.Number)
	if err != nil {
		return "", err
	}
	html, intact := Compressed(cell).expand()
	if !intact {
		db.warnOfDamagedText(item)
	}
	return db.Hide(html), nil
}

func (db *DB) warnOfDamagedText(item *Item) {
	if db.metDamagedText {
		return
	}
	db.metDamagedText = true
	db.store.Warn(fmt.Sprintf("the text of item %s is damaged in %s, and is left out, as is any other such text",
		item.ID, databaseFile))
}

// Convert returns what convert makes of each item's HTML. It calls convert from several goroutines.
func (db Texts) Convert(items []*Item, convert func(html string) string) ([]string, error) {
	const atOnce = 500 // bounds the memory that long texts take
	type result struct {
		text   string
		intact bool
	}
	var converted []string
	for chunk := range slices.Chunk(items, atOnce) {
		cells, err := column[[]byte](db.DB,
			"SELECT html FROM json_each(?) AS given LEFT JOIN bodies ON item = given.value ORDER BY given.key",
			numbersOf(chunk))
		if err != nil {
			return nil, err
		}
		results := parallel.Map(cells, func(cell []byte) result {
			html, intact := Compressed(cell).expand()
			return result{convert(db.Hide(html)), intact}
		})
		for i, r := range results {
			if !r.intact {
				db.warnOfDamagedText(chunk[i])
			}
			converted = append(converted, r.text)
		}
	}
	return converted, nil
}

// HTML returns the text that an item's feed gave.
func (db Texts) HTML(item *Item) (string, error) {
	return db.htmlAt("SELECT html FROM bodies WHERE item = ?", item)
}

// Wording is what an item says, or once said.
type Wording struct{ Title, HTML string }

// Previous returns what an item said before its words last changed. It is empty if they never did.
func (db Texts) Previous(item *Item) (Wording, error) {
	html, err := db.htmlAt("SELECT previous FROM bodies WHERE item = ?", item)
	if err != nil {
		return Wording{}, err
	}
	title, err := value[string](db.DB, "SELECT previous_title FROM bodies WHERE item = ?", item.Number)
	return Wording{Title: title, HTML: html}, err
}

// Article returns the stored main text of the page that an item links to, as HTML, or "".
func (db Texts) Article(item *Item) (string, error) {
	return db.htmlAt("SELECT html FROM articles WHERE item = ?", item)
}

// SaveArticle stores the main text of the page that an item links to.
func (tx *Tx) SaveArticle(item *Item, html string) error {
	return tx.exec("INSERT OR REPLACE INTO articles (item, html) SELECT number, ? FROM items WHERE number = ?",
		[]byte(Compress(html)), item.Number)
}

func (tx *Tx) insertBody(item *Item, body Compressed) error {
	return tx.exec("INSERT INTO bodies (item, html) VALUES (?, coalesce(?, x''))", item.Number, []byte(body))
}

// ReplaceHTML stores an item's new text.
func (tx *Tx) ReplaceHTML(item *Item, body Compressed) error {
	return tx.exec("UPDATE bodies SET html = coalesce(?, x'') WHERE item = ?", []byte(body), item.Number)
}

// KeepAsPrevious is called before an item's words change. If an earlier change has not been
// reported yet, the text from before that one stays, so that one report covers both.
// A stored article is dropped, as it is now out of date.
func (tx *Tx) KeepAsPrevious(item *Item) error {
	err := tx.exec(`
		UPDATE bodies SET previous = html, previous_title = ?2
		WHERE item = ?1 AND NOT EXISTS (SELECT 1 FROM news WHERE item = ?1 AND kind <> 'new' AND outcome = 'waiting')`,
		item.Number, item.Title)
	if err != nil {
		return err
	}
	return tx.DropArticle(item)
}

// DropArticle forgets an item's article and the tries to get it, so that it is fetched anew.
func (tx *Tx) DropArticle(item *Item) error {
	err := tx.exec("DELETE FROM article_tries WHERE item = ?", item.Number)
	if err != nil {
		return err
	}
	return tx.exec("DELETE FROM articles WHERE item = ?", item.Number)
}
