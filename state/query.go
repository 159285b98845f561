package state

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// These shorten the calls that every query makes.

func (db *DB) exec(query string, args ...any) error { return db.file.Exec(query, args...) }

func collect[Row any](db *DB, scan func(*sql.Rows) (Row, error), query string, args ...any) ([]Row, error) {
	return sqlitefile.Collect(db.file, scan, query, args...)
}

func column[Cell any](db *DB, query string, args ...any) ([]Cell, error) {
	return sqlitefile.Column[Cell](db.file, query, args...)
}

func value[Cell any](db *DB, query string, args ...any) (Cell, error) {
	return sqlitefile.Value[Cell](db.file, query, args...)
}

// mapOf runs a query that selects a key and a value. Of two rows with one key, the later counts.
func mapOf[Key comparable, Value any](db *DB, query string, args ...any) (map[Key]Value, error) {
	found := map[Key]Value{}
	scan := func(rows *sql.Rows) (key Key, err error) {
		var value Value
		err = rows.Scan(&key, &value)
		found[key] = value
		return key, err
	}
	_, err := collect(db, scan, query, args...)
	return found, err
}

func first[Row any](rows []Row, err error) (Row, error) { return sqlitefile.First(rows, err) }

// asJSON encodes one of our own types, none of which can fail to encode.
// A list is given to a query this way, and read there with json_each.
func asJSON(content any) string {
	data, _ := json.Marshal(content)
	return string(data)
}

// fromJSON decodes a column that asJSON wrote. The empty text leaves content as it is.
func fromJSON(text string, content any) error {
	if text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), content); err != nil {
		return fmt.Errorf("%w: %w", sqlitefile.ErrDamaged, err)
	}
	return nil
}

// millis is a time as the database holds it. The zero time is NULL.
func millis(moment time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: moment.UnixMilli(), Valid: !moment.IsZero()}
}

func fromMillis(cell sql.NullInt64) time.Time {
	if !cell.Valid {
		return time.Time{}
	}
	return time.UnixMilli(cell.Int64).UTC()
}

// meta reads a single value into content, which stays as it is if the value was never set.
func (db *DB) meta(name string, content any) error {
	text, err := value[string](db, "SELECT value FROM meta WHERE name = ?", name)
	if err != nil {
		return err
	}
	return fromJSON(text, content)
}

func (tx *Tx) setMeta(name string, content any) error {
	return tx.exec("INSERT OR REPLACE INTO meta (name, value) VALUES (?, ?)", name, asJSON(content))
}
