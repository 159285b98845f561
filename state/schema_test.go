package state

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// describeSchema has a line for each column, index, trigger and virtual table.
func describeSchema(t *testing.T, store *Store) (lines []string) {
	t.Helper()
	err := store.Use(t.Context(), func(db *DB) (err error) {
		lines, err = column[string](db, `
			SELECT format('%s.%s %s %d %s %d', t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk)
			FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'
			UNION SELECT sql FROM sqlite_schema WHERE sql NOT LIKE 'CREATE TABLE%'`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// A change to a released schema needs a new version, and the SQL that leads to it.
func TestADatabaseOfAnyFormatOpensWithTheSchemaOfANewOne(t *testing.T) {
	for version := 2; version <= schema.Version; version++ {
		t.Run(fmt.Sprint("format", version), func(t *testing.T) { compareWithFresh(t, version) })
	}
}

func compareWithFresh(t *testing.T, version int) {
	released, err := os.ReadFile(fmt.Sprintf("../cmd/fetch/testdata/format%d/schema.sql", version))
	if err != nil {
		t.Fatal(err)
	}
	old := &Store{Folder: lists.Folder{Dir: t.TempDir()}}
	file := sqlitefile.New(old.Path(databaseFile), sqlitefile.Schema{Version: version, Tables: string(released)})
	if err := file.Create(); err != nil {
		t.Fatal(err)
	}
	file.Close()

	upgraded := describeSchema(t, old)
	fresh := describeSchema(t, &Store{Folder: lists.Folder{Dir: t.TempDir()}})
	for _, line := range fresh {
		if !slices.Contains(upgraded, line) {
			t.Errorf("the upgrade does not make: %s", line)
		}
	}
	for _, line := range upgraded {
		if !slices.Contains(fresh, line) {
			t.Errorf("schema.sql does not make: %s", line)
		}
	}
}
