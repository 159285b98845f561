package state

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Index searches the items by their words.
//
// Indexing an item costs several times as much as storing it, so a poll leaves it for later.
// The index catches up a slice at a time, the latest items first.
type Index struct {
	db        *DB
	hasSpare  bool
	indexedAt time.Time // when this run last indexed a slice
}

// Slices bound both memory and the time for which a lock is held.
const (
	SliceItems = 2000
	sliceBytes = 1 << 20 // compressed
)

const (
	// indexPatience is how long indexing waits for a lock. It can always be done later.
	indexPatience = 250 * time.Millisecond
	// indexPause, between two slices, lets a run that waits for the write lock take it.
	indexPause = 8 * time.Millisecond
	// maxIndexLag is a number of items that a search can index well within its deadline.
	maxIndexLag = 50_000
)

// The tables that a search reads. The spare one is in memory, for the items that the run could not add to the other.
const (
	indexTable = "search"
	spareTable = "spare_search"
)

func (x *Index) tables() []string {
	if x.hasSpare {
		return []string{indexTable, spareTable}
	}
	return []string{indexTable}
}

// CatchUp makes the items that a search looks among searchable, for as long as ctx lasts. It returns
// how many it did not reach. It works also where the database cannot be written, but then only for this run.
func (x *Index) CatchUp(ctx context.Context, among Among) (unreached int, err error) {
	numbers, err := x.unindexed(among, -1)
	for err == nil && len(numbers) > 0 {
		numbers, err = x.makeSearchable(ctx, numbers)
		if ctx.Err() != nil {
			break
		}
	}
	return len(numbers), err
}

// makeSearchable indexes the first slice of the numbered items, in one table or the other, and returns the rest.
func (x *Index) makeSearchable(ctx context.Context, numbers []int64) (rest []int64, err error) {
	if !x.hasSpare {
		rest, err := x.saveSlice(ctx, numbers)
		if err == nil || isDamage(err) {
			return rest, err
		}
		if err := x.createSpare(); err != nil {
			return nil, err
		}
	}
	stored, rest, err := x.readSlice(numbers)
	if err != nil {
		return nil, err
	}
	return rest, x.db.Together(func() error { return x.insert(spareTable, stored) })
}

func (x *Index) createSpare() error {
	definition, err := value[string](x.db,
		"SELECT substr(sql, instr(sql, ' USING ')) FROM sqlite_schema WHERE name = ?", indexTable)
	if err != nil {
		return err
	}
	x.hasSpare = true
	return x.db.file.Script("CREATE VIRTUAL TABLE temp." + spareTable + definition)
}

// AddSome indexes a slice of at most limit items.
//
// No search depends on it. So it just stops when it cannot write, as when another
// run holds the lock or the disk is full or read-only. Its only error is damage.
func (x *Index) AddSome(ctx context.Context, limit int) error {
	numbers, err := x.unindexed(Among{}, limit)
	if len(numbers) == 0 {
		return err
	}
	if _, err := x.saveSlice(ctx, numbers); isDamage(err) {
		return err
	}
	return nil
}

// AddIfBehind indexes a slice if more items are left than a search can do itself.
func (x *Index) AddIfBehind(ctx context.Context) error {
	isBehind, err := value[bool](x.db, "SELECT true FROM items WHERE indexed = 0 LIMIT 1 OFFSET ?", maxIndexLag)
	if !isBehind || ctx.Err() != nil {
		return err
	}
	return x.AddSome(ctx, SliceItems)
}

// unindexed returns the numbers of up to limit items that the index lacks, the latest first.
func (x *Index) unindexed(among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	return column[int64](x.db, `
		SELECT number FROM items INDEXED BY items_unindexed WHERE indexed = 0 AND `+condition+`
		ORDER BY number DESC LIMIT ?`, append(args, limit)...)
}

// saveSlice adds the first slice of the numbered items to the index, and returns the rest.
func (x *Index) saveSlice(ctx context.Context, numbers []int64) (rest []int64, err error) {
	time.Sleep(time.Until(x.indexedAt.Add(indexPause)))
	unlock, err := x.db.store.lock(ctx, writeLock, indexPatience)
	if err != nil {
		return nil, err
	}
	defer unlock()

	// SQLite has locks of its own, which a long reader or another program may hold.
	defer func() { _ = x.setPatience(sqlitefile.Patience) }()
	if err := x.setPatience(indexPatience); err != nil {
		return nil, err
	}
	err = x.db.file.Transact(func() error {
		var stored []storedItem
		stored, rest, err = x.readSlice(numbers)
		if err != nil {
			return err
		}
		// Another run may have indexed some since they were listed.
		stored = slices.DeleteFunc(stored, func(item storedItem) bool { return item.Indexed })
		if err := x.insert(indexTable, stored); err != nil {
			return err
		}
		return x.db.exec("UPDATE items SET indexed = 1 WHERE number"+inList, numbers[:len(numbers)-len(rest)])
	})
	x.indexedAt = time.Now()
	return rest, err
}

func (x *Index) setPatience(patience time.Duration) error {
	return x.db.file.Script(fmt.Sprint("PRAGMA busy_timeout = ", patience.Milliseconds()))
}

// storedItem is all that an item is found by.
type storedItem struct {
	Number                      int64
	Indexed                     bool
	ID, Title, FeedName, Extras string
	Body, Article               []byte // compressed
}

// readSlice reads the first of the numbered items, and returns the numbers that it
// left for the next slice. It passes over an item that has been deleted.
func (x *Index) readSlice(numbers []int64) (stored []storedItem, rest []int64, err error) {
	size := 0
	for len(numbers) > 0 && size < sliceBytes && len(stored) < SliceItems {
		found, err := rows[storedItem](x.db, `
			SELECT number, indexed, id, title, feed_name, extras, bodies.html, articles.html
			FROM items LEFT JOIN bodies ON bodies.item = number LEFT JOIN articles ON articles.item = number
			WHERE number = ?`, numbers[0])
		if err != nil {
			return nil, nil, err
		}
		for _, item := range found {
			size += len(item.Body) + len(item.Article)
		}
		stored = append(stored, found...)
		numbers = numbers[1:]
	}
	return stored, numbers, nil
}

// insert is given the latest item first.
func (x *Index) insert(table string, stored []storedItem) error {
	entries := parallel.Map(stored, func(item storedItem) text.IndexEntry {
		body := searchedText(x.db.Texts.expand(item.Body, item.ID), x.db.Texts.expand(item.Article, item.ID))
		extras := decodeExtras(item.Extras)
		about := item.FeedName + " " + extras.Author + " " + strings.Join(extras.Categories, " ")
		return text.NewIndexEntry(item.Title, body, about)
	})
	// FTS5 is far faster in the order of the numbers than in any other.
	for i, entry := range slices.Backward(entries) {
		err := x.db.exec("INSERT INTO "+table+" (rowid, body, title, about, language) VALUES (?, ?, ?, ?, ?)",
			stored[i].Number, entry.Body, entry.Title, entry.About, entry.Language)
		if err != nil {
			return err
		}
	}
	return nil
}
