//go:build linux

// Bench times rss-ingest beside sfeed_update, newsboat and curl on generated feeds
// served from loopback, and prints each target with its measured value.
//
// Run it from the repository's root with `go run ./bench`. It needs Linux, where
// all of 127.0.0.0/8 is loopback.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Rows     []string      `default:"poll,latency,https,scale,archive" enum:"poll,latency,https,scale,archive,growth,huge,relevance,stories,ranking,reading,triage,quarter" help:"Groups of rows to measure."`
	Runs     int           `default:"5" help:"Runs of each measurement; the median is reported."`
	NoPeers  bool          `help:"Skip sfeed_update and newsboat; curl stays as the floor."`
	Jobs     []int         `default:"4,16,64,128" help:"Degrees of parallelism to try for each peer; its fastest is used."`
	Feeds    int           `default:"500" help:"Number of feeds; the scale rows use ten times as many."`
	Days     int           `default:"90" help:"For the quarter rows: the days to replay."`
	Seed     uint64        `default:"1" help:"Seed of the generated feeds."`
	Latency  time.Duration `default:"0" help:"With --serve, the delay before each reply."`
	Serve    string        `type:"path" placeholder:"WORKSPACE" help:"Only serve, and write feeds.txt in this new workspace. SIGUSR1 changes a tenth of the feeds."`
	Judged   string        `type:"existingdir" help:"For the relevance, stories and ranking rows: the folder of labelled .jsonl files."`
	Captured string        `type:"existingdir" help:"For the reading rows: a folder of real feeds."`
	Script   string        `type:"existingfile" default:"fetch.sh" help:"The launcher to time."`
}

func (o *options) Validate() error {
	if o.Runs < 1 || o.Feeds < 10 || len(o.Jobs) == 0 || slices.Min(o.Jobs) < 1 {
		return errors.New("--runs and --jobs must be at least 1, and --feeds at least 10")
	}
	if o.Days < 14 {
		return errors.New("--days must be at least 14")
	}
	return nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == stopwatchArg {
		os.Exit(stopwatch(os.Args[2:]))
	}
	var o options
	kong.Parse(&o, kong.Description("Times rss-ingest beside its peers and prints a Markdown table."))
	if err := run(o); err != nil {
		log.Fatal("error: ", err)
	}
}

func run(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if o.Serve != "" {
		return serveOnly(ctx, o)
	}
	scratch, err := os.MkdirTemp("", "rss-ingest-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b := &bench{options: o, scratch: scratch, site: newSite(o.Seed, o.Feeds)}
	return b.report(ctx, os.Stdout)
}

func serveOnly(ctx context.Context, o options) error {
	if entries, _ := os.ReadDir(filepath.Join(o.Serve, stateDir)); len(entries) > 0 {
		return fmt.Errorf("%s already holds subscriptions: name a new folder", o.Serve)
	}
	s := newSite(o.Seed, o.Feeds)
	urls, stop, err := s.serve(o.Latency)
	if err != nil {
		return err
	}
	defer stop()
	change := make(chan os.Signal, 1)
	signal.Notify(change, syscall.SIGUSR1)
	if err := subscribe(o.Serve, urls); err != nil {
		return err
	}
	log.Printf("serving %s\npoll:   RSS_INGEST_WORKSPACE=%s %s --max-bytes 0\nchange: kill -USR1 %d",
		s, o.Serve, o.Script, os.Getpid())
	for {
		select {
		case <-change:
			log.Printf("%d feeds have a new item", s.publish())
		case <-ctx.Done():
			return nil
		}
	}
}
