package main

import (
	"testing"
)

func TestTheOverviewEscapesAPageWithoutANowOnlyOnce(t *testing.T) {
	w, _ := oneFeed(t, fresh("Tram"))
	w.ok("vault", "add", "Topic", idsByTitle(w)["Tram"], "--note", `Line \[4\] is **shut**.`)
	holds(t, w.ok("recall"), `[[Topic]]: Line \[4\] is shut. (`)
}
