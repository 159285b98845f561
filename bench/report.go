//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// A row is one target and what was measured for it.
type row struct {
	run, ours, others, target, measured string
	met                                 bool
}

func (r row) String() string {
	verdict := "**no**"
	switch {
	case r.target == "":
		verdict = ""
	case r.met:
		verdict = "yes"
	}
	return "| " + strings.Join([]string{r.run, r.ours, r.others, r.target, r.measured, verdict}, " | ") + " |\n"
}

func (b *bench) report(ctx context.Context, out io.Writer) error {
	if err := b.prepare(ctx); err != nil {
		return err
	}
	groups := map[string]func(context.Context) ([]row, error){
		"poll": b.pollRows, "latency": b.latencyRows, "https": b.httpsRows, "scale": b.scaleRows,
		"archive": b.archiveRows, "growth": b.growthRows, "huge": b.hugeRows, "relevance": b.relevanceRows,
		"stories": b.storyRows, "ranking": b.rankingRows, "reading": b.readingRows, "triage": b.triageRows,
		"quarter": b.quarterRows,
	}
	var table strings.Builder
	fmt.Fprintf(&table, "%s. Median time and highest peak memory of %d runs, on %d cores.\n\n",
		b.site, b.Runs, runtime.NumCPU())
	table.WriteString("| run | rss-ingest | beside it | target | measured | met |\n|---|---|---|---|---|---|\n")
	var err error
	for _, name := range b.Rows {
		var rows []row
		rows, err = groups[name](ctx)
		if err != nil {
			break // the rows so far took minutes, and are still worth printing
		}
		for _, r := range rows {
			table.WriteString(r.String())
		}
	}
	_, writeErr := io.WriteString(out, table.String())
	if err == nil {
		err = writeErr
	}
	return err
}

// prepare finds a missing program early, and lets the launcher build outside any timing.
func (b *bench) prepare(ctx context.Context) error {
	needed := []string{"curl"}
	if !b.NoPeers {
		needed = append(needed, "sfeed_update", "newsboat")
	}
	for _, name := range needed {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("%s is missing: install curl, sfeed and newsboat, or just curl with --no-peers", name)
		}
	}
	output, err := exec.CommandContext(ctx, b.Script, "--version").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", b.Script, err, output)
	}
	return nil
}

// speedTargets are how many times faster than the faster peer each phase is to be.
var speedTargets = [phaseCount]float64{8, 70, 30}

func (b *bench) pollRows(ctx context.Context) ([]row, error) {
	c, err := b.compare(ctx, b.site, conditions{peers: !b.NoPeers})
	if err != nil {
		return nil, err
	}
	b.baseline = c
	var rows []row
	for phase, target := range speedTargets {
		r := c.speedupRow(phase, "")
		if len(c.peers) > 0 {
			r.target = fmt.Sprintf("%gx faster than the faster peer", target)
			r.met = c.speedup(phase) >= target
		}
		rows = append(rows, r)
	}
	return append(rows, c.memoryRow(b.Feeds, 100)), nil
}

func (b *bench) latencyRows(ctx context.Context) ([]row, error) {
	return b.speedupRows(ctx, ", 100 ms latency", conditions{latency: 100 * time.Millisecond, peers: !b.NoPeers})
}

func (b *bench) httpsRows(ctx context.Context) ([]row, error) {
	return b.speedupRows(ctx, ", HTTPS", conditions{https: true, peers: !b.NoPeers})
}

func (b *bench) speedupRows(ctx context.Context, label string, under conditions) ([]row, error) {
	c, err := b.compare(ctx, b.site, under)
	if err != nil {
		return nil, err
	}
	var rows []row
	for phase := range phaseCount {
		rows = append(rows, c.speedupRow(phase, label))
	}
	return rows, nil
}

func (b *bench) scaleRows(ctx context.Context) (rows []row, err error) {
	if b.baseline == nil {
		b.baseline, err = b.compare(ctx, b.site, conditions{})
		if err != nil {
			return nil, err
		}
	}
	feeds := 10 * b.Feeds
	c, err := b.compare(ctx, newSite(b.Seed, feeds), conditions{})
	if err != nil {
		return nil, err
	}
	for phase := range phaseCount {
		growth := ratio(c.ours.phases[phase].elapsed, b.baseline.ours.phases[phase].elapsed)
		target := fmt.Sprintf("at most 11x the time of %d", b.Feeds)
		rows = append(rows, c.row(phase, fmt.Sprintf(", %d feeds", feeds), target, growth, growth <= 11))
	}
	return append(rows, c.memoryRow(feeds, 200)), nil
}

// speedup is how many times faster we are than the faster peer.
func (c *comparison) speedup(phase int) float64 {
	peer := min(c.peers[0].phases[phase].elapsed, c.peers[1].phases[phase].elapsed)
	return ratio(peer, c.ours.phases[phase].elapsed)
}

func (c *comparison) speedupRow(phase int, label string) row {
	r := c.timesRow(phase, label)
	if len(c.peers) > 0 {
		r.measured = fmt.Sprintf("%.1fx", c.speedup(phase))
	}
	return r
}

func (c *comparison) row(phase int, condition, target string, factor float64, met bool) row {
	r := c.timesRow(phase, condition)
	r.target = target
	r.measured = fmt.Sprintf("%.2fx", factor)
	r.met = met
	return r
}

func (c *comparison) timesRow(phase int, condition string) row {
	return row{
		run: phaseNames[phase] + condition, ours: c.ours.phases[phase].String(),
		others: c.others(func(r result) string { return showTime(r.phases[phase].elapsed) }),
	}
}

func (c *comparison) memoryRow(feeds int, limitMB float64) row {
	peak := func(r result) float64 { return summarize(r.phases[:]).peakMB }
	show := func(r result) string { return fmt.Sprintf("%.0f MB", peak(r)) }
	return row{
		run: fmt.Sprintf("peak memory, %d feeds", feeds), ours: show(c.ours), others: c.others(show),
		target: fmt.Sprintf("under %g MB", limitMB), measured: show(c.ours), met: peak(c.ours) < limitMB,
	}
}

func (c *comparison) others(show func(result) string) string {
	var cells []string
	for _, r := range append([]result{c.curl}, c.peers...) {
		cells = append(cells, r.name+" "+show(r))
	}
	return strings.Join(cells, ", ")
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func (s sample) String() string { return fmt.Sprintf("%s, %.0f MB", showTime(s.elapsed), s.peakMB) }

func showTime(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}
