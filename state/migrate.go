package state

import "context"

// migrate brings the files of an older format into the database.
func (db *DB) migrate(context.Context) error { return nil }
