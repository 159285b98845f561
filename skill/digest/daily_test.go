package digest

import (
	"testing"

	"github.com/rss-ingest/rss-ingest/state"
)

func TestNewerItemsJoinADaysDigestOnlyIfItsReadersWillSeeThem(t *testing.T) {
	items := []*state.Item{{ID: "lead"}, {ID: "copy"}, {ID: "newer"}}
	made := state.DigestDay{Shown: []string{"lead"}, Told: []string{"copy", "lead"}}
	due := made
	due.Due = true
	posted := due
	posted.Posting = "# RSS digest"
	for name, test := range map[string]struct {
		day        state.DigestDay
		request    Request
		maxStories int
		want       bool
	}{
		"the first of the day":            {state.DigestDay{}, Request{}, 1, true},
		"they fit":                        {made, Request{}, 2, true},
		"they do not fit":                 {made, Request{}, 1, false},
		"the first that is delivered":     {made, Request{Deliver: true}, 1, true},
		"a webhook has had a part":        {posted, Request{Deliver: true}, 9, false},
		"the delivery would not see them": {due, Request{Out: "mine.md"}, 9, false},
	} {
		if got := mayExtend(&test.day, items, test.request, test.maxStories); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
