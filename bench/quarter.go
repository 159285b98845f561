//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"path/filepath"
	"strings"
	"time"
)

const (
	heartbeatGap     = 6 * time.Hour
	heartbeatsInDay  = int(24 * time.Hour / heartbeatGap)
	heartbeatsInWeek = 7 * heartbeatsInDay
	allowedRise      = 1.25 // from the first week to the last
)

// A replay is one workspace in daily use.
type replay struct {
	press      *press
	agent      *agent
	owner      *owner
	heartbeats int
}

// newReplay begins so long ago that its last day is yesterday.
func (b *bench) newReplay(ctx context.Context, binary string) (*replay, error) {
	r := &replay{press: newPress(b.Seed)}
	w, err := b.newWorkspace(r.press.urls()...)
	if err != nil {
		return r, err
	}
	start := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -b.Days).Add(time.Hour)
	r.agent = &agent{terminal: &terminal{binary: binary, dir: w.dir, now: start}, corrections: map[string]int{}}
	r.owner, err = newOwner(b.Seed, filepath.Join(w.dir, "vault"))
	if err != nil {
		return r, err
	}
	return r, r.agent.learnInterests(ctx)
}

// step is one heartbeat. After the day's last, the owner reads the digest and writes.
func (r *replay) step(ctx context.Context) error {
	r.press.publish(r.agent.now)
	if err := r.agent.heartbeat(ctx); err != nil {
		return err
	}
	r.heartbeats++
	if r.heartbeats%heartbeatsInDay == 0 {
		if _, err := r.ownersTerminal().run(ctx, "digest"); err != nil {
			return err
		}
		if err := r.owner.edit(r.agent.now.Format(time.DateOnly)); err != nil {
			return err
		}
	}
	r.agent.now = r.agent.now.Add(heartbeatGap)
	return nil
}

// ownersTerminal runs commands that do not count towards the agent's cost.
func (r *replay) ownersTerminal() *terminal {
	separate := *r.agent.terminal
	return &separate
}

func (r *replay) startCounting() {
	r.agent.spent = cost{}
	r.press.published = 0
}

// week is what a week cost, and how the workspace stood at its end.
type week struct {
	cost
	items                  int
	stateBytes, vaultBytes int64
	findings               []string
}

func (r *replay) endWeek(ctx context.Context) (week, error) {
	w := week{cost: r.agent.spent, items: r.press.published}
	var err error
	w.stateBytes, err = sizeOf(filepath.Join(r.agent.dir, stateDir))
	if err != nil {
		return w, err
	}
	w.vaultBytes, err = sizeOf(filepath.Join(r.owner.vault, "agent"))
	if err != nil {
		return w, err
	}

	// The check fails if it finds anything, and prints its findings first.
	output, _ := r.ownersTerminal().run(ctx, "vault", "check", "--json", "--max-bytes", "0")
	var checked struct {
		Findings []struct{ Path, Problem string }
	}
	if err := json.NewDecoder(strings.NewReader(output)).Decode(&checked); err != nil {
		return w, fmt.Errorf("vault check: %w\n%s", err, output)
	}
	for _, finding := range checked.Findings {
		w.findings = append(w.findings, finding.Path+": "+finding.Problem)
	}
	return w, nil
}

func sizeOf(dir string) (int64, error) {
	var size int64
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}

// quarterRows replays months of heartbeats, and compares the last week with the first.
func (b *bench) quarterRows(ctx context.Context) ([]row, error) {
	binary, err := b.buildWithClock(ctx)
	if err != nil {
		return nil, err
	}
	old, err := b.newReplay(ctx, binary)
	if err != nil {
		return nil, err
	}
	defer old.press.Close()
	for old.heartbeats < b.Days*heartbeatsInDay-heartbeatsInWeek {
		if old.heartbeats%heartbeatsInWeek == 0 {
			log.Printf("replaying week %d", 1+old.heartbeats/heartbeatsInWeek)
		}
		if err := old.step(ctx); err != nil {
			return nil, err
		}
	}

	// The first week is played again in turns with the last, so that a busy spell on the machine hits both alike.
	young, err := b.newReplay(ctx, binary)
	if err != nil {
		return nil, err
	}
	defer young.press.Close()
	young.startCounting()
	old.startCounting()
	for range heartbeatsInWeek {
		for _, r := range []*replay{young, old} {
			if err := r.step(ctx); err != nil {
				return nil, err
			}
		}
	}
	first, err := young.endWeek(ctx)
	if err != nil {
		return nil, err
	}
	last, err := old.endWeek(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := old.outcomeRows(b.Days)
	return append(compareWeeks(first, last), rows...), err
}

func compareWeeks(first, last week) []row {
	rise := func(name, format string, measure func(week) float64) row {
		factor := measure(last) / measure(first)
		return row{
			run:      name + ", last week",
			ours:     fmt.Sprintf(format, measure(last)),
			others:   "first week " + fmt.Sprintf(format, measure(first)),
			target:   fmt.Sprintf("at most %gx", allowedRise),
			measured: fmt.Sprintf("%.2fx", factor),
			met:      factor <= allowedRise,
		}
	}
	forEachHeartbeat := func(total time.Duration) float64 { return 1000 * total.Seconds() / float64(heartbeatsInWeek) }
	inTriage := func(w week) string { return fmt.Sprintf("%.0f ms", forEachHeartbeat(w.triageCPU)) }
	disk := func(w week) string {
		return fmt.Sprintf("%.1f MB of state, %d KB of pages", float64(w.stateBytes)/1e6, w.vaultBytes/1000)
	}
	for _, finding := range last.findings {
		log.Print("vault check: ", finding)
	}
	return []row{
		rise("bytes read for each item", "%.0f", func(w week) float64 { return float64(w.bytes) / float64(w.items) }),
		rise("commands for each item", "%.3f", func(w week) float64 { return float64(w.commands) / float64(w.items) }),
		rise("time for each heartbeat", "%.0f ms", func(w week) float64 { return forEachHeartbeat(w.elapsed) }),
		rise("CPU for each heartbeat", "%.0f ms", func(w week) float64 { return forEachHeartbeat(w.cpu) }),
		{run: "of that CPU, `triage`", ours: inTriage(last), others: "first week " + inTriage(first)},
		{run: "disk, last week", ours: disk(last), others: "first week " + disk(first)},
		{
			run:      "findings of `vault check`, last week",
			others:   fmt.Sprint("first week ", len(first.findings)),
			target:   "none",
			measured: fmt.Sprint(len(last.findings)),
			met:      len(last.findings) == 0,
		},
	}
}

func (r *replay) outcomeRows(days int) ([]row, error) {
	made := r.agent.corrections
	for _, kind := range []string{"replaces", "retract", "undo", "merge"} {
		if made[kind] == 0 {
			return nil, fmt.Errorf("the agent never corrected with %q, so it no longer understands some output", kind)
		}
	}
	damaged, err := r.owner.damaged()
	return []row{{
		run: fmt.Sprintf("%d days, %d heartbeats, %d items a week", days, r.heartbeats, r.press.published),
		ours: fmt.Sprintf("%d notes; %d replaced, %d retracted, %d undos, %d merges",
			r.agent.notes, made["replaces"], made["retract"], made["undo"], made["merge"]),
	}, {
		run: fmt.Sprintf("the owner's %d pages, and %d remarks on the agent's",
			len(r.owner.pages), len(r.owner.remarks)),
		target:   "none lost or changed",
		measured: fmt.Sprint(damaged),
		met:      damaged == 0,
	}}, err
}
