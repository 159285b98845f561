package upgrade

import (
	"cmp"
	"errors"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
	"github.com/rss-ingest/rss-ingest/state/upgrade/format1"
)

func (m *migration) importNextFeed(tx *state.Tx) error {
	id := m.feedIDs[m.progress.Feeds]
	old := m.old.Feeds[id]
	m.progress.Feeds++

	var marks []novelty.Mark
	for _, mark := range old.Marks() {
		identity := feed.Identity{GUID: mark.GUID, Link: mark.Link, Title: mark.Title, Text: mark.Text, Date: mark.Date}
		marks = append(marks, novelty.Mark{Key: mark.Key, Identity: identity, Unlisted: mark.Unlisted})
	}
	// Rows go in fastest in the order of the table.
	slices.SortStableFunc(marks, func(a, b novelty.Mark) int { return cmp.Compare(int64(a.Key), int64(b.Key)) })
	record := state.FeedRecord{ID: id, Revision: revisionOf(old), Changed: old.Changed, Served: old.Served}
	return errors.Join(
		tx.SaveMarks(id, nil, marks),
		tx.SaveFeedRecord(record),
		tx.AddNotice(id, state.NoticeBacklog, old.Unprinted.Backlog),
		tx.AddNotice(id, state.NoticeFiltered, old.Unprinted.Filtered))
}

// importRecords ends the import with what refers to the items.
func (m *migration) importRecords(tx *state.Tx) error {
	waiting, err := tx.Queue.Waiting(state.KindNew)
	if err != nil {
		return err
	}
	positions := map[string]int64{}
	for _, news := range waiting {
		positions[news.Item.ID] = news.Position
	}
	if !m.progress.HasRecords {
		if err := errors.Join(m.importBatches(tx, positions), m.importDigests(tx)); err != nil {
			return err
		}
	}
	m.progress.HasRecords = true
	m.progress.HasQueue = true
	return m.countLostItems(tx)
}

// countLostItems leaves a notice of the queued items whose lines are gone.
// That sends the agent to a backfill, which finds them if their feeds still list them.
func (m *migration) countLostItems(tx *state.Tx) error {
	for feedID, cursor := range m.old.Feeds {
		lost := 0
		for _, ref := range cursor.Queue {
			item, err := tx.Items.ByID(ref.ID)
			if err != nil {
				return err
			}
			if item == nil {
				lost++
			}
		}
		if err := tx.AddNotice(feedID, state.NoticeBacklog, lost); err != nil {
			return err
		}
	}
	return nil
}

// importBatches keeps the id of each batch, so that an agent can acknowledge what the first release printed.
func (m *migration) importBatches(tx *state.Tx, positions map[string]int64) error {
	notices, err := tx.Queue.Notices()
	if err != nil {
		return err
	}
	for _, from := range m.old.Batches {
		view := state.View{Feeds: from.View.Feeds, Brief: from.View.Brief, MaxPerFeed: from.View.MaxPerFeed}
		batch := state.Batch{ID: from.ID, View: view, Notices: noticesToldIn(from, notices)}
		for _, id := range from.Items {
			if positions[id] != 0 {
				batch.Positions = append(batch.Positions, positions[id])
			}
		}
		if err := tx.KeepBatch(batch); err != nil {
			return err
		}
	}
	return nil
}

// noticesToldIn returns the numbers of the notices whose whole count a batch has told.
func noticesToldIn(batch format1.Batch, notices []state.Notice) []int64 {
	var numbers []int64
	for _, notice := range notices {
		counts := batch.Counts[notice.Feed]
		told := map[state.NoticeKind]int{state.NoticeBacklog: counts.Backlog, state.NoticeFiltered: counts.Filtered}
		if told[notice.Kind] >= notice.Count {
			numbers = append(numbers, notice.Number)
		}
	}
	return numbers
}

func (m *migration) importDigests(tx *state.Tx) error {
	digests, err := format1.ReadDigests(m.store.Dir)
	if errors.Is(err, format1.ErrCorruptDigests) {
		m.store.Warn(err.Error() + "; the next digest starts afresh")
		return nil
	}
	if err != nil {
		return err
	}
	if len(digests) == 0 {
		return nil
	}
	log := &state.DigestLog{}
	for _, old := range digests {
		log.Days = append(log.Days, &state.DigestDay{
			Day:       old.Day,
			From:      m.positionOf(old.From),
			To:        m.positionOf(old.To),
			NotBefore: old.NotBefore,
			Shown:     old.Shown,
			Told:      old.Told,
			File:      old.File,
			Due:       old.Due,
			Delivered: old.Delivered,
			Done:      old.Done,
		})
	}
	return tx.SaveDigestLog(log)
}

// positionOf returns the position of the news up to which the archive had been written at some moment.
// If a wrong clock made a later day grow before an earlier one, a digest repeats items and loses none.
func (m *migration) positionOf(moment format1.Position) int64 {
	position := m.progress.Base
	for _, day := range m.Days {
		length := min(moment[day.Name], day.Size)
		position = m.numberAt(day.Name, length)
		if length < day.Size {
			break
		}
	}
	return position
}
