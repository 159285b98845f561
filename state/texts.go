package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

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

// Compress returns HTML as the database holds it.
func Compress(html string) []byte {
	return compressor().EncodeAll([]byte(html), make([]byte, 0, len(html)/2))
}

// Texts reads what items say: the HTML that their feeds gave, and their articles.
type Texts struct {
	db     *DB
	warned sync.Once // of damage
}

// expand returns no text if the bytes are damaged. That costs one item its text, and harms no other.
func (t *Texts) expand(cell []byte, itemID string) string {
	html, err := decompressor().DecodeAll(cell, nil)
	if err == nil {
		return string(html)
	}
	t.warned.Do(func() {
		t.db.store.Warn(fmt.Sprintf("the text of item %s is damaged in %s, and is left out, as is any other such text",
			itemID, databaseFile))
	})
	return ""
}

// read runs a query that selects one compressed cell. With no row, the HTML is empty.
func (t *Texts) read(query string, item *Item) (string, error) {
	cell, err := value[[]byte](t.db, query, item.Number)
	return t.db.Hide(t.expand(cell, item.ID)), err
}

// HTML returns the text that an item's feed gave.
func (t *Texts) HTML(item *Item) (string, error) {
	return t.read("SELECT html FROM bodies WHERE item = ?", item)
}

// Article returns the stored main text of the page that an item links to, as HTML, or "".
func (t *Texts) Article(item *Item) (string, error) {
	return t.read("SELECT html FROM articles WHERE item = ?", item)
}

// Both returns what HTML and Article do.
func (t *Texts) Both(item *Item) (html, article string, err error) {
	html, htmlErr := t.HTML(item)
	article, err = t.Article(item)
	return html, article, cmp.Or(htmlErr, err)
}

// Searched returns the plain text in which a search looks, apart from the title.
func (t *Texts) Searched(item *Item) (string, error) {
	html, article, err := t.Both(item)
	return t.db.Hide(searchedText(html, article)), err
}

func searchedText(html, article string) string {
	return strings.TrimSpace(prose.Text(html) + " " + prose.Text(article))
}

// Convert returns what convert makes of each item's HTML. It calls convert from several goroutines.
func (t *Texts) Convert(items []*Item, convert func(html string) string) ([]string, error) {
	const atOnce = 500 // bounds the memory that long texts take
	var converted []string
	for chunk := range slices.Chunk(items, atOnce) {
		cells, err := mapOf[int64, []byte](t.db, "SELECT item, html FROM bodies WHERE item"+inList, numbersOf(chunk))
		if err != nil {
			return nil, err
		}
		converted = append(converted, parallel.Map(chunk, func(item *Item) string {
			return convert(t.db.Hide(t.expand(cells[item.Number], item.ID)))
		})...)
	}
	return converted, nil
}

// Previous returns what an item said before its words last changed. It is empty if they never did.
func (t *Texts) Previous(item *Item) (novelty.Version, error) {
	html, err := t.read("SELECT previous FROM bodies WHERE item = ?", item)
	if err != nil {
		return novelty.Version{}, err
	}
	title, err := value[string](t.db, "SELECT previous_title FROM bodies WHERE item = ?", item.Number)
	return novelty.Version{Title: t.db.Hide(title), HTML: html}, err
}

// ReplaceHTML stores an item's new text.
func (tx *Tx) ReplaceHTML(item *Item, html string) error {
	return tx.exec("UPDATE bodies SET html = ? WHERE item = ?", Compress(html), item.Number)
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

// SaveArticle stores the main text of the page that an item links to.
func (tx *Tx) SaveArticle(item *Item, html string) error {
	return tx.exec("INSERT OR REPLACE INTO articles (item, html) SELECT number, ? FROM items WHERE number = ?",
		Compress(html), item.Number)
}

// ArticleTries returns how often the article of an item was asked for in vain.
func (t *Texts) ArticleTries(item *Item) (int, error) {
	return value[int](t.db, "SELECT tries FROM article_tries WHERE item = ?", item.Number)
}

// AddArticleTries counts failures to get the article of an item.
func (tx *Tx) AddArticleTries(item *Item, tries int) error {
	return tx.exec(`
		INSERT INTO article_tries (item, tries) SELECT number, ? FROM items WHERE number = ?
		ON CONFLICT (item) DO UPDATE SET tries = tries + excluded.tries`,
		tries, item.Number)
}

// DropArticle forgets an item's article and the tries to get it, so that it is fetched anew.
func (tx *Tx) DropArticle(item *Item) error {
	if err := tx.exec("DELETE FROM article_tries WHERE item = ?", item.Number); err != nil {
		return err
	}
	return tx.exec("DELETE FROM articles WHERE item = ?", item.Number)
}
