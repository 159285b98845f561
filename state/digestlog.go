package state

import (
	"cmp"
	"context"
	"slices"
	"time"
)

const (
	keptDigests     = 7
	firstDigestSpan = 24 * time.Hour
	// digestPatience allows for another digest that is waiting on a model.
	digestPatience = 5 * time.Minute
)

// Digests reads the log of the daily digests.
type Digests struct{ db *DB }

// DigestLog is how far into the news the daily digests have read. A digest never touches the agent's queue.
type DigestLog struct {
	Days []*DigestDay // in the order in which they were begun
}

// DigestDay is one day's digest. It takes the new items whose positions are after From and up to To.
type DigestDay struct {
	Day       string    `json:"day"`
	From      int64     `json:"from"`
	To        int64     `json:"to"`
	NotBefore time.Time `json:"not_before,omitzero"` // bounds the first digest, which has no From
	// Since and Until are the times of From and To, which the vault's changes go by.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`

	Shown []string `json:"shown"`          // the item that stood for each story
	Told  []string `json:"told,omitempty"` // those stories' other reports, and their earlier copies
	File  string   `json:"file,omitempty"`
	// Due is set once the file is written and is to be delivered. Delivered lists the targets that have it.
	Due       bool     `json:"due,omitempty"`
	Delivered []string `json:"delivered,omitempty"`
	Done      bool     `json:"done,omitempty"`
	// Posting is the text of which a webhook has had a part, until it is done.
	Posting string `json:"posting,omitempty"`
}

// AwaitsDelivery reports whether some target does not have the digest yet.
func (d *DigestDay) AwaitsDelivery() bool { return d.Due && !d.Done }

// ItemsOf returns the items that a day's digest takes, in the order in which they came.
func (d Digests) ItemsOf(digest *DigestDay) ([]*Item, error) {
	arrivals, err := d.db.newsWhere(
		"position > ? AND position <= ? AND queued >= ? AND "+isArrival+" ORDER BY position",
		digest.From, digest.To, digest.NotBefore.UnixMilli())
	return ItemsOf(arrivals), err
}

// Find returns a day's digest, or nil.
func (l *DigestLog) Find(day string) *DigestDay {
	i := slices.IndexFunc(l.Days, func(digest *DigestDay) bool { return digest.Day == day })
	if i < 0 {
		return nil
	}
	return l.Days[i]
}

// Begin returns a day's digest. If there is none, it adds one that goes on from the latest.
func (l *DigestLog) Begin(day string, now time.Time) *DigestDay {
	if found := l.Find(day); found != nil {
		return found
	}
	begun := &DigestDay{Day: day, NotBefore: now.Add(-firstDigestSpan).UTC()}
	if previous := l.Latest(); previous != nil {
		begun = &DigestDay{Day: day, From: previous.To, Since: previous.Until}
	}
	l.Days = append(l.Days, begun)
	return begun
}

// ChangesSince returns the time from which the digest reports changes in the vault.
func (d *DigestDay) ChangesSince(now time.Time) time.Time {
	return cmp.Or(d.Since, d.NotBefore, now.Add(-firstDigestSpan))
}

// Latest returns the digest that was begun last, or nil.
func (l *DigestLog) Latest() *DigestDay {
	if len(l.Days) == 0 {
		return nil
	}
	return l.Days[len(l.Days)-1]
}

// Log reads the log.
func (d Digests) Log() (*DigestLog, error) {
	days, err := column[DigestDay](d.db, "SELECT record FROM digests ORDER BY number")
	log := &DigestLog{}
	for _, digest := range days {
		// The day names a file that is read, sent and removed, and an agent may be able to write this record.
		if _, err := time.Parse(time.DateOnly, digest.Day); err == nil {
			log.Days = append(log.Days, &digest)
		}
	}
	return log, err
}

// Lock keeps digests and their deliveries from overlapping, and returns the log.
func (d Digests) Lock(ctx context.Context) (log *DigestLog, unlock func(), err error) {
	if err := d.db.Create(ctx); err != nil {
		return nil, nil, err
	}
	unlock, err = d.db.store.lock(ctx, "digests", digestPatience)
	if err != nil {
		return nil, nil, err
	}
	log, err = d.Log()
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return log, unlock, nil
}

// SaveDigestLog writes the last days of the log. The caller holds Digests.Lock.
func (tx *Tx) SaveDigestLog(log *DigestLog) error {
	if err := tx.exec("DELETE FROM digests"); err != nil {
		return err
	}
	for _, digest := range log.Days[max(0, len(log.Days)-keptDigests):] {
		if err := tx.exec("INSERT INTO digests (record) VALUES (?)", *digest); err != nil {
			return err
		}
	}
	return nil
}
