package courier

import (
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

func TestWhenAWebhookIsLeftAlone(t *testing.T) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		failures      int
		ago, askedFor time.Duration
		eager, want   bool
	}{
		"it has not failed":            {},
		"it has just failed":           {failures: 1, ago: 30 * time.Second, want: true},
		"the scheduler comes early":    {failures: 1, ago: 55 * time.Second},
		"the pause doubles":            {failures: 3, ago: 3 * time.Minute, want: true},
		"but not beyond about an hour": {failures: 99, ago: 64 * time.Minute},
		"someone asks for a delivery":  {failures: 3, eager: true},
		"the service asked to wait":    {failures: 1, ago: time.Hour, askedFor: 2 * time.Hour, eager: true, want: true},
		"the clock was set back":       {failures: 1, ago: -time.Hour, askedFor: time.Hour},
	} {
		failed := now.Add(-test.ago)
		hold := state.WebhookHold{Failures: test.failures, Failed: failed, Asked: failed.Add(test.askedFor)}
		courier := Courier{Eager: test.eager, Now: func() time.Time { return now }}
		if got := courier.isHeld(hold); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
