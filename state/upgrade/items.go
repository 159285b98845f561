package upgrade

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/state"
)

// numberAt gives a line of the old archive a number by where it ends. The item gets that
// number, and its news that position, so they are in their order of arrival whenever they are imported.
func (m *migration) numberAt(dayName string, end int64) int64 {
	number := m.progress.Base
	for _, day := range m.Days {
		if day.Name == dayName {
			break
		}
		number += day.Size / minLine
	}
	return number + end/minLine
}

// reserveNumbers begins the work. Items that arrive later are numbered after all the old ones.
func (m *migration) reserveNumbers(tx *state.Tx) error {
	count := m.bytesUpTo(len(m.Days)) / minLine
	base, err := tx.ReserveNumbers(count)
	if err != nil {
		return err
	}
	m.progress = progress{Stamp: m.Stamp, Base: base}
	m.leaveDays(len(m.Days))
	// The old items come with their earlier copies.
	return state.ComparedMemo.Save(tx, base+count)
}

// importLines imports the last of the lines that are left, until their day is done or ctx ends.
// Going backwards, the first line of a key is the one that counts.
func (m *migration) importLines(ctx context.Context, tx *state.Tx) error {
	day := m.Days[m.progress.Days-1].Name
	path := m.store.Path(archiveDir, filepath.Base(day))
	lines, err := files.ReadIfExists(path + linesExtension)
	if err != nil {
		return err
	}
	var content io.ReaderAt = strings.NewReader("")
	if file, err := os.Open(path + contentExtension); err == nil {
		defer func() { _ = file.Close() }()
		content = file
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	lines = lines[:min(int64(len(lines)), m.progress.End)]
	for len(lines) > 0 {
		rest, old := cutLastLine(lines)
		if old != nil {
			old.Number = m.numberAt(day, int64(len(lines)))
			if err := m.importItem(tx, old, content); err != nil {
				return err
			}
		}
		lines = rest
		if ctx.Err() != nil && len(lines) > 0 {
			m.progress.End = int64(len(lines))
			return nil
		}
	}
	m.leaveDays(m.progress.Days - 1)
	return nil
}

// leaveDays notes that so many days are left, and all of their lines.
func (m *migration) leaveDays(days int) {
	m.progress.Days = days
	m.progress.End = 0
	if days > 0 {
		m.progress.End = m.Days[days-1].Size
	}
}

// importItem archives an item under its old id, unless one with its key is there.
func (m *migration) importItem(tx *state.Tx, old *oldItem, content io.ReaderAt) error {
	html, err := old.html(content)
	if err != nil {
		return err
	}
	item := &old.Item
	item.FeedName = old.FeedName
	item.TextSum = old.TextSum
	hide := m.secrets[item.Feed].Hide
	for _, text := range []*string{&html, &item.FeedName, &item.Title, &item.Link} {
		*text = hide(*text)
	}
	item.RewriteShown(hide)
	if item.First != nil {
		// Its feed is known only by name.
		for _, secrets := range m.secrets {
			item.First.Feed = secrets.Hide(item.First.Feed)
			item.First.Link = secrets.Hide(item.First.Link)
		}
	}

	item, added, err := tx.AddItem(*item, html)
	if err == nil && added {
		err = tx.SetFirstCopy(item)
	}
	switch {
	case err != nil:
		return err
	case !added:
		return nil
	case m.queued[old.ID]:
		return tx.ImportNews(item, state.OutcomeWaiting)
	case item.Status == state.StatusQueued:
		// Format 1 does not say whether it was acknowledged.
		return tx.ImportNews(item, state.OutcomePrinted)
	}
	return nil
}
