package state

import "github.com/rss-ingest/rss-ingest/internal/sqlitefile"

// These shorten the calls that every query makes.

const inList = sqlitefile.InList

func (db *DB) exec(query string, args ...any) error { return db.file.Exec(query, args...) }

func rows[Row any](db *DB, query string, args ...any) ([]Row, error) {
	return sqlitefile.Rows[Row](db.file, query, args...)
}

func column[Cell any](db *DB, query string, args ...any) ([]Cell, error) {
	return sqlitefile.Column[Cell](db.file, query, args...)
}

func value[Cell any](db *DB, query string, args ...any) (Cell, error) {
	return sqlitefile.Value[Cell](db.file, query, args...)
}

type pair[Key, Value any] struct {
	Key   Key
	Value Value
}

// mapOf runs a query that selects a key and a value. Of two rows with one key, the later counts.
func mapOf[Key comparable, Value any](db *DB, query string, args ...any) (map[Key]Value, error) {
	pairs, err := rows[pair[Key, Value]](db, query, args...)
	found := make(map[Key]Value, len(pairs))
	for _, pair := range pairs {
		found[pair.Key] = pair.Value
	}
	return found, err
}
