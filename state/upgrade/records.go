package upgrade

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/state"
)

func (m *migration) importNextFeed(tx *state.Tx) error {
	id := m.feedIDs[m.progress.Feeds]
	old := m.old.Feeds[id]
	m.progress.Feeds++
	return errors.Join(
		tx.SaveMarks(id, nil, old.marks()),
		tx.SaveFeedRecord(state.FeedRecord{ID: id, Revision: old.revision(), Changed: old.Changed, Served: old.Served}),
		tx.AddNotice(id, state.NoticeBacklog, old.Unprinted[state.NoticeBacklog]),
		tx.AddNotice(id, state.NoticeFiltered, old.Unprinted[state.NoticeFiltered]))
}

// importRecords ends the import with what refers to the items.
func (m *migration) importRecords(tx *state.Tx) error {
	if !m.progress.HasRecords {
		if err := errors.Join(m.importBatches(tx), m.importDigests(tx)); err != nil {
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
			if item == nil && m.queued[ref.ID] {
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
func (m *migration) importBatches(tx *state.Tx) error {
	waiting, waitingErr := tx.Queue.Waiting(state.KindNew)
	notices, noticesErr := tx.Queue.Notices()
	if err := cmp.Or(waitingErr, noticesErr); err != nil {
		return err
	}
	for _, old := range m.old.Batches {
		batch := state.Batch{ID: old.ID, View: old.View}
		isPrinted := sets.Of(old.Items)
		for _, news := range waiting {
			if isPrinted[news.Item.ID] {
				batch.Positions = append(batch.Positions, news.Position)
			}
		}
		for _, notice := range notices {
			if old.Counts[notice.Feed][notice.Kind] >= notice.Count {
				batch.Notices = append(batch.Notices, notice.Number)
			}
		}
		err := tx.KeepBatch(batch)
		if err == nil && m.acked[batch.ID] {
			_, err = tx.Settle(batch, state.OutcomePrinted, time.Now())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *migration) importDigests(tx *state.Tx) error {
	data, err := files.ReadIfExists(m.store.Path(digestsFile))
	if data == nil {
		return err
	}
	var file struct {
		Days []oldDigest `json:"days"`
	}
	lacksDay := func(old oldDigest) bool { return old.Day == "" }
	isSound := json.Unmarshal(data, &file) == nil && !slices.ContainsFunc(file.Days, lacksDay)
	if !isSound {
		m.store.Warn(digestsFile + " is corrupt; the next digest starts afresh")
		return nil
	}
	log := &state.DigestLog{}
	for _, old := range file.Days {
		old.DigestDay.From = m.positionOf(old.From)
		old.DigestDay.To = m.positionOf(old.To)
		log.Days = append(log.Days, &old.DigestDay)
	}
	return tx.SaveDigestLog(log)
}

// positionOf returns the position of the news up to which the archive had been written at some moment.
// If a wrong clock made a later day grow before an earlier one, a digest repeats items and loses none.
func (m *migration) positionOf(moment map[string]int64) int64 {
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
