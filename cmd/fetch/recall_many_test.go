package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// withNotedPages returns a workspace whose pages each have one note. The higher its number, the older that is.
func withNotedPages(t *testing.T, count int) *workspace {
	t.Parallel()
	w := newWorkspace(t)
	for i := range count {
		date := time.Now().AddDate(0, 0, -i).Format(time.DateOnly)
		w.write(ownPage(fmt.Sprint("Topic ", i)),
			fmt.Sprintf("## Timeline\n\n- %s — It is about thing%dx. ([Wire](https://wire.example/%[2]d)) ^n%05[2]d\n", date, i))
	}
	return w
}

func TestRecallOfALongPeriodGivesEveryPageOnceWithItsNote(t *testing.T) {
	const pages = 250
	w := withNotedPages(t, pages)
	answer := w.ok("recall", "--since", "400d")
	all := answer
	for strings.Contains(answer, "--from") {
		answer = w.ok(nextArgs(answer)...)
		all += answer
	}
	for i := range pages {
		equal(t, strings.Count(all, fmt.Sprintf("about thing%dx.", i)), 1)
	}
}

func TestRecallFindsAWordOnTheOldestOfManyPages(t *testing.T) {
	w := withNotedPages(t, 250)
	holds(t, w.ok("recall", "thing249x"), "[[Topic 249]]", "about thing249x.")
}
