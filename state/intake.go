package state

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// Intake adds one run's items to the archive. Bodies are written as each feed
// is read, with no lock, so that memory stays flat; nothing refers to them
// until Commit. It is safe for concurrent use.
type Intake struct {
	store   *Store
	day     string
	mutex   sync.Mutex
	content *os.File
}

// Intake starts adding items that arrive now.
func (s *Store) Intake(now time.Time) *Intake { return &Intake{store: s, day: DayOf(now)} }

// Close releases the content file.
func (in *Intake) Close() {
	if in.content != nil {
		_ = in.content.Close()
	}
}

func (in *Intake) openForAppend(extension string) (*os.File, error) {
	if err := os.MkdirAll(in.store.Path(archiveDir), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(in.store.Path(archiveDir, in.day+extension), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

// WriteContent stores bodies. The Content spans of items, given relative to bodies, become absolute.
func (in *Intake) WriteContent(bodies []byte, items []*Item) (err error) {
	if len(items) == 0 {
		return nil
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.content == nil {
		if in.content, err = in.openForAppend(contentExtension); err != nil {
			return err
		}
	}
	if _, err := in.content.Write(bodies); err != nil {
		return err
	}
	// Another run may be appending too; only our own position says where the bytes went.
	end, err := in.content.Seek(0, io.SeekCurrent)
	for _, item := range items {
		item.Day = in.day
		item.Content[0] += end - int64(len(bodies))
	}
	return err
}

// Name gives each item its id: the one it already has in the archive, else the
// shortest free prefix of its key. It returns the lines that items already have, by key.
// The caller holds a Tx.
func (a *Archive) Name(items []*Item) (map[string]*Item, error) {
	existing, owners := map[string]*Item{}, make(map[string]string, len(items)) // owners maps an id to its key
	wanted := make(map[string]bool, len(items))
	for _, item := range items {
		wanted[item.Key[:shortID]] = true
	}
	days, err := a.Days()
	if err != nil || len(items) == 0 {
		return nil, err
	}
	for line, err := range a.lines(days) {
		if err != nil {
			return nil, err
		}
		if key, _, _ := line.head(); wanted[string(key[:min(len(key), shortID)])] {
			if item := line.Item(); item != nil {
				existing[item.Key], owners[item.ID] = item, item.Key
			}
		}
	}
	for _, item := range items {
		if old := existing[item.Key]; old != nil {
			item.ID = old.ID
			continue
		}
		length := shortID
		for owner, taken := owners[item.Key[:length]]; taken && owner != item.Key; owner, taken = owners[item.Key[:length]] {
			length++
		}
		item.ID = item.Key[:length]
		owners[item.ID] = item.Key
	}
	return existing, nil
}

// Commit appends the lines of named items and makes them and their bodies durable. The caller holds a Tx.
func (in *Intake) Commit(items []*Item, now time.Time) error {
	if len(items) == 0 {
		return nil
	}
	for _, item := range items {
		item.Arrived = now.UTC().Truncate(time.Millisecond)
	}
	// The bodies go to disk while the lines are encoded, and are there before any line is.
	synced := make(chan error, 1)
	go func() { synced <- in.content.Sync() }()
	file, err := in.openForAppend(linesExtension)
	if err != nil {
		return errors.Join(err, <-synced)
	}
	err = appendLines(file, items, sync.OnceValue(func() error { return <-synced }))
	if err = errors.Join(err, syncAndClose(file)); err != nil {
		return fmt.Errorf("writing the archive: %w", err)
	}
	syncFolder(in.store.Path(archiveDir))
	return nil
}

// CommitAlone names and commits those items that the archive lacks. It takes the lock, and does not touch state.json.
func (in *Intake) CommitAlone(ctx context.Context, items []*Item, now func() time.Time) error {
	unlock, err := in.store.lock(ctx, "state", lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	archive := in.store.Archive()
	defer archive.Close()
	existing, err := archive.Name(items)
	if err != nil {
		return err
	}
	return in.Commit(slices.DeleteFunc(items, func(item *Item) bool { return existing[item.Key] != nil }), now())
}

func appendLines(file *os.File, items []*Item, bodiesAreSafe func() error) error {
	const chunk = 1 << 20
	var pending bytes.Buffer
	offset, err := file.Seek(0, io.SeekEnd)
	if last, _ := bufio.NewReader(io.NewSectionReader(file, offset-1, 1)).ReadByte(); offset > 0 && last != '\n' {
		pending.WriteString("torn\n") // the line that a crash left must stay unreadable, or its item would count as archived
	}
	encoder := json.NewEncoder(&pending)
	encoder.SetEscapeHTML(false)
	for i := 0; i < len(items) && err == nil; i++ {
		items[i].Offset = offset + int64(pending.Len())
		if err = encoder.Encode(items[i]); err == nil && (pending.Len() > chunk || i == len(items)-1) {
			if err = bodiesAreSafe(); err == nil {
				offset += int64(pending.Len())
				_, err = pending.WriteTo(file)
			}
		}
	}
	return errors.Join(err, bodiesAreSafe())
}

// Expire deletes the days that are past retention, except those that queued items are in.
func (tx *Tx) Expire(retention time.Duration, now time.Time) {
	entries, _ := os.ReadDir(tx.store.Path(archiveDir))
	oldestKept := DayOf(now.Add(-retention))
	if len(entries) == 0 || entries[0].Name() >= oldestKept {
		return
	}
	needed := map[string]bool{}
	for _, cursor := range tx.Feeds {
		for _, ref := range cursor.Queue {
			needed[ref.Day] = true
		}
	}
	for _, entry := range entries {
		day, _, _ := strings.Cut(entry.Name(), ".")
		if _, err := time.Parse(time.DateOnly, day); err == nil && day < oldestKept && !needed[day] {
			_ = os.Remove(tx.store.Path(archiveDir, entry.Name())) // the next poll tries again
		}
	}
}
