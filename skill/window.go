package skill

import (
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/state"
)

// TypedWindow is a span of publish times, as the user wrote it.
type TypedWindow struct {
	Since string // a duration, or "all"
	Start string // a date or an RFC 3339 time
	End   string // likewise; a date includes its whole day
}

// At returns the times that the window stands for at a given moment.
func (w TypedWindow) At(now time.Time) (window state.Window, err error) {
	if w.Since != "" && w.Start != "" {
		return window, BadOptionf("since", "and a start cannot both be given")
	}
	window.Start, err = parseBound("start", w.Start, 0)
	if err != nil {
		return window, err
	}
	if w.Since != "" && !strings.EqualFold(w.Since, "all") {
		var length config.Duration
		if length.UnmarshalText([]byte(w.Since)) != nil || length == 0 {
			return window, BadOptionf("since", `%q is not "all" or a duration such as 90m, 36h, 7d or 2w`, w.Since)
		}
		window.Start = now.Truncate(time.Second).Add(-time.Duration(length))
	}
	window.End, err = parseBound("end", w.End, config.Day-time.Nanosecond)
	if err != nil {
		return window, err
	}
	if !window.End.IsZero() && window.End.Before(window.Start) {
		return window, Usagef("the window ends before it starts")
	}
	return window, nil
}

// parseBound reads a date as UTC, which is how dates are printed, and goes intoDay from its start.
func parseBound(option, value string, intoDay time.Duration) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	if date, err := time.Parse(time.DateOnly, value); err == nil {
		return date.Add(intoDay), nil
	}
	moment, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return moment, BadOptionf(option,
			"%q is not a date such as 2027-01-31 or a time such as 2027-01-31T08:00:00Z", value)
	}
	return moment, nil
}
