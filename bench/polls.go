//go:build linux

package main

import (
	"cmp"
	"log"
	"os"
	"slices"
	"time"
)

// The polls of one trial, in order, on one workspace.
const (
	firstPoll = iota
	nothingNew
	tenthChanged
	phaseCount
)

var phaseNames = [phaseCount]string{"first poll", "nothing new", "a tenth changed"}

func (b *bench) pollRows()  { b.compare("", newSite(b.Seed, b.Feeds), !b.NoPeers) }
func (b *bench) scaleRows() { b.compare(", ten times the feeds", newSite(b.Seed, 10*b.Feeds), false) }

func (b *bench) latencyRows() {
	s := newSite(b.Seed, b.Feeds)
	s.latency = 100 * time.Millisecond
	b.compare(", 100 ms latency", s, !b.NoPeers)
}

func (b *bench) httpsRows() {
	s := newSite(b.Seed, b.Feeds)
	s.certificate, s.trusted = newCertificate()
	b.compare(", HTTPS", s, !b.NoPeers)
}

// compare times every program on a site. They take turns, so that a busy spell on the machine hits all alike.
func (b *bench) compare(label string, s *site, withPeers bool) {
	defer s.serve()()
	log.Print(s)
	programs := []program{ours(b.Script), curl()}
	if withPeers {
		programs = append(programs, b.fastest(s, sfeed), b.fastest(s, newsboat))
	}
	samples := make([][phaseCount][]sample, len(programs))
	for range b.Runs {
		for i, p := range programs {
			for phase, cost := range b.trial(s, p, phaseCount) {
				samples[i][phase] = append(samples[i][phase], cost)
			}
		}
	}

	for phase, name := range phaseNames {
		var times []time.Duration
		for i, p := range programs {
			cost := summarize(samples[i][phase])
			row(name+label+": "+p.name, "%s", cost)
			times = append(times, cost.elapsed)
		}
		if withPeers {
			row(name+label+": against the faster peer", "**%.1fx**", slices.Min(times[2:]).Seconds()/times[0].Seconds())
		}
	}
}

// fastest picks the peer's best degree of parallelism by one first poll at each.
func (b *bench) fastest(s *site, peer func(jobs int) program) program {
	times := map[int]time.Duration{}
	for _, jobs := range b.Jobs {
		times[jobs] = b.trial(s, peer(jobs), 1)[firstPoll].elapsed
	}
	return peer(slices.MinFunc(b.Jobs, func(x, y int) int { return cmp.Compare(times[x], times[y]) }))
}

// trial runs the first few phases in a new folder.
func (b *bench) trial(s *site, p program, phases int) (samples []sample) {
	w := b.newWorkspace()
	defer func() { _ = os.RemoveAll(w.dir) }()
	p.setUp(w, s.urls)
	w.write(trustFile, s.trusted)
	s.hasPublished.Store(false)
	items, _, _ := s.totals()
	expected := expectation{feeds: len(s.urls), fresh: len(s.urls), stored: items}
	for phase := range phases {
		switch phase {
		case nothingNew:
			expected.fresh = 0
		case tenthChanged:
			expected.fresh = s.publish()
			expected.stored += expected.fresh
		}
		cost, output, err := w.timed(p.command...)
		check(err)
		if got, want := p.count(w, output, expected); got != want {
			log.Panicf("%s: %s delivered %d, not %d", phaseNames[phase], p.name, got, want)
		}
		samples = append(samples, cost)
	}
	return samples
}
