//go:build linux

package main

import (
	"log"
	"strings"
	"time"
)

const (
	heartbeatGap     = 6 * time.Hour
	heartbeatsInDay  = int(24 * time.Hour / heartbeatGap)
	heartbeatsInWeek = 7 * heartbeatsInDay
)

// A replay is one workspace in daily use.
type replay struct {
	press      *press
	agent      *agent
	owner      *owner
	heartbeats int
}

// newReplay begins so long ago that its last day is yesterday.
func (b *bench) newReplay(binary string) *replay {
	r := &replay{press: b.newPress()}
	w := r.press.workspace
	w.script = binary
	start := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -b.Days).Add(time.Hour)
	r.agent = &agent{terminal: &terminal{workspace: w, now: start}, corrections: map[string]int{}}
	r.owner = newOwner(b.Seed, w)
	r.agent.learnInterests()
	return r
}

// step is one heartbeat. After the day's last, the owner reads the digest and writes.
func (r *replay) step() {
	r.press.publish(r.agent.now)
	r.agent.heartbeat()
	r.heartbeats++
	if r.heartbeats%heartbeatsInDay == 0 {
		r.ownersTerminal().run("digest")
		r.owner.edit(r.agent.now.Format(time.DateOnly))
	}
	r.agent.now = r.agent.now.Add(heartbeatGap)
}

// ownersTerminal runs commands that do not count towards the agent's cost.
func (r *replay) ownersTerminal() *terminal {
	return &terminal{workspace: r.agent.workspace, now: r.agent.now}
}

// quarterRows replays months of heartbeats, and compares the last week with the first.
func (b *bench) quarterRows() {
	binary := b.buildWithClock()
	old := b.newReplay(binary)
	defer old.press.Close()
	log.Printf("replaying %d days in %s", b.Days, old.agent.dir)
	for old.heartbeats < b.Days*heartbeatsInDay-heartbeatsInWeek {
		old.step()
	}

	// The first week is played again in turns with the last, so that a busy spell on the machine hits both alike.
	young := b.newReplay(binary)
	defer young.press.Close()
	for _, r := range []*replay{young, old} {
		r.agent.spent = cost{}
		r.press.published = 0
	}
	for range heartbeatsInWeek {
		young.step()
		old.step()
	}
	compareWeeks(young, old)
	old.outcomeRows()
}

func compareWeeks(first, last *replay) {
	rise := func(what string, measure func(r *replay) float64) {
		before, after := measure(first), measure(last)
		row(what+", first week and last", "%.4g and %.4g: %.2fx", before, after, after/before)
	}
	eachItem := func(r *replay, total int) float64 { return float64(total) / float64(r.press.published) }
	eachHeartbeat := func(total time.Duration) float64 { return 1000 * total.Seconds() / float64(heartbeatsInWeek) }

	rise("bytes read for each item", func(r *replay) float64 { return eachItem(r, r.agent.spent.bytes) })
	rise("commands for each item", func(r *replay) float64 { return eachItem(r, r.agent.spent.commands) })
	rise("ms for each heartbeat", func(r *replay) float64 { return eachHeartbeat(r.agent.spent.elapsed) })
	for _, name := range []string{"triage", "show", "vault"} {
		rise("ms of CPU in `"+name+"`", func(r *replay) float64 { return eachHeartbeat(r.agent.spent.cpuByName[name]) })
	}
	rise("MB of state", func(r *replay) float64 { return r.agent.sizeOf(stateDir) / 1e6 })
	rise("KB of the agent's pages", func(r *replay) float64 { return r.agent.sizeOf("vault/agent") / 1e3 })
}

func (r *replay) outcomeRows() {
	made := r.agent.corrections
	for _, kind := range []string{"replaces", "retract", "undo", "merge"} {
		if made[kind] == 0 {
			log.Panicf("the agent never corrected with %q, so it no longer understands some output", kind)
		}
	}
	row("the agent's work", "%d heartbeats, %d items a week, %d notes; corrections: %v",
		r.heartbeats, r.press.published, r.agent.notes, made)
	row("the owner's work", "%d pages, and %d remarks on the agent's; %d lost or changed",
		len(r.owner.pages), len(r.owner.remarks), r.owner.damaged())
	// The check fails if it finds anything.
	findings, _ := r.ownersTerminal().try("vault", "check")
	row("`vault check`", "%s", strings.Join(strings.Fields(findings), " "))
}
