package alert

import (
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

func TestOnlyAFewMessagesGoInAnHour(t *testing.T) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	lookout := Lookout{Now: func() time.Time { return now }}
	for name, test := range map[string]struct {
		minutesAgo []time.Duration
		want       bool
	}{
		"three were sent":        {[]time.Duration{30, 20, 10}, true},
		"four were sent":         {[]time.Duration{59, 30, 20, 0}, false},
		"one is an hour old":     {[]time.Duration{60, 30, 20, 0}, true},
		"the clock was set back": {[]time.Duration{-1, -2, -3, -4}, true},
	} {
		log := state.AlertLog{Waiting: []state.Alert{{Item: "k3"}}}
		for _, minutes := range test.minutesAgo {
			log.Messages = append(log.Messages, now.Add(-minutes*time.Minute))
		}
		if got := lookout.isDue(&log); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
