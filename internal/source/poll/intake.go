package poll

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/filter"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/ids"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// Intake decides what is new in documents, and stores it. It does both under the
// write lock, so two runs that poll one feed at once cannot both find an item new.
type Intake struct {
	DB         *state.DB
	Now        time.Time
	FirstSight time.Duration
	// Rules returns the filters of a source.
	Rules func(*FeedSource) []filter.Rule
	// Orphans are the cursors of the feeds that are no longer subscribed, by id.
	Orphans map[string]state.Cursor

	receipts map[string]receipt // by feed id
}

// receipt is a feed's cursor as storing its document has left it.
type receipt struct {
	state.Cursor
	hadNews bool
}

// Store archives and queues what is new in the documents, and remembers having seen it, all in one transaction.
func (in *Intake) Store(ctx context.Context, documents []Document) error {
	if in.receipts == nil {
		in.receipts = map[string]receipt{}
	}
	return in.DB.Write(ctx, func(tx *state.Tx) error {
		for _, document := range documents {
			if err := in.storeDocument(tx, document); err != nil {
				return err
			}
		}
		return nil
	})
}

func (in *Intake) storeDocument(tx *state.Tx, document Document) error {
	source := document.Titled()
	cursor := &source.Cursor
	if earlier, found := in.receipts[source.ID]; found {
		*cursor = earlier.Cursor // a mailbox comes as several documents
	}
	record, err := in.catchUp(tx, source)
	if err != nil {
		return err
	}
	marks, decision, err := in.decide(tx, source, record, document)
	if err != nil {
		return err
	}
	if source.Page && len(marks) > 0 {
		holdBackRedesign(document, cursor.Changed, marks, decision.Fates)
		tellStatusChanges(document, marks, decision)
	}

	writer := &itemWriter{tx: tx, source: source, now: in.Now, rules: in.Rules(source)}
	if err := writer.writeAll(document.Feed.Items, decision); err != nil {
		return err
	}
	cursor.Revision = max(record.Revision, cursor.Revision) + 1
	// The Python skill's cursor must decide the first document that has items.
	if !document.Feed.Cut && (len(document.Feed.Items) > 0 || cursor.Inherited == nil) {
		cursor.Changed = in.Now
		cursor.Inherited = nil
	}
	in.receipts[source.ID] = receipt{Cursor: *cursor, hadNews: writer.hadNews}

	if err := tx.SaveMarks(source.ID, marks, decision.Marks); err != nil {
		return err
	}
	changed := cursor.Changed
	if document.mail != nil {
		if err := tx.UnlistMarks(source.ID, document.mail.gone, in.Now); err != nil {
			return err
		}
		if document.Feed.Cut {
			changed = record.Changed // see decideMail
		}
	}
	// Forgetting reads all the marks of a feed, so it is done once a day.
	if record.Revision > 0 && !document.Feed.Cut && !record.Changed.Truncate(day).Equal(in.Now.Truncate(day)) {
		if err := tx.ForgetMarks(source.ID, decision.Activity); err != nil {
			return err
		}
	}
	return tx.SaveFeedRecord(
		state.FeedRecord{ID: source.ID, Revision: cursor.Revision, Changed: changed, Served: record.Served})
}

// catchUp brings a source's cursor in line with the database, and returns the feed's record there.
func (in *Intake) catchUp(tx *state.Tx, source *FeedSource) (state.FeedRecord, error) {
	record, err := tx.Seen.Record(source.ID)
	if err != nil {
		return record, err
	}
	if record.Revision == 0 && source.Cursor.Revision == 0 {
		return in.inherit(tx, source, record)
	}
	// Another run has stored a document since, or was killed before it saved the cursor.
	if record.Revision > source.Cursor.Revision && !record.Changed.IsZero() {
		source.Cursor.Changed = record.Changed
		source.Cursor.Inherited = nil
	}
	return record, nil
}

func (in *Intake) decide(
	tx *state.Tx, source *FeedSource, record state.FeedRecord, document Document,
) (before []novelty.Mark, decision novelty.Decision, err error) {
	sighting := novelty.Sighting{
		FeedID:     source.ID,
		Items:      document.Feed.Items,
		Cut:        document.Feed.Cut,
		Now:        in.Now,
		FirstSight: in.FirstSight,
		Remembered: record.Revision > 0 || source.Cursor.Revision == 0,
	}
	if document.mail != nil {
		decision, err = decideMail(tx, source.Cursor.Past(), record, sighting)
		decision.Marks = document.mail.read
		return nil, decision, err
	}
	if record.ID == "" {
		return nil, novelty.Decide(source.Cursor.Past(), nil, sighting), nil
	}

	before, err = tx.Seen.MarksFor(&sighting)
	if err != nil {
		return nil, decision, err
	}
	var readErr error
	sighting.Stored = func(key uint64) *novelty.StoredItem {
		item, err := tx.Items.ByKey(ids.Text(key))
		if item == nil {
			readErr = errors.Join(readErr, err)
			return nil
		}
		html, err := tx.Texts.HTML(item)
		readErr = errors.Join(readErr, err)
		return &novelty.StoredItem{Version: novelty.Version{Title: item.Title, HTML: html}, Cited: item.Cited}
	}
	decision = novelty.Decide(source.Cursor.Past(), document.aliases.update(before), sighting)
	return before, decision, readErr
}

// Backfill archives the items of a window that the archive lacks, so that their ids can be used later.
// It queues nothing and remembers nothing, so the next poll still finds them new.
func (in *Intake) Backfill(ctx context.Context, documents []Document, window state.Window) error {
	return in.DB.Write(ctx, func(tx *state.Tx) error {
		for _, document := range documents {
			if err := in.backfillDocument(tx, document, window); err != nil {
				return err
			}
		}
		return nil
	})
}

func (in *Intake) backfillDocument(tx *state.Tx, document Document, window state.Window) error {
	source := document.Titled()
	record, err := tx.Seen.Record(source.ID)
	if err != nil {
		return err
	}
	_, decision, err := in.decide(tx, source, record, document)
	if err != nil {
		return err
	}
	writer := &itemWriter{tx: tx, source: source, now: in.Now}
	for i, fate := range slices.Backward(decision.Fates) {
		item := &document.Feed.Items[i]
		if fate == novelty.Repeat || !window.Holds(item.Published) {
			continue
		}
		if err := writer.addIfMissing(item, decision.Keys[i]); err != nil {
			return err
		}
	}
	if record.ID != "" {
		return nil
	}
	return tx.SaveFeedRecord(state.FeedRecord{ID: source.ID})
}
