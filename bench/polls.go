//go:build linux

package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"log"
	"os"
	"path/filepath"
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

type bench struct {
	options
	scratch  string
	site     *site
	baseline *comparison // the plain polls, which the scale rows refer to
}

// A result holds one program's summary of each phase.
type result struct {
	name   string
	phases [phaseCount]sample
}

type comparison struct {
	ours, curl result
	peers      []result
}

// An arena is a site while it is being served.
type arena struct {
	*site
	urls    []string
	scratch string
	trusted []byte // the site's certificate, if it has one
}

// conditions are how a site is served, and to whom.
type conditions struct {
	latency time.Duration
	https   bool
	peers   bool
}

// compare times every program on the site. They take turns, so that a busy spell on the machine hits all alike.
func (b *bench) compare(ctx context.Context, s *site, under conditions) (*comparison, error) {
	a := arena{site: s, scratch: b.scratch}
	var certificate *tls.Certificate
	if under.https {
		made, trusted, err := newCertificate()
		if err != nil {
			return nil, err
		}
		certificate = &made
		a.trusted = trusted
	}
	urls, stop, err := s.serveWith(under.latency, certificate)
	if err != nil {
		return nil, err
	}
	defer stop()
	a.urls = urls

	programs := []program{ours(b.Script), curl()}
	if under.peers {
		for _, peer := range []func(int) program{sfeed, newsboat} {
			best, err := a.fastest(ctx, peer, b.Jobs)
			if err != nil {
				return nil, err
			}
			programs = append(programs, best)
		}
	}
	trials := make([][][]sample, len(programs))
	for run := range b.Runs {
		log.Printf("%d feeds, %+v: run %d of %d", len(urls), under, run+1, b.Runs)
		for i, p := range programs {
			samples, err := a.trial(ctx, p, phaseCount)
			if err != nil {
				return nil, err
			}
			trials[i] = append(trials[i], samples)
		}
	}
	var results []result
	for i, p := range programs {
		results = append(results, newResult(p.name, trials[i]))
	}
	return &comparison{results[0], results[1], results[2:]}, nil
}

func newResult(name string, trials [][]sample) result {
	r := result{name: name}
	for phase := range phaseCount {
		var samples []sample
		for _, trial := range trials {
			samples = append(samples, trial[phase])
		}
		r.phases[phase] = summarize(samples)
	}
	return r
}

// fastest picks the peer's best degree of parallelism by one first poll at each.
func (a arena) fastest(ctx context.Context, peer func(jobs int) program, jobs []int) (program, error) {
	best, bestTime := peer(jobs[0]), time.Duration(0)
	if len(jobs) == 1 {
		return best, nil
	}
	for _, n := range jobs {
		p := peer(n)
		samples, err := a.trial(ctx, p, 1)
		if err != nil {
			return p, err
		}
		elapsed := samples[firstPoll].elapsed
		log.Printf("%s: %s", p.name, showTime(elapsed))
		if bestTime == 0 || elapsed < bestTime {
			best, bestTime = p, elapsed
		}
	}
	return best, nil
}

// trial runs the first few phases in a new folder.
func (a arena) trial(ctx context.Context, p program, phases int) ([]sample, error) {
	dir, err := os.MkdirTemp(a.scratch, "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := p.setUp(dir, a.urls); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, trustFile), a.trusted, 0o600); err != nil {
		return nil, err
	}
	a.reset()
	items, _, _ := a.totals()
	want := expectation{feeds: len(a.urls), fresh: len(a.urls), stored: items}
	samples := make([]sample, phases)
	for phase := range samples {
		switch phase {
		case nothingNew:
			want.fresh = 0
		case tenthChanged:
			want.fresh = a.publish()
			want.stored += want.fresh
		}
		samples[phase], err = p.poll(ctx, dir, want)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", phaseNames[phase], err)
		}
	}
	return samples, nil
}
