package state

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/state/novelty"
	"github.com/rss-ingest/rss-ingest/state/upgrade/format1"
)

// importEssentials imports the next feed's marks or, after the last feed, the batches and digests.
func (m *migration) importEssentials(tx *Tx) error {
	old, err := m.oldState()
	if err != nil {
		return err
	}
	if m.feedIDs == nil {
		m.feedIDs = slices.Sorted(maps.Keys(old.Feeds))
	}
	if m.progress.Feeds < len(m.feedIDs) {
		id := m.feedIDs[m.progress.Feeds]
		m.progress.Feeds++
		return importFeed(tx, id, old.Feeds[id])
	}
	if err := m.importBatches(tx, old); err != nil {
		return err
	}
	m.progress.Ready = true
	return m.importDigests(tx)
}

func importFeed(tx *Tx, id string, old *format1.Cursor) error {
	var marks []novelty.Mark
	for _, mark := range old.Marks() {
		identity := feed.Identity{GUID: mark.GUID, Link: mark.Link, Title: mark.Title, Text: mark.Text, Date: mark.Date}
		marks = append(marks, novelty.Mark{Key: mark.Key, Identity: identity, Unlisted: mark.Unlisted})
	}
	// Rows go in fastest in the order of the table.
	slices.SortStableFunc(marks, func(a, b novelty.Mark) int { return cmp.Compare(int64(a.Key), int64(b.Key)) })
	record := FeedRecord{ID: id, Revision: revisionOf(old), Changed: old.Changed, Served: old.Served}
	return errors.Join(
		tx.SaveMarks(id, nil, marks),
		tx.SaveFeedRecord(record),
		tx.AddNotice(id, NoticeBacklog, old.Unprinted.Backlog),
		tx.AddNotice(id, NoticeFiltered, old.Unprinted.Filtered))
}

// queuedRef is an item of the old queue.
type queuedRef struct {
	format1.Ref
	feedID  string
	inBatch bool
}

// oldQueue returns the old queue in the order of its import: the items of open batches, and then the oldest first.
func (m *migration) oldQueue() ([]queuedRef, error) {
	if m.queue != nil {
		return m.queue, nil
	}
	old, err := m.oldState()
	if err != nil {
		return nil, err
	}
	inBatch := map[string]bool{}
	for _, batch := range old.Batches {
		for _, id := range batch.Items {
			inBatch[id] = true
		}
	}
	var printed, unprinted []queuedRef
	for feedID, cursor := range old.Feeds {
		for _, ref := range cursor.Queue {
			queued := queuedRef{Ref: ref, feedID: feedID, inBatch: inBatch[ref.ID]}
			if queued.inBatch {
				printed = append(printed, queued)
			} else {
				unprinted = append(unprinted, queued)
			}
		}
	}
	byArrival := func(a, b queuedRef) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.ID, b.ID))
	}
	slices.SortFunc(printed, byArrival)
	slices.SortFunc(unprinted, byArrival)
	m.queue = slices.Concat(printed, unprinted)
	return m.queue, nil
}

func (m *migration) importNextQueued(tx *Tx) error {
	queue, err := m.oldQueue()
	if err != nil {
		return err
	}
	if m.progress.Queued >= len(queue) {
		m.progress.QueueDone = true
		return nil
	}
	_, err = m.importQueued(tx, queue[m.progress.Queued])
	return err
}

// importQueued queues the next item of the old queue, and returns its position, or 0 if its line is gone.
func (m *migration) importQueued(tx *Tx, ref queuedRef) (position int64, err error) {
	m.progress.Queued++
	line, err := m.archive.Item(ref.Ref)
	if err != nil {
		return 0, err
	}
	if line == nil {
		// The notice sends the agent to a backfill, which finds the item if its feed still lists it.
		return 0, tx.AddNotice(ref.feedID, NoticeBacklog, 1)
	}
	item, _, err := m.importItem(tx, line)
	if err != nil {
		return 0, err
	}
	return m.addNews(tx, line, item, OutcomeWaiting)
}

// importBatches keeps the id of each batch, so that an agent can acknowledge what the first release printed.
func (m *migration) importBatches(tx *Tx, old *format1.State) error {
	notices, err := tx.Notices()
	if err != nil {
		return err
	}
	queue, err := m.oldQueue()
	if err != nil {
		return err
	}
	positions := map[string]int64{}
	for _, ref := range queue {
		if !ref.inBatch {
			break
		}
		positions[ref.ID], err = m.importQueued(tx, ref)
		if err != nil {
			return err
		}
	}

	for _, from := range old.Batches {
		view := View{Feeds: from.View.Feeds, Brief: from.View.Brief, MaxPerFeed: from.View.MaxPerFeed}
		batch := Batch{ID: from.ID, View: view, Notices: noticesToldIn(from, notices)}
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
func noticesToldIn(batch format1.Batch, notices []Notice) []int64 {
	var numbers []int64
	for _, notice := range notices {
		counts := batch.Counts[notice.Feed]
		told := map[NoticeKind]int{NoticeBacklog: counts.Backlog, NoticeFiltered: counts.Filtered}
		if told[notice.Kind] >= notice.Count {
			numbers = append(numbers, notice.Number)
		}
	}
	return numbers
}

func (m *migration) importDigests(tx *Tx) error {
	digests, err := format1.ReadDigests(m.db.store.Dir)
	if errors.Is(err, format1.ErrCorruptDigests) {
		m.db.store.Warn(err.Error() + "; the next digest starts afresh")
		return nil
	}
	if err != nil || len(digests) == 0 {
		return err
	}
	log := &DigestLog{}
	for _, old := range digests {
		log.Days = append(log.Days, &DigestDay{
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
