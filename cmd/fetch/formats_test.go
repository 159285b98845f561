package main

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var writeFixture = flag.Bool("write-fixture", false, "rewrite the present format's fixture; never after its release")

const presentFormat = 3

// fixturePath leads into a format's fixture. That keeps its database as SQL, which
// can be read in a review: the tables in schema.sql, the rest in rows.sql.
func fixturePath(format int, name string) string {
	return filepath.Join("testdata", fmt.Sprint("format", format), name)
}

func (w *workspace) fixtureFile(format int, name string) string {
	data, err := os.ReadFile(fixturePath(format, name))
	w.must(err)
	return string(data)
}

// newFixtureWorkspace subscribes to the feed that the fixtures share, and returns it with a proxy that is to serve it.
func newFixtureWorkspace(t *testing.T) (w *workspace, document string, proxy *site) {
	w = newWorkspace(t)
	proxy = newSite(t)
	w.env = append(w.env, "HTTP_PROXY="+proxy.URL, "RSS_INGEST_RETENTION=5000w", "RSS_INGEST_FIRST_SIGHT=5000w")
	w.write(stateFile("feeds.txt"), w.fixtureFile(2, "feeds.txt"))
	return w, w.fixtureFile(2, "feed.xml"), proxy
}

func TestFormat2Opens(t *testing.T) { checkFixture(t, 2) }

func TestFormat3Opens(t *testing.T) {
	if *writeFixture {
		writePresentFixture(t)
	}
	checkFixture(t, 3)
}

// checkFixture reads a workspace as it was written with a format:
// two items printed, one kept, a digest made, and all of them indexed.
func checkFixture(t *testing.T, format int) {
	w, document, proxy := newFixtureWorkspace(t)
	w.write(stateFile("state.json"), w.fixtureFile(format, "state.json"))
	w.sql(w.fixtureFile(format, "schema.sql") + w.fixtureFile(format, "rows.sql"))
	third := "<item><guid>3</guid><title>Third</title></item>"
	proxy.reply("/feed", 200, strings.Replace(document, "<item>", third+"<item>", 1))

	holds(t, w.ok("search", "already"), "7nj86gzd")
	holds(t, w.ok("search", "blog.example/1"), "7nj86gzd Printed")
	holds(t, w.ok("--keep"), "### Kept\n", "> Still queued.", "### Third\n")
	holds(t, w.ok("ack", strings.TrimSpace(w.fixtureFile(format, "batch.txt"))), "acked: 1 item")
	w.prints("Third")
	holds(t, w.ok("show", "7nj86gzd"), "Already read.")
	digest := w.ok("digest", "--timezone", "UTC")
	holds(t, digest, "Third")
	lacks(t, digest, "[Printed]")
}

func writePresentFixture(t *testing.T) {
	w, document, proxy := newFixtureWorkspace(t)
	proxy.reply("/feed", 200, regexp.MustCompile(`<item><title>Kept.*?</item>`).ReplaceAllString(document, ""))
	w.ok()
	proxy.reply("/feed", 200, document)
	batch := w.fetch("--keep").Batch
	w.ok("digest", "--out", "digest.md")
	w.ok("search", "already")
	// The digest is made one of a day that is surely over.
	w.sql(`UPDATE digests SET record = json_set(record, '$.day', '2001-01-01', '$.file', 'digest.md')`)

	schema, err := os.ReadFile("../../state/schema.sql")
	w.must(err)
	for name, content := range map[string]string{
		"schema.sql": string(schema),
		"state.json": w.read(stateFile("state.json")),
		"batch.txt":  batch + "\n",
		"rows.sql":   w.dumpRows(),
	} {
		w.must(os.WriteFile(fixturePath(presentFormat, name), []byte(content), 0o644))
	}
}

// dumpRows returns the statements that fill empty tables with what the database holds.
func (w *workspace) dumpRows() string {
	db, err := sql.Open("sqlite", w.databasePath())
	w.must(err)
	defer db.Close()
	texts := func(query string, args ...any) (found []string) {
		rows, err := db.Query(query, args...)
		w.must(err)
		defer rows.Close()
		for rows.Next() {
			var text string
			w.must(rows.Scan(&text))
			found = append(found, text)
		}
		w.must(rows.Err())
		return found
	}

	var dump strings.Builder
	tables := texts(`SELECT name FROM pragma_table_list
		WHERE type IN ('table', 'shadow') AND name NOT LIKE 'sqlite%' ORDER BY name`)
	for _, table := range tables {
		columns := texts("SELECT name FROM pragma_table_info(?)", table)
		cells := `quote("` + strings.Join(columns, `") || ', ' || quote("`) + `")`
		for _, row := range texts("SELECT " + cells + " FROM " + table) {
			fmt.Fprintf(&dump, "REPLACE INTO %s (%s)\n    VALUES (%s);\n", table, strings.Join(columns, ", "), row)
		}
	}
	return dump.String() + fmt.Sprintf("PRAGMA user_version = %d;\n", presentFormat)
}
