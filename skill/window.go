package skill

import (
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

// Window is a span of publish times, as the user wrote it.
type Window struct {
	Since string // a duration, or "all"
	Start string // a date or an RFC 3339 time
	End   string // likewise; a date includes its whole day
}

// span is a Window at a given moment. A zero bound is open.
type span struct{ start, end time.Time }

func (w Window) at(now time.Time) (span, error) {
	var s span
	var err error
	if w.Since != "" && w.Start != "" {
		return s, Usagef("give --since or --start, not both")
	}
	if w.Since != "" && !strings.EqualFold(w.Since, "all") {
		var length Duration
		if err := length.UnmarshalText([]byte(w.Since)); err != nil || length == 0 {
			return s, Usagef("--since %q is not \"all\" or a duration such as 90m, 36h, 7d or 2w", w.Since)
		}
		s.start = now.Add(-time.Duration(length))
	} else if s.start, err = parseBound("--start", w.Start, 0); err != nil {
		return s, err
	}
	if s.end, err = parseBound("--end", w.End, day-time.Nanosecond); err != nil {
		return s, err
	}
	if !s.end.IsZero() && s.end.Before(s.start) {
		return s, Usagef("the window ends before it starts")
	}
	return s, nil
}

// parseBound reads a date as UTC, which is how dates are printed.
func parseBound(flag, value string, intoDay time.Duration) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	if date, err := time.Parse(time.DateOnly, value); err == nil {
		return date.Add(intoDay), nil
	}
	moment, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return moment, Usagef("%s %q is not a date such as 2027-01-31 or a time such as 2027-01-31T08:00:00Z", flag, value)
	}
	return moment, nil
}

// holds places an undated item in no window but the unbounded one.
func (s span) holds(published time.Time) bool {
	if published.IsZero() {
		return s == span{}
	}
	return !published.Before(s.start) && (s.end.IsZero() || !published.After(s.end))
}

// holdsItem lets an undated item count from when it arrived as news.
func (s span) holdsItem(item *state.Item) bool {
	return s.holds(item.Published) || item.Status == state.Queued && s.holds(item.When())
}
