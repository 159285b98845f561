package state

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// AlertLog is how far the news has been searched for alerts, and what became of those that were found.
type AlertLog struct {
	Started  bool     `json:"started"`
	Position int64    `json:"position"` // of the last news that was looked at
	Known    []string `json:"known"`    // the feeds that had been read by then, in the order of their ids

	Waiting  []Alert     `json:"waiting"`
	Told     []Alert     `json:"told"`     // in the last week
	Messages []time.Time `json:"messages"` // when the last few were sent
	// Sending names the headlines of a message that is on its way, and already counts as told.
	Sending string `json:"sending,omitempty"`
}

// Alert is an item that matched the query of an interest.
type Alert struct {
	Item  string    `json:"item"` // its id
	Topic string    `json:"topic"`
	Sent  time.Time `json:"sent,omitzero"`
}

// IsTold reports whether the owner has had a message about the item's story.
func (a Alert) IsTold() bool { return !a.Sent.IsZero() }

// MarkTold moves waiting alerts to those that were told. It leaves a copy of the log as it was.
func (l *AlertLog) MarkTold(alerts []Alert, sent time.Time) {
	if len(alerts) == 0 {
		return
	}
	isAmong := func(waiting Alert) bool { return slices.Contains(alerts, waiting) }
	l.Waiting = slices.DeleteFunc(slices.Clone(l.Waiting), isAmong)
	l.Told = slices.Clip(l.Told)
	for _, alert := range alerts {
		alert.Sent = sent
		l.Told = append(l.Told, alert)
	}
}

// LockAlerts keeps two runs from changing the log at once.
func (db *DB) LockAlerts(ctx context.Context) (unlock func(), err error) {
	return db.store.lock(ctx, "alerts", files.LockPatience)
}
