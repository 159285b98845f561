package state

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"
)

const (
	digestLogFile = "digests.json"
	keptDigests   = 7
	// digestPatience allows for another digest that is waiting on a model.
	digestPatience = 5 * time.Minute
)

// DigestLog is digests.json: how far into the archive the digests have read. It
// is apart from state.json because a digest never touches the agent's queue.
type DigestLog struct {
	Version int          `json:"version"`
	Days    []*DigestDay `json:"days"` // in the order they were first made
}

// Position is a moment in the life of the archive: the length of each day's file.
type Position map[string]int64

// DigestDay is one day's digest. It takes the queued items whose lines end after From and by To.
type DigestDay struct {
	Day       string    `json:"day"`
	From      Position  `json:"from"`
	To        Position  `json:"to"`
	NotBefore time.Time `json:"not_before,omitzero"` // bounds the first digest, which has no From
	Shown     []string  `json:"shown"`
	Told      []string  `json:"told,omitempty"` // earlier items, of which a later copy was shown
	File      string    `json:"file,omitempty"`
	// Due is set once the file is written and is to be delivered. Delivered lists the targets that have it.
	Due       bool     `json:"due,omitempty"`
	Delivered []string `json:"delivered,omitempty"`
	Done      bool     `json:"done,omitempty"`
}

// Position returns how far the archive has been written.
func (a *Archive) Position() (Position, error) {
	days, err := a.Days()
	position := Position{}
	for _, day := range days {
		if info, err := os.Stat(a.store.Path(archiveDir, day+linesExtension)); err == nil {
			position[day] = info.Size()
		}
	}
	return position, err
}

// Arrivals returns the items that a day's digest takes.
func (a *Archive) Arrivals(digest *DigestDay) ([]*Item, error) {
	days := slices.DeleteFunc(slices.Sorted(maps.Keys(digest.To)), func(day string) bool {
		return digest.To[day] <= digest.From[day] || day < DayOf(digest.NotBefore.Add(-time.Hour))
	})
	return a.Items(days, func(item *Item) bool {
		return item.Status == Queued && item.end > digest.From[item.Day] && item.end <= digest.To[item.Day] && !item.Arrived.Before(digest.NotBefore)
	})
}

// Find returns a day's digest, or nil.
func (l *DigestLog) Find(day string) *DigestDay {
	if i := slices.IndexFunc(l.Days, func(d *DigestDay) bool { return d.Day == day }); i >= 0 {
		return l.Days[i]
	}
	return nil
}

// Latest returns the digest that was begun last, or nil.
func (l *DigestLog) Latest() *DigestDay {
	if len(l.Days) == 0 {
		return nil
	}
	return l.Days[len(l.Days)-1]
}

// DigestLog reads digests.json. A corrupt one reads as empty, so the next digest takes the last 24 hours.
func (s *Store) DigestLog() (*DigestLog, error) {
	data, err := readIfExists(s.Path(digestLogFile))
	log := &DigestLog{}
	if data != nil && (json.Unmarshal(data, log) != nil || slices.Contains(log.Days, nil)) && log.Version <= Version {
		s.Warn("digests.json is corrupt; the next digest starts afresh")
		log = &DigestLog{}
	}
	if log.Version > Version {
		return nil, fmt.Errorf("%s was %w", s.Path(digestLogFile), ErrNewerFormat)
	}
	log.Version = Version
	return log, err
}

// LockDigests keeps digests and their deliveries from overlapping, and returns the log.
func (s *Store) LockDigests(ctx context.Context) (log *DigestLog, unlock func(), err error) {
	if unlock, err = s.lock(ctx, "digests", digestPatience); err != nil {
		return nil, nil, err
	}
	if log, err = s.DigestLog(); err != nil {
		unlock()
		return nil, nil, err
	}
	return log, unlock, nil
}

// SaveDigestLog writes the log. The caller holds LockDigests.
func (s *Store) SaveDigestLog(log *DigestLog) error {
	log.Days = log.Days[max(0, len(log.Days)-keptDigests):]
	data, err := json.Marshal(log)
	if err != nil {
		return err
	}
	return ReplaceFile(s.Path(digestLogFile), append(data, '\n'))
}
