package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// savedPage takes what the owner has saved or starred, when no other page is known for it.
const savedPage = "Saved items"

// recorder writes pages and acknowledges items. What has been paid for is saved even past the deadline.
type recorder struct {
	db       *state.DB
	vault    vault.Vault
	sourceOf func(*state.Item) (vault.Source, error)
	now      func() time.Time
	queue    queue.Waiting
	result   *Result

	pages skill.KnownPages
}

// filing is entries that are written together or not at all, and the items that are recorded by them.
type filing struct {
	entries []vault.Entry
	items   []*state.Item
}

// readPages fails if the vault cannot be read, as none of the owner's pages could then be told from a new one.
func (r *recorder) readPages() error {
	r.pages = skill.ReadPages(r.vault)
	if r.pages.Err != nil {
		return r.pages.Err
	}
	isGone, err := r.pages.AreMissing(r.db)
	if isGone {
		return fmt.Errorf("the vault %s has gone; mount it, or make that folder to start anew", r.vault.Dir)
	}
	return err
}

// pageFor returns the page that takes the notes on a topic. One that does not exist yet has no Path.
// Notes on a page of the owner's go to its companion, which is started if need be.
func (r *recorder) pageFor(topic string) vault.PageInfo {
	return *r.pages.ForNotesOn(topic)
}

// pagesCiting returns the names of the writable pages that cite an item.
func (r *recorder) pagesCiting(item *state.Item) []string {
	address := skill.CitedAs(item)
	if address == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.pages.Catalog.Citing(address)), func(name string) bool {
		page, found := r.pages.Catalog.Find(name)
		return !found || !page.Writable
	})
}

func (r *recorder) firstPageCiting(item *state.Item) string { return cmp.Or(r.pagesCiting(item)...) }

// newEntry returns an entry that cites items, and has no note yet.
func (r *recorder) newEntry(page vault.PageInfo, items ...*state.Item) (vault.Entry, error) {
	entry := vault.Entry{Page: page.Name}
	if page.Path != "" {
		entry.Page = page.Path
	}
	for _, item := range items {
		source, err := r.sourceOf(item)
		if err != nil {
			return entry, err
		}
		entry.Sources = append(entry.Sources, source)
	}
	return entry, nil
}

// try returns the reason why the vault would refuse some entries.
func (r *recorder) try(ctx context.Context, entries ...vault.Entry) error {
	_, err := r.vault.Record(context.WithoutCancel(ctx), entries, true)
	return err
}

// write puts filings on their pages, and returns those that the vault took.
func (r *recorder) write(ctx context.Context, filings []filing) []filing {
	var entries []vault.Entry
	for _, filing := range filings {
		entries = append(entries, filing.entries...)
	}
	if len(entries) == 0 {
		return filings
	}
	results, err := r.vault.Record(context.WithoutCancel(ctx), entries, r.result.DryRun)
	if err != nil && len(filings) == 1 {
		r.result.addSetback("recording", err)
		return nil
	}
	if err != nil {
		// One page that cannot be written must not hold up the others.
		half := len(filings) / 2
		return slices.Concat(r.write(ctx, filings[:half]), r.write(ctx, filings[half:]))
	}
	for _, result := range results {
		r.result.addPage(result)
	}
	return filings
}

// acknowledge takes the items of written filings out of the queue, and those that were skipped.
func (r *recorder) acknowledge(ctx context.Context, written []filing, skipped []*state.Item) error {
	var cited []string
	done := slices.Clone(skipped)
	for _, filing := range written {
		done = append(done, filing.items...)
		for _, entry := range filing.entries {
			for _, source := range entry.Sources {
				cited = append(cited, source.Item)
			}
		}
	}
	var positions []int64
	for _, item := range done {
		for _, news := range r.queue.News[item.ID] {
			positions = append(positions, news.Position)
		}
	}
	r.result.Skipped += len(skipped)
	r.result.Recorded += len(done) - len(skipped)
	if len(positions)+len(cited) == 0 {
		return nil
	}
	return r.save(ctx, func(tx *state.Tx) error {
		if err := tx.SetCited(cited, true); err != nil {
			return err
		}
		_, err := tx.Dequeue(positions, state.OutcomeAcked, r.now())
		return err
	})
}

func (r *recorder) save(ctx context.Context, change func(*state.Tx) error) error {
	if r.result.DryRun {
		return nil
	}
	return r.db.Write(context.WithoutCancel(ctx), change)
}
