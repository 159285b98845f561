package state

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// prepared returns a statement that lasts as long as the connection.
// Values must go in arguments, or the statements would pile up.
func (db *DB) prepared(query string) (*sql.Stmt, error) {
	if statement, found := db.statements[query]; found {
		return statement, nil
	}
	statement, err := db.conn.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, db.explain(err)
	}
	db.statements[query] = statement
	return statement, nil
}

// script runs any number of statements that take no arguments.
func (db *DB) script(statements string) error {
	_, err := db.conn.ExecContext(context.Background(), statements)
	return db.explain(err)
}

func (db *DB) exec(query string, args ...any) error {
	_, err := db.result(query, args...)
	return err
}

func (db *DB) result(query string, args ...any) (sql.Result, error) {
	statement, err := db.prepared(query)
	if err != nil {
		return nil, err
	}
	result, err := statement.Exec(args...)
	return result, db.explain(err)
}

// collect runs a query and returns what scan makes of each row.
func collect[Row any](db *DB, scan func(*sql.Rows) (Row, error), query string, args ...any) ([]Row, error) {
	statement, err := db.prepared(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, db.explain(err)
	}
	defer func() { _ = rows.Close() }()

	var found []Row
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, db.explain(err)
		}
		found = append(found, row)
	}
	return found, db.explain(rows.Err())
}

// column runs a query that selects one column.
func column[Value any](db *DB, query string, args ...any) ([]Value, error) {
	scan := func(rows *sql.Rows) (Value, error) {
		var cell Value
		err := rows.Scan(&cell)
		return cell, err
	}
	return collect(db, scan, query, args...)
}

// value runs a query that selects one cell. With no row, it returns the zero value.
func value[Value any](db *DB, query string, args ...any) (Value, error) {
	return first(column[Value](db, query, args...))
}

// first returns the first row of a query's result, or the zero value.
func first[Row any](rows []Row, err error) (Row, error) {
	if len(rows) == 0 {
		var none Row
		return none, err
	}
	return rows[0], err
}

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
		return fmt.Errorf("%w: %w", errDamaged, err)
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
