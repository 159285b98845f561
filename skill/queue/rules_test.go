package queue

import (
	"testing"

	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

func TestOnlyTheSentencesThatDifferAreTold(t *testing.T) {
	for name, c := range map[string]struct {
		before, after novelty.Version
		was, now      string
	}{
		"a figure": {
			novelty.Version{Title: "Pier", HTML: "It opened. It is 80 m long. People came."},
			novelty.Version{Title: "Pier", HTML: "It opened. It is 90 m long. People came."},
			"It is 80 m long.", "It is 90 m long.",
		},
		"after an abbreviation": {
			novelty.Version{HTML: "It rained. Dr. Ames was charged."},
			novelty.Version{HTML: "It rained. Dr. Ames was cleared."},
			"Dr. Ames was charged.", "Dr. Ames was cleared.",
		},
		"the title too": {
			novelty.Version{Title: "Pier opens", HTML: "It cost 2 million."},
			novelty.Version{Title: "Pier closes", HTML: "It cost 3 million."},
			"Pier opens; It cost 2 million.", "Pier closes; It cost 3 million.",
		},
		"an added sentence": {
			novelty.Version{HTML: "码头开放了。"},
			novelty.Version{HTML: "码头开放了。全长九十米。"},
			"", "全长九十米。",
		},
		"only markup": {novelty.Version{HTML: "It opened."}, novelty.Version{HTML: "<p>It <b>opened</b>.</p>"}, "", ""},
	} {
		if was, now := differingPassages(c.before, c.after); was != c.was || now != c.now {
			t.Errorf("%s: got %q and %q", name, was, now)
		}
	}
}

func TestABookmarkReadsBackOrIsRefused(t *testing.T) {
	for _, want := range []bookmark{
		{lastNumber: 255, afterID: "k3f9x2ab"},
		{lastNumber: 9000, stretch: state.Place{Feed: "4tq8w1zc", Dated: 1_800_000_000, Number: 17}},
	} {
		got, err := parseBookmark(want.String())
		if err != nil {
			t.Fatal(err)
		}
		if got != want {
			t.Errorf("%s: got %+v", want, got)
		}
	}
	for _, token := range []string{"", "ff", "zz.k3f9x2ab", "ff.k3f9x2ab.4tq8w1zc", "ff.a.b.1.2.3"} {
		if _, err := parseBookmark(token); err == nil {
			t.Errorf("%q was taken", token)
		}
	}
}
