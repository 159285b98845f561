package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

const (
	// rescueFile is the new database while it is being filled.
	rescueFile = databaseFile + ".rescue"
	// rescueTime keeps a rescue within the time for which other runs wait. The oldest items of a huge archive may be left.
	rescueTime = 10 * time.Second
	// rescueChunk is how many rows are copied at a time, until that fails.
	rescueChunk = 1000
)

// rescue copies what can be read of a damaged database into a new one. The search index is left to be built again.
//
// Its statements go on past errors, since any of them may meet the damage. Each
// stands alone, because SQLite refuses to write in a transaction that has met it.
type rescue struct {
	db  *DB
	end time.Time
	// withRecords is false to leave out the tables that hold JSON.
	withRecords bool
}

// rescued counts what the new database has.
type rescued struct{ items, waiting int }

// rescueDatabase makes rescueFile from the store's database.
func (s *Store) rescueDatabase(ctx context.Context, withRecords bool) (rescued, error) {
	err := os.Remove(s.Path(rescueFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return rescued{}, err
	}
	r := rescue{db: &DB{store: s}, end: time.Now().Add(rescueTime), withRecords: withRecords}
	if deadline, limited := ctx.Deadline(); limited {
		r.end = time.Now().Add(min(rescueTime, max(time.Until(deadline)/2, time.Second)))
	}
	defer r.db.disconnect()
	if err := r.db.createFile(s.Path(rescueFile)); err != nil {
		return rescued{}, err
	}

	// The file counts only once it is whole. writable_schema lets SQLite read a database that was cut short.
	err = r.db.script("PRAGMA journal_mode = memory; PRAGMA synchronous = off; PRAGMA writable_schema = on")
	if err != nil {
		return rescued{}, err
	}
	if r.db.exec("ATTACH ? AS damaged", sqlitefile.URI(s.Path(databaseFile), "mode=ro")) == nil {
		r.copyAll()
		_ = r.db.script("DETACH damaged")
	}
	return r.finish()
}

func (r rescue) copyAll() {
	tables := []string{"notices"}
	if r.withRecords {
		tables = append(tables, "meta", "batches", "digests")
	}
	for _, table := range tables {
		_ = r.copyRows(table, "true")
	}
	r.copyFeeds()

	// Batches and digests name positions, which must not be given out again.
	_ = r.db.exec("INSERT INTO main.sqlite_sequence SELECT * FROM damaged.sqlite_sequence WHERE name IN ('items', 'news')")
	r.copyNewestFirst("news", "news")
	r.copyNewestFirst("items", "bodies", "articles", "items")
}

// copyFeeds copies a feed's record only with all of its marks. Without a record, dates decide what is new.
func (r rescue) copyFeeds() {
	feedIDs, _ := column[string](r.db, "SELECT id FROM damaged.feeds")
	for _, feedID := range feedIDs {
		if r.copyRows("seen", "feed = ?", feedID) == nil {
			_ = r.copyRows("feeds", "id = ?", feedID)
		}
	}
}

// copyNewestFirst copies tables whose rows are numbered as those of the leading one are, for as long as there is time.
func (r rescue) copyNewestFirst(leading string, tables ...string) {
	last, lastErr := value[int64](r.db, "SELECT coalesce(max(rowid), 0) FROM damaged."+leading)
	earliest, earliestErr := value[int64](r.db, "SELECT coalesce(min(rowid), 0) FROM damaged."+leading)
	if lastErr != nil && earliestErr != nil {
		return
	}
	if lastErr != nil {
		last, _ = value[int64](r.db, "SELECT seq FROM main.sqlite_sequence WHERE name = ?", leading)
	}
	for ; last >= earliest && time.Now().Before(r.end); last -= rescueChunk {
		for _, table := range tables {
			r.copyBetween(table, last-rescueChunk+1, last)
		}
	}
}

// copyBetween halves a range that meets damage, until only the damaged rows are left out.
func (r rescue) copyBetween(table string, from, to int64) {
	err := r.copyRows(table, "rowid BETWEEN ? AND ?", from, to)
	if isDamage(err) && from < to {
		middle := from + (to-from)/2
		r.copyBetween(table, from, middle)
		r.copyBetween(table, middle+1, to)
	}
}

func (r rescue) copyRows(table, condition string, args ...any) error {
	columns, err := value[string](r.db,
		`SELECT group_concat('"' || name || '"') FROM pragma_table_info(?, 'main') WHERE name <> 'indexed'`, table)
	if err != nil {
		return err
	}
	const statement = "INSERT OR IGNORE INTO main.%[1]s (%[2]s) SELECT %[2]s FROM damaged.%[1]s WHERE %[3]s"
	return r.db.exec(fmt.Sprintf(statement, table, columns, condition), args...)
}

// finish makes the tables agree where rows were lost, and flushes the file.
func (r rescue) finish() (saved rescued, err error) {
	err = r.db.script(`
		PRAGMA synchronous = full;
		BEGIN;
		DELETE FROM news WHERE item NOT IN (SELECT number FROM items);
		DELETE FROM bodies WHERE item NOT IN (SELECT number FROM items);
		DELETE FROM articles WHERE item NOT IN (SELECT number FROM items);
		INSERT OR IGNORE INTO bodies (item, html) SELECT number, x'' FROM items;
		DELETE FROM meta WHERE name = 'picks';
		-- An item whose news is lost may have waited, if an older one still does. A repeat is better than a loss.
		INSERT INTO news (item, kind, outcome, queued)
		SELECT number, 'new', 'waiting', arrived FROM items
		WHERE status = 'new' AND number NOT IN (SELECT item FROM news)
		AND arrived >= (SELECT min(queued) FROM news WHERE outcome = 'waiting');
		PRAGMA user_version = ` + fmt.Sprint(Version) + `;
		COMMIT`)
	if err != nil {
		return saved, err
	}
	saved.items, err = value[int](r.db, "SELECT count(*) FROM items")
	if err != nil {
		return saved, err
	}
	saved.waiting, err = r.db.CountWaiting()
	return saved, err
}
