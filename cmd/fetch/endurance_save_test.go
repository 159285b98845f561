//go:build unix

package main

import (
	"fmt"
	"testing"
)

func TestKillingASaveAtAnyMomentLeavesAWholeItemOrNone(t *testing.T) {
	w, s := oneFeed(t)
	k := newKiller(w)
	var titles []string
	for round := 0; k.killed < *killRounds; round++ {
		title := fmt.Sprint("Essay ", round)
		address := s.page(fmt.Sprint("/essay/", round), essay(title))
		_, finished := k.run("save", address)
		if shown := finish(w.command("show", address)); finished || shown.code == 0 {
			holds(t, shown.stdout, title+" is measured")
		} else {
			holds(t, shown.stderr, "no item has the address")
			equal(t, w.save(address).Result, "saved")
		}
		titles = append(titles, title)
		if round%4 == 0 {
			k.run("fetch")
		}
	}
	var waiting []string
	for _, item := range w.fetch("--keep", "--max-bytes", "0").Items {
		waiting = append(waiting, item.Title)
	}
	sameSet(t, waiting, titles)
}
