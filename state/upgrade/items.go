package upgrade

import (
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/upgrade/format1"
)

// numberAt gives a line of the old archive a number by where it ends. The item gets that
// number, and its news that position, so they are in their order of arrival whenever they are imported.
func (m *migration) numberAt(dayName string, end int64) int64 {
	number := m.progress.Base
	for _, day := range m.Days {
		if day.Name == dayName {
			break
		}
		number += day.Size / format1.MinLine
	}
	return number + end/format1.MinLine
}

// reserveNumbers begins the work. Items that arrive later are numbered after all the old ones.
func (m *migration) reserveNumbers(tx *state.Tx) error {
	count := m.bytesUpTo(len(m.Days)) / format1.MinLine
	base, err := tx.ReserveNumbers(count)
	if err != nil {
		return err
	}
	m.progress = progress{Stamp: m.Stamp, Base: base, Days: len(m.Days)}
	if len(m.Days) > 0 {
		m.progress.End = m.Days[len(m.Days)-1].Size
	}
	// The old items come with their earlier copies.
	return state.ComparedMemo.Save(tx, base+count)
}

// importLines imports a few of the last lines that are left.
// Going backwards, the first line of a key is the one that counts.
func (m *migration) importLines(tx *state.Tx) error {
	const maxLines = 50
	lines, rest, err := m.archive.Before(m.Days[m.progress.Days-1].Name, m.progress.End, maxLines)
	if err != nil {
		return err
	}
	for _, line := range lines {
		if err := m.importItem(tx, line); err != nil {
			return err
		}
	}
	m.progress.End = rest
	if rest > 0 {
		return nil
	}
	m.progress.Days--
	if m.progress.Days > 0 {
		m.progress.End = m.Days[m.progress.Days-1].Size
	}
	return nil
}

// importItem archives an item under its old id, unless one with its key is there.
func (m *migration) importItem(tx *state.Tx, line *format1.Line) error {
	html, err := m.archive.HTML(line)
	if err != nil {
		return err
	}
	hide := m.secrets[line.Feed].Hide
	item := &state.Item{
		Number:    m.numberAt(line.Day, line.End),
		ID:        line.ID,
		Key:       line.Key,
		Feed:      line.Feed,
		FeedName:  hide(line.FeedName),
		Status:    state.Status(line.Status),
		Arrived:   line.Arrived,
		Published: line.Published,
		Title:     hide(line.Title),
		Link:      hide(line.Link),
		TextSum:   line.TextSum,
		Extras:    state.Extras{Author: hide(line.Author), Enclosure: hide(line.Enclosure), Comments: hide(line.Comments)},
	}
	if line.First != nil {
		item.First = &state.Copy{ID: line.First.ID, Feed: m.hideAny(line.First.Feed), Link: m.hideAny(line.First.Link)}
	}
	item, added, err := tx.AddItem(*item, state.Compress(hide(html)))
	switch {
	case err != nil:
		return err
	case !added:
		return nil
	case m.queued[line.ID]:
		return tx.ImportNews(item, state.OutcomeWaiting)
	case item.Status == state.StatusQueued:
		// Format 1 does not say whether it was acknowledged.
		return tx.ImportNews(item, state.OutcomePrinted)
	}
	return nil
}

// hideAny is for a text that may come from any feed.
func (m *migration) hideAny(text string) string {
	for _, secrets := range m.secrets {
		text = secrets.Hide(text)
	}
	return text
}
