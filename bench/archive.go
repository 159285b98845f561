//go:build linux

package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // to backdate the archive
)

const (
	commandLimit = 30 * time.Millisecond
	archiveDays  = 90 // the default retention
)

// archiveRows times the commands that never touch the network, on a well-used workspace.
func (b *bench) archiveRows(ctx context.Context) ([]row, error) {
	urls, stop, err := b.site.serve(0)
	if err != nil {
		return nil, err
	}
	defer stop()
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	w := workspace{dir, b.Script}
	oldest, archived, err := w.fill(ctx, b.site, urls)
	if err != nil {
		return nil, err
	}
	samples := make([][]sample, len(commandNames))
	for range b.Runs {
		b.site.publish()
		round, err := w.commandRound(ctx, oldest, urls[len(urls)-1])
		if err != nil {
			return nil, err
		}
		for i, s := range round {
			samples[i] = append(samples[i], s)
		}
	}
	var rows []row
	for i, name := range commandNames {
		s := summarize(samples[i])
		rows = append(rows, row{
			run: fmt.Sprintf("%s, %d items archived", name, archived), ours: s.String(),
			target: "under " + showTime(commandLimit), measured: showTime(s.elapsed), met: s.elapsed < commandLimit,
		})
	}
	return rows, nil
}

type workspace struct{ dir, script string }

// run times one command and checks that its output holds want.
func (w workspace) run(ctx context.Context, want string, args ...string) (sample, string, error) {
	s, output, err := timed(ctx, w.dir, append([]string{w.script}, args...)...)
	if err == nil && !strings.Contains(output, want) {
		err = fmt.Errorf("%s did not print %q:\n%.500s", args[0], want, output)
	}
	return s, output, err
}

var commandNames = []string{"`list`", "`show` of a new item", "`show` of the oldest item", "`ack`"}

// commandRound fetches a batch as an agent does, then times each of commandNames.
func (w workspace) commandRound(ctx context.Context, oldest, lastURL string) ([]sample, error) {
	_, batch, err := w.run(ctx, " ack ", "--keep", "--max-bytes", "0")
	if err != nil {
		return nil, err
	}
	newest := wordAfter(batch, idLabel)
	var samples []sample
	for _, step := range []struct {
		want string
		args []string
	}{
		{lastURL, []string{"list", "--max-bytes", "0"}},
		{newest, []string{"show", newest}},
		{oldest, []string{"show", oldest}},
		{"", []string{"ack", wordAfter(batch, " ack ")}},
	} {
		s, _, err := w.run(ctx, step.want, step.args...)
		if err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	_, _, err = w.run(ctx, "(no new items)", "--max-bytes", "0") // the ack did its work
	return samples, err
}

const idLabel = "\n- id: "

func wordAfter(text, label string) string {
	_, rest, _ := strings.Cut(text, label)
	if end := strings.IndexAny(rest, " `\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

// fill polls once for each day that the archive keeps: the whole feeds at first,
// then one new item a feed. It returns the id of an item of the first day.
func (w workspace) fill(ctx context.Context, s *site, urls []string) (oldest string, archived int, err error) {
	if err := subscribe(w.dir, urls); err != nil {
		return "", 0, err
	}
	log.Printf("filling %d days of archive", archiveDays)
	s.reset()
	for age := archiveDays - 1; age > 0; age-- {
		_, output, err := w.run(ctx, idLabel, "--first-sight", "1000d", "--max-bytes", "0")
		if err != nil {
			return "", 0, err
		}
		oldest = cmp.Or(oldest, wordAfter(output, idLabel))
		archived += countLines(output, "### ")
		if err := w.backdate(ctx, s.start, age); err != nil {
			return "", 0, err
		}
		s.serveOnlyItem(age)
	}
	s.reset()
	return oldest, archived, nil
}

// backdate moves what the last poll stored, which began at start, some days into the past.
func (w workspace) backdate(ctx context.Context, start time.Time, days int) error {
	db, err := sql.Open("sqlite", filepath.Join(w.dir, stateDir, "items.db"))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	shift := (time.Duration(days) * 24 * time.Hour).Milliseconds()
	for _, statement := range []string{
		"UPDATE items SET arrived = arrived - ?2, dated = dated - ?2 WHERE cited = 0 AND arrived >= ?1",
		"UPDATE news SET queued = queued - ?2, decided = decided - ?2 WHERE queued >= ?1",
	} {
		if _, err := db.ExecContext(ctx, statement, start.UnixMilli(), shift); err != nil {
			return err
		}
	}
	return nil
}
