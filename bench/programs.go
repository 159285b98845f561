//go:build linux

package main

import (
	"fmt"
	"strconv"
	"strings"
)

// An expectation is what a correct poll has done. A fast run that skipped work is an error.
type expectation struct {
	feeds  int
	fresh  int // items that are new in this poll
	stored int // items ever listed, which the peers keep
}

// A program polls feeds.
type program struct {
	name    string
	setUp   func(w workspace, urls []string)
	command []string
	// count says how much of the work was done, and how much there was.
	count func(w workspace, output string, e expectation) (got, want int)
}

func countLines(text, prefix string) int { return strings.Count("\n"+text, "\n"+prefix) }

func (w workspace) printedNumber(command ...string) int {
	_, output, err := w.timed(command...)
	check(err)
	return must(strconv.Atoi(strings.Fields(output)[0]))
}

func ours(script string) program {
	return program{
		name: "rss-ingest", setUp: workspace.subscribe, command: []string{script, "--max-bytes", "0"},
		count: func(_ workspace, output string, e expectation) (int, int) {
			return countLines(output, "### "), e.fresh
		},
	}
}

// curl only downloads and unpacks. It keeps no validators, so it gets every body every time.
func curl() program {
	return program{
		name: "curl",
		setUp: func(w workspace, urls []string) {
			var config []string
			for _, url := range urls {
				config = append(config, "url = "+url, "output = /dev/null")
			}
			w.write("urls", config...)
		},
		command: []string{
			"curl", "--parallel", "--parallel-immediate", "--parallel-max", "64", "--compressed",
			"--no-progress-meter", "--write-out", `%{http_code}\n`, "--config", "urls",
		},
		count: func(_ workspace, output string, e expectation) (int, int) {
			return countLines(output, "200"), e.feeds
		},
	}
}

// sfeed is the stock sfeed_update, except that its curl asks for gzip like everyone else.
func sfeed(jobs int) program {
	return program{
		name: fmt.Sprintf("sfeed_update (%d jobs)", jobs),
		setUp: func(w workspace, urls []string) {
			config := []string{
				fmt.Sprint("maxjobs=", jobs), `fetch() { curl --compressed -f -s -m 60 "$2"; }`, "feeds() {",
			}
			for n, url := range urls {
				config = append(config, fmt.Sprintf("feed %d %s", n, url))
			}
			w.write(".sfeed/sfeedrc", append(config, "}")...)
		},
		command: []string{"sfeed_update"},
		count: func(w workspace, _ string, e expectation) (int, int) {
			return w.printedNumber("sh", "-c", "cat .sfeed/feeds/* | wc -l"), e.stored
		},
	}
}

func newsboat(jobs int) program {
	return program{
		name: fmt.Sprintf("newsboat (%d threads)", jobs),
		setUp: func(w workspace, urls []string) {
			w.write(".newsboat/urls", urls...)
			w.write(".newsboat/config", fmt.Sprint("reload-threads ", jobs))
		},
		command: []string{"newsboat", "-x", "reload"},
		count: func(w workspace, _ string, e expectation) (int, int) {
			return w.printedNumber("newsboat", "-x", "print-unread"), e.stored
		},
	}
}
