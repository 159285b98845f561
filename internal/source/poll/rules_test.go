package poll

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

var now = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func sourceAt(address string, cursor state.Cursor) *FeedSource {
	subscription := lists.Subscription{ID: "id", Outline: feed.Outline{URL: address}}
	return &FeedSource{Subscription: subscription, Cursor: cursor, Secrets: secret.In(address, false)}
}

func failingFor(span, lastTried time.Duration) *state.Failure {
	return &state.Failure{Since: now.Add(-span), Last: now.Add(-lastTried), Count: 9}
}

func TestWhichFeedsAreLeftAlone(t *testing.T) {
	for name, test := range map[string]struct {
		failure *state.Failure
		hold    time.Duration
		want    bool
	}{
		"well":                          {},
		"failing since yesterday":       {failure: failingFor(day, time.Minute)},
		"failing for days, just tried":  {failure: failingFor(4*day, time.Hour), want: true},
		"failing for days, and rested":  {failure: failingFor(4*day, 7*time.Hour)},
		"failing for weeks":             {failure: failingFor(20*day, 7*time.Hour), want: true},
		"last tried by a clock ahead":   {failure: failingFor(20*day, -day)},
		"gone":                          {failure: &state.Failure{Gone: true}, want: true},
		"its domain is held":            {hold: time.Hour, want: true},
		"held for longer than any asks": {hold: 30 * day},
	} {
		source := sourceAt("https://blog.a.example/feed", state.Cursor{Failure: test.failure})
		err := whyLeftAlone(source, map[string]time.Time{"a.example": now.Add(test.hold)}, now)
		if (err != nil) != test.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFeedsThatMissedTheirTurnGoFirstAndFailingOnesLast(t *testing.T) {
	round := Round{Now: now, Sources: []*FeedSource{
		sourceAt("https://failing.example", state.Cursor{Failure: failingFor(day, time.Hour)}),
		sourceAt("https://well.example", state.Cursor{}),
		sourceAt("https://gone.example", state.Cursor{Failure: &state.Failure{Gone: true}}),
		sourceAt("https://missed.example", state.Cursor{Missed: 1}),
	}}
	outcomes, due := round.schedule()
	var hosts []string
	for _, outcome := range due {
		hosts = append(hosts, link.HostOf(outcome.URL))
	}
	if fmt.Sprint(hosts) != "[missed.example well.example failing.example]" || !errors.Is(outcomes[2].Err, errGone) {
		t.Errorf("got %v, and %v", hosts, outcomes[2].Err)
	}
}

func TestWhenValidatorsAreSent(t *testing.T) {
	all := web.Validators{ETag: "tag", Sum: 7}
	for name, test := range map[string]struct {
		change func(*FeedSource)
		want   web.Validators
	}{
		"just read":                 {func(*FeedSource) {}, all},
		"unchanged for days":        {func(s *FeedSource) { s.Cursor.Changed = now.Add(-2 * day) }, web.Validators{Sum: 7}},
		"its server repeats a tag":  {func(s *FeedSource) { s.Cursor.Stuck = true }, web.Validators{Sum: 7}},
		"the database has lost it":  {func(s *FeedSource) { s.Cursor.Revision++ }, web.Validators{}},
		"it has become a page":      {func(s *FeedSource) { s.Page = true }, web.Validators{}},
		"it has since been starred": {func(s *FeedSource) { s.Starred = true }, web.Validators{}},
	} {
		source := sourceAt("https://a.example", state.Cursor{Validators: all, Revision: 3, Changed: now})
		test.change(source)
		round := Round{Now: now, Stored: map[string]state.FeedRecord{"id": {Revision: 3}}}
		if got, _ := round.validators(source); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWhichSubscriptionReplacesAnother(t *testing.T) {
	old := state.Cursor{URL: "https://a.example/feed?token=***", Title: "Letter"}
	for _, test := range []struct {
		address, title string
		want           bool
	}{
		{"https://a.example/feed?token=renewed", "", true},
		{"https://a.example/feed?format=atom", "Letter", true},
		{"https://a.example/feed?tag=go", "Go", false},
		{"https://b.example/feed", "Letter", false},
	} {
		if replaces(sourceAt(test.address, state.Cursor{Title: test.title}), &old) != test.want {
			t.Errorf("%s: want %v", test.address, test.want)
		}
	}
}

func TestARedesignIsHeldBack(t *testing.T) {
	listed := func(folder string, titles ...string) []feed.Item {
		var items []feed.Item
		for _, title := range titles {
			items = append(items, feed.Item{Title: title, Link: "https://a.example/" + folder + "/" + title})
		}
		return items
	}
	var marks []novelty.Mark
	for _, item := range listed("news", "a", "b") {
		marks = append(marks, novelty.Mark{Identity: item.Identity()})
	}
	const isNew, old, backlog = novelty.New, novelty.Old, novelty.Backlog
	for name, test := range map[string]struct {
		items []feed.Item
		want  []novelty.Fate
	}{
		"a few new posts":              {listed("news", "c", "d"), []novelty.Fate{isNew, isNew}},
		"one repeats an old title":     {listed("2027", "a"), []novelty.Fate{isNew}},
		"all moved, and more are seen": {listed("posts", "c", "a", "b", "z"), []novelty.Fate{isNew, old, old, backlog}},
	} {
		fates := slices.Repeat([]novelty.Fate{isNew}, len(test.items))
		holdBackRedesign(Document{Source: &FeedSource{}, Feed: &feed.Feed{Items: test.items}}, now, marks, fates)
		if !slices.Equal(fates, test.want) {
			t.Errorf("%s: got %v", name, fates)
		}
	}
}
