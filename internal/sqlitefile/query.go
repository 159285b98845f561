package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
)

// Transact runs work in a transaction, which is durable when Transact returns nil, and otherwise has changed nothing.
func (db *DB) Transact(work func() error) error {
	if err := db.Create(); err != nil {
		return err
	}
	if err := db.Exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = db.Exec("COMMIT")
	}
	if err != nil {
		// After some errors SQLite has rolled back already.
		_ = db.Exec("ROLLBACK")
	}
	return err
}

// Together runs many reads as one, which spares each of them locking the file. Writers
// wait meanwhile. It may also write to temporary tables, even where the file is read-only.
func (db *DB) Together(work func() error) error {
	if err := db.Exec("SAVEPOINT together"); err != nil {
		return err
	}
	return errors.Join(work(), db.Exec("RELEASE together"))
}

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

// Script runs any number of statements that take no arguments.
func (db *DB) Script(statements string) error {
	_, err := db.conn.ExecContext(context.Background(), statements)
	return db.explain(err)
}

// Exec runs one statement.
func (db *DB) Exec(query string, args ...any) error {
	_, err := db.Result(query, args...)
	return err
}

// Result runs one statement, and tells what it changed.
func (db *DB) Result(query string, args ...any) (sql.Result, error) {
	statement, err := db.prepared(query)
	if err != nil {
		return nil, err
	}
	result, err := statement.Exec(toCells(args)...)
	return result, db.explain(err)
}

// Collect runs a query and returns what scan makes of each row.
func Collect[Row any](db *DB, scan func(*sql.Rows) (Row, error), query string, args ...any) ([]Row, error) {
	statement, err := db.prepared(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(toCells(args)...)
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

// Rows runs a query whose columns are the fields of the struct Row, in their order.
func Rows[Row any](db *DB, query string, args ...any) ([]Row, error) {
	scan := func(rows *sql.Rows) (row Row, err error) {
		err = Scan(rows, fieldsOf(reflect.ValueOf(&row).Elem())...)
		return row, err
	}
	return Collect(db, scan, query, args...)
}

// Column runs a query that selects one column.
func Column[Cell any](db *DB, query string, args ...any) ([]Cell, error) {
	scan := func(rows *sql.Rows) (cell Cell, err error) {
		err = Scan(rows, &cell)
		return cell, err
	}
	return Collect(db, scan, query, args...)
}

// Value runs a query that selects one cell. With no row, it returns the zero value.
func Value[Cell any](db *DB, query string, args ...any) (Cell, error) {
	return First(Column[Cell](db, query, args...))
}

// First returns the first row of a query's result, or the zero value.
func First[Row any](rows []Row, err error) (Row, error) {
	if len(rows) == 0 {
		var none Row
		return none, err
	}
	return rows[0], err
}
