//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An expectation is what a correct poll has done. A fast run that skipped work is an error.
type expectation struct {
	feeds  int
	fresh  int // items that are new in this poll
	stored int // items ever listed, which the peers keep
}

// A program is one column of the table.
type program struct {
	name    string
	setUp   func(dir string, urls []string) error
	command []string
	// count says how much of the work was done, and how much there was.
	count func(ctx context.Context, dir, output string, e expectation) (got, want int, err error)
}

func (p program) poll(ctx context.Context, dir string, e expectation) (sample, error) {
	s, output, err := timed(ctx, dir, p.command...)
	if err != nil {
		return s, err
	}
	got, want, err := p.count(ctx, dir, output, e)
	if err == nil && got != want {
		err = fmt.Errorf("%s delivered %d, not %d", p.name, got, want)
	}
	return s, err
}

const stateDir = "skill-state/rss-ingest"

func subscribe(workspace string, urls []string) error {
	return writeLines(filepath.Join(workspace, stateDir, "feeds.txt"), urls...)
}

func writeLines(path string, lines ...string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

func countLines(text, prefix string) int { return strings.Count("\n"+text, "\n"+prefix) }

func ours(script string) program {
	return program{
		name: "rss-ingest", setUp: subscribe, command: []string{script, "--max-bytes", "0"},
		count: func(_ context.Context, _, output string, e expectation) (int, int, error) {
			return countLines(output, "### "), e.fresh, nil
		},
	}
}

// curl only downloads and unpacks. It keeps no validators, so it gets every body every time.
func curl() program {
	return program{
		name: "curl",
		setUp: func(dir string, urls []string) error {
			var config []string
			for _, url := range urls {
				config = append(config, "url = "+url, "output = /dev/null")
			}
			return writeLines(filepath.Join(dir, "urls"), config...)
		},
		command: []string{
			"curl", "--parallel", "--parallel-immediate", "--parallel-max", "64", "--compressed",
			"--no-progress-meter", "--write-out", `%{http_code}\n`, "--config", "urls",
		},
		count: func(_ context.Context, _, output string, e expectation) (int, int, error) {
			return countLines(output, "200"), e.feeds, nil
		},
	}
}

// sfeed is the stock sfeed_update, except that its curl asks for gzip like everyone else.
func sfeed(jobs int) program {
	return program{
		name: fmt.Sprintf("sfeed_update (%d jobs)", jobs),
		setUp: func(dir string, urls []string) error {
			config := []string{
				fmt.Sprint("maxjobs=", jobs), `fetch() { curl --compressed -f -s -m 60 "$2"; }`, "feeds() {",
			}
			for n, url := range urls {
				config = append(config, fmt.Sprintf("feed %d %s", n, url))
			}
			return writeLines(filepath.Join(dir, ".sfeed/sfeedrc"), append(config, "}")...)
		},
		command: []string{"sfeed_update"},
		count: func(ctx context.Context, dir, _ string, e expectation) (int, int, error) {
			stored, err := printedNumber(ctx, dir, "sh", "-c", "cat .sfeed/feeds/* | wc -l")
			return stored, e.stored, err
		},
	}
}

func newsboat(jobs int) program {
	return program{
		name: fmt.Sprintf("newsboat (%d threads)", jobs),
		setUp: func(dir string, urls []string) error {
			return errors.Join(
				writeLines(filepath.Join(dir, ".newsboat/urls"), urls...),
				writeLines(filepath.Join(dir, ".newsboat/config"), fmt.Sprint("reload-threads ", jobs)),
			)
		},
		command: []string{"newsboat", "-x", "reload"},
		count: func(ctx context.Context, dir, _ string, e expectation) (int, int, error) {
			stored, err := printedNumber(ctx, dir, "newsboat", "-x", "print-unread")
			return stored, e.stored, err
		},
	}
}

func printedNumber(ctx context.Context, dir string, command ...string) (number int, err error) {
	_, output, err := timed(ctx, dir, command...)
	if err == nil {
		_, err = fmt.Sscan(output, &number)
	}
	return number, err
}
