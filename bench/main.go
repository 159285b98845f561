//go:build linux

// Bench repeats the measurements of docs/performance.md. Run it from the repository's root
// with `go run ./bench`. It needs Linux, where all of 127.0.0.0/8 is loopback.
//
// Each group of rows checks that the programs did their work, and panics at the first thing that goes wrong.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type bench struct {
	Rows     []string `default:"poll" enum:"${groups}" help:"Groups of rows to measure: ${groups}."`
	Runs     int      `default:"3" help:"Runs of each measurement; the median is reported."`
	NoPeers  bool     `help:"Skip sfeed_update and newsboat; curl stays as the floor."`
	Jobs     []int    `default:"16,64" help:"Degrees of parallelism to try for each peer; its fastest is used."`
	Feeds    int      `default:"500" help:"Number of feeds to poll; the scale rows use ten times as many."`
	Days     int      `default:"90" help:"For the quarter rows: the days to replay, 14 or more."`
	Seed     uint64   `default:"1" help:"Seed of the generated feeds."`
	Judged   string   `type:"existingdir" help:"For relevance, stories and ranking: a folder of labelled data."`
	Captured string   `type:"existingdir" help:"For the reading rows: a folder of real feeds."`
	Script   string   `type:"existingfile" default:"fetch.sh" help:"The launcher to time."`
	Keep     bool     `help:"Keep the workspaces, for profiling."`

	scratch string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == stopwatchArg {
		stopwatch(os.Args[2:])
		return
	}
	b := &bench{}
	groups := map[string]func(){
		"poll": b.pollRows, "latency": b.latencyRows, "https": b.httpsRows, "scale": b.scaleRows,
		"growth": b.growthRows, "triage": b.triageRows, "quarter": b.quarterRows,
		"relevance": b.relevanceRows, "stories": b.storyRows, "ranking": b.rankingRows, "reading": b.readingRows,
	}
	kong.Parse(b, kong.Description("Measures rss-ingest, and prints a Markdown table."),
		kong.Vars{"groups": strings.Join(slices.Sorted(maps.Keys(groups)), ", ")})
	b.scratch = must(os.MkdirTemp("", "rss-ingest-bench-"))
	log.Print("working in ", b.scratch)
	if !b.Keep {
		defer func() { _ = os.RemoveAll(b.scratch) }()
	}
	// The launcher builds the program outside any timing.
	must(exec.Command(b.Script, "--version").Output())

	fmt.Print("| what | measured |\n|---|---|\n")
	for _, name := range b.Rows {
		groups[name]()
	}
}

// row prints one line of the table.
func row(what, format string, values ...any) {
	fmt.Printf("| %s | %s |\n", what, fmt.Sprintf(format, values...))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[Value any](value Value, err error) Value {
	check(err)
	return value
}
