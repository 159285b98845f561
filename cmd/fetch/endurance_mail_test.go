//go:build unix

package main

import (
	"fmt"
	"testing"
	"time"
)

func TestKillingAPollOfMailAtAnyMomentLosesAndRepeatsNothing(t *testing.T) {
	inEachMailbox(t, "News", func(t *testing.T, w *workspace, box mailbox) {
		history, _ := issues("Old", 120, aYear)
		box.deliver(history...)
		w.ok("add", box.address())
		k := newKiller(w)
		var letters []letter
		var subjects []string
		for round := 1; k.killed < *killRounds; round++ {
			subjects = append(subjects, fmt.Sprint("Issue ", round))
			letters = append(letters, issue(subjects[round-1], time.Hour))
			box.deliver(letters[round-1])
			if round%25 == 0 {
				box.renumber(append(letters, history...)...)
			}
			k.run("--keep")
		}
		sameSet(t, w.newSubjects(), subjects)
		equal(t, len(w.newSubjects("--since", "all", "--no-fetch")), len(history)+len(letters))
	})
}
