package poll

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/filter"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/ids"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// itemWriter carries out the fates of one document's items.
type itemWriter struct {
	tx     *state.Tx
	source *FeedSource
	now    time.Time
	rules  []filter.Rule

	hadNews           bool
	backlog, filtered int
}

// writeAll also brings the LastItem of the source's cursor up to date.
func (w *itemWriter) writeAll(items []feed.Item, decision novelty.Decision) error {
	// Feeds list the newest first, so going backwards puts undated items, and those of one date, oldest first.
	for i, fate := range slices.Backward(decision.Fates) {
		if err := w.write(&items[i], decision.Keys[i], fate); err != nil {
			return err
		}
	}
	return errors.Join(
		w.tx.AddNotice(w.source.ID, state.NoticeBacklog, w.backlog),
		w.tx.AddNotice(w.source.ID, state.NoticeFiltered, w.filtered))
}

func (w *itemWriter) write(item *feed.Item, key uint64, fate novelty.Fate) error {
	wasSeen := fate == novelty.Known || fate == novelty.Edited || fate == novelty.Updated
	if wasSeen {
		if err := w.refreshAddresses(item, key); err != nil {
			return err
		}
	}
	if w.source.Starred && fate != novelty.Repeat {
		return w.writeStar(item, key, fate)
	}
	switch fate {
	case novelty.New:
		return w.writeNew(item, key)
	case novelty.Backlog:
		w.backlog++
		return w.writeHistory(item, key)
	case novelty.Old:
		return w.writeHistory(item, key)
	case novelty.Updated, novelty.Edited:
		return w.writeChange(item, key, fate)
	}
	return nil
}

// archived returns an item as the archive holds it.
func (w *itemWriter) archived(item *feed.Item, key uint64, status state.Status) (_ state.Item, html string) {
	html = item.Body.HTML()
	// The sum lets copies be recognised. Backlog is most of a first poll and is rarely
	// compared, so it is not worth converting to text: there the markup must match too.
	compared := html
	if status != state.StatusBacklog {
		compared = prose.Text(html)
	}
	name := w.source.Heading()
	if item.Sender != "" {
		name = item.Author
	}
	return state.Item{
		Key:       ids.Text(key),
		Feed:      w.source.ID,
		FeedName:  name,
		Status:    status,
		Arrived:   w.now,
		Published: item.Published,
		Title:     item.Title,
		Link:      item.Link,
		TextSum:   feed.Sum(compared),
		Extras:    item.Extras,
	}, html
}

func (w *itemWriter) noteDate(item *feed.Item) {
	posted := item.Published
	if posted.IsZero() || posted.After(w.now) {
		posted = w.now
	}
	if cursor := &w.source.Cursor; posted.After(cursor.LastItem) || cursor.LastItem.After(w.now) {
		cursor.LastItem = posted
	}
}

// refreshAddresses stores the addresses that a known item has now. They are no news, but a signature
// expires, and a transcript often comes days after its episode.
func (w *itemWriter) refreshAddresses(item *feed.Item, key uint64) error {
	maybeSigned := strings.Contains(item.Enclosure, "?") || (item.Enclosure != "" && w.source.Secrets.Any())
	if !maybeSigned && item.Transcript == "" && item.SignedLink == "" {
		return nil
	}
	stored, err := w.tx.Items.ByKey(ids.Text(key))
	if stored == nil {
		return err
	}
	sameFiles := stored.Enclosure == item.Enclosure && stored.Transcript == item.Transcript
	if sameFiles && stored.SignedLink == item.SignedLink && stored.SignedEnclosure == item.SignedEnclosure {
		return nil
	}
	if stored.Transcript == "" && item.Transcript != "" {
		if err := w.tx.DropArticle(stored); err != nil {
			return err
		}
	}
	// An episode with no page has its enclosure for a link. A cited item keeps its link, by which pages know it.
	if !stored.Cited {
		stored.Link = item.Link
	}
	stored.Enclosure = item.Enclosure
	stored.Transcript = item.Transcript
	stored.SignedLink = item.SignedLink
	stored.SignedEnclosure = item.SignedEnclosure
	return w.tx.ReplaceItem(stored)
}

func (w *itemWriter) writeHistory(item *feed.Item, key uint64) error {
	w.noteDate(item)
	_, _, err := w.tx.AddItem(w.archived(item, key, state.StatusBacklog))
	return err
}

func (w *itemWriter) addIfMissing(item *feed.Item, key uint64) error {
	existing, err := w.tx.Items.ByKey(ids.Text(key))
	if err != nil {
		return err
	}
	if existing != nil {
		return nil
	}
	_, _, err = w.tx.AddItem(w.archived(item, key, state.StatusBackfill))
	return err
}

func (w *itemWriter) writeNew(item *feed.Item, key uint64) error {
	w.noteDate(item)
	status := state.StatusQueued
	if !filter.Keeps(w.rules, item) {
		status = state.StatusFiltered
	}
	fresh, body := w.archived(item, key, status)
	stored, added, err := w.tx.AddItem(fresh, body)
	if err != nil {
		return err
	}
	// A backfill has archived it already. It keeps its id, and arrives as news only now.
	if !added {
		fresh.Number = stored.Number
		if err := w.replace(&fresh, body); err != nil {
			return err
		}
	}
	if status == state.StatusFiltered {
		w.filtered++
		return nil
	}
	w.hadNews = true
	return w.tx.Enqueue(stored, state.KindNew, w.now)
}

func (w *itemWriter) replace(item *state.Item, body string) error {
	if err := w.tx.ReplaceItem(item); err != nil {
		return err
	}
	return w.tx.ReplaceHTML(item, body)
}

// writeChange stores the new text of an item that was seen before, and queues word of it if it matters.
func (w *itemWriter) writeChange(item *feed.Item, key uint64, fate novelty.Fate) error {
	stored, err := w.tx.Items.ByKey(ids.Text(key))
	if err != nil {
		return err
	}
	// Retention has taken the old text, so an update is all news, and an edit is of no use.
	if stored == nil && fate == novelty.Updated {
		return w.writeNew(item, key)
	}
	if stored == nil {
		return nil
	}

	kind, err := w.kindOfChange(stored, item, fate)
	if err != nil {
		return err
	}
	changed, body := w.archived(item, key, stored.Status)
	changed.Number = stored.Number
	changed.Arrived = stored.Arrived
	changed.CitedLink = stored.CitedLink
	if kind == state.KindUpdate {
		w.noteDate(item)
		w.hadNews = true
		changed.Arrived = w.now
	}
	if kind != "" && stored.Cited {
		changed.Link = stored.Link // a new headline often brings a new address, but pages know it by this one
	}
	if kind != "" {
		if err := w.tx.KeepAsPrevious(stored); err != nil {
			return err
		}
		if err := w.tx.Enqueue(stored, kind, w.now); err != nil {
			return err
		}
	}
	return w.replace(&changed, body)
}

// kindOfChange returns the kind of news that a change is, or "" if no word, figure or sign has changed.
func (w *itemWriter) kindOfChange(stored *state.Item, item *feed.Item, fate novelty.Fate) (state.Kind, error) {
	if fate == novelty.Updated && filter.Keeps(w.rules, item) {
		return state.KindUpdate, nil
	}
	before, err := w.tx.Texts.HTML(stored)
	if err != nil {
		return "", err
	}
	title := facts.Compare(stored.Title, item.Title)
	if title.Any || facts.Compare(prose.Text(before), prose.Text(item.Body.HTML())).Any {
		return state.KindEdit, nil
	}
	return "", nil
}
