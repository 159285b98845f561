package state

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

const (
	// rescueTime keeps a rescue within the time for which other runs wait.
	// The oldest items of a huge archive may be left.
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

// rescueDatabase sets a damaged database aside, and puts in its place one that has what could still be read.
func (s *Store) rescueDatabase(ctx context.Context, damaged *sqlitefile.DB, withRecords bool) error {
	unlock, err := s.lock(ctx, writeLock, files.LockPatience)
	if err != nil {
		return err
	}
	defer unlock()

	allowed := rescueTime
	if deadline, limited := ctx.Deadline(); limited {
		allowed = min(rescueTime, max(time.Until(deadline)/2, time.Second))
	}
	var saved rescued
	name, err := damaged.SetAside(func(fresh *sqlitefile.DB) (err error) {
		r := rescue{db: s.newDB(fresh), end: time.Now().Add(allowed), withRecords: withRecords}
		r.copyAll()
		saved, err = r.finish()
		return errors.Join(err, (&Tx{r.db}).noteLoss())
	})
	if name != "" {
		s.Warn(fmt.Sprintf("%s is damaged and was moved to %s; %s could be rescued, %d of them queued, %s",
			databaseFile, name, prose.Count(saved.items, "item"), saved.waiting, backfillAdvice))
	}
	return err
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
	_ = r.db.exec(
		"INSERT INTO main.sqlite_sequence SELECT * FROM damaged.sqlite_sequence WHERE name IN ('items', 'news')")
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
	last, lastErr := value[int64](r.db, "SELECT max(rowid) FROM damaged."+leading)
	earliest, earliestErr := value[int64](r.db, "SELECT min(rowid) FROM damaged."+leading)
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
	// A damaged file of an earlier format lacks some columns.
	columns, err := value[string](r.db, `
		SELECT group_concat('"' || name || '"') FROM pragma_table_info(?1, 'main')
		WHERE name <> 'indexed' AND name IN (SELECT name FROM pragma_table_info(?1, 'damaged'))`, table)
	if err != nil {
		return err
	}
	const statement = "INSERT OR IGNORE INTO main.%[1]s (%[2]s) SELECT %[2]s FROM damaged.%[1]s WHERE %[3]s"
	return r.db.exec(fmt.Sprintf(statement, table, columns, condition), args...)
}

// finish makes the tables agree where rows were lost.
func (r rescue) finish() (saved rescued, err error) {
	// This fails if the file could not be attached.
	_ = r.db.file.Script("DETACH damaged")
	err = r.db.file.Script(`
		UPDATE items SET link_sum = link_sum(link) WHERE link_sum = 0;
		DELETE FROM news WHERE item NOT IN (SELECT number FROM items);
		DELETE FROM bodies WHERE item NOT IN (SELECT number FROM items);
		DELETE FROM articles WHERE item NOT IN (SELECT number FROM items);
		INSERT OR IGNORE INTO bodies (item, html) SELECT number, x'' FROM items;
		-- An item whose news is lost may have waited, if an older one still does. A repeat is better than a loss.
		INSERT INTO news (item, kind, outcome, queued)
		SELECT number, 'new', 'waiting', arrived FROM items
		WHERE status = 'new' AND number NOT IN (SELECT item FROM news)
		AND arrived >= (SELECT min(queued) FROM news WHERE outcome = 'waiting')`)
	if err != nil {
		return saved, err
	}
	saved.items, err = value[int](r.db, "SELECT count(*) FROM items")
	if err != nil {
		return saved, err
	}
	saved.waiting, err = r.db.Queue.Count()
	return saved, err
}
