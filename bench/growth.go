//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A probe is a command to time on a stocked workspace.
type probe struct {
	name     string
	args     []string
	want     string // in its output
	newItems int    // published before each run
}

var (
	rareSearch   = probe{name: "`search` for a rare word", args: []string{"search", rareWord}, want: rareWord}
	commonSearch = probe{name: "`search` for the commonest word", args: []string{"search", "the"}, want: "/posts/"}
)

func (b *bench) measure(ctx context.Context, w workspace, stand *newsstand, p probe) (sample, error) {
	var samples []sample
	for range b.Runs {
		stand.publish(p.newItems)
		s, _, err := w.run(ctx, p.want, p.args...)
		if err != nil {
			return sample{}, err
		}
		samples = append(samples, s)
	}
	return summarize(samples), nil
}

// growthRows compares the processor time of everyday commands on an archive and on one ten times its size.
func (b *bench) growthRows(ctx context.Context) ([]row, error) {
	const smallItems, largeItems, allowedGrowth = 10_000, 100_000, 2
	probes := []probe{
		rareSearch,
		{name: "`list --items`", args: []string{"list", "--items"}, want: "/posts/"},
		{name: "the first page of `--since all`", args: []string{"--since", "all", "--no-fetch"}, want: "/posts/"},
		{name: "a heartbeat with 30 new items", args: []string{"--max-bytes", "0"}, want: "/posts/", newItems: 30},
	}
	small, err := b.measureAt(ctx, smallItems, probes)
	if err != nil {
		return nil, err
	}
	large, err := b.measureAt(ctx, largeItems, probes)
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, p := range probes {
		growth := ratio(large[i].cpu, small[i].cpu)
		rows = append(rows, row{
			run:      fmt.Sprintf("%s, %d items archived", p.name, largeItems),
			ours:     showTime(large[i].cpu) + " of CPU",
			others:   fmt.Sprintf("%s with %d", showTime(small[i].cpu), smallItems),
			target:   fmt.Sprintf("at most %dx", allowedGrowth),
			measured: fmt.Sprintf("%.2fx", growth),
			met:      growth <= allowedGrowth,
		})
	}
	return rows, nil
}

func (b *bench) measureAt(ctx context.Context, items int, probes []probe) ([]sample, error) {
	stand := newNewsstand(b.Seed, 300, 3000)
	defer stand.Close()
	w, _, err := b.stock(ctx, stand, items)
	if err != nil {
		return nil, err
	}
	samples := make([]sample, len(probes))
	for i, p := range probes {
		samples[i], err = b.measure(ctx, w, stand, p)
		if err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// hugeRows searches 300,000 items of 5 to 20 KB. It needs 4 GB of disk.
func (b *bench) hugeRows(ctx context.Context) ([]row, error) {
	const items, minBytes, maxBytes, allowedMB = 300_000, 5000, 20_000, 100
	stand := newNewsstand(b.Seed, minBytes, maxBytes)
	defer stand.Close()
	w, indexing, err := b.stock(ctx, stand, items)
	if err != nil {
		return nil, err
	}
	database, err := os.Stat(filepath.Join(w.dir, stateDir, "items.db"))
	if err != nil {
		return nil, err
	}
	rows := []row{{
		run:    fmt.Sprintf("indexing %d items of 5–20 KB", items),
		ours:   fmt.Sprintf("%s; %s of CPU; %d MB on disk", indexing, showTime(indexing.cpu), database.Size()/1e6),
		others: fmt.Sprintf("about %d MB of HTML", items*(minBytes+maxBytes)/2/1_000_000),
	}}

	for _, search := range []struct {
		probe
		allowed time.Duration
	}{{rareSearch, 100 * time.Millisecond}, {commonSearch, time.Second}} {
		s, err := b.measure(ctx, w, stand, search.probe)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{
			run:      search.name + " among them",
			ours:     fmt.Sprintf("%s; %s of CPU", s, showTime(s.cpu)),
			target:   fmt.Sprintf("under %s and %d MB", showTime(search.allowed), allowedMB),
			measured: s.String(),
			met:      s.elapsed < search.allowed && s.peakMB < allowedMB,
		})
	}
	return rows, nil
}
