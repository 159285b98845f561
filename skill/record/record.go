// Package record puts notes on pages with their sources from the archive, and takes them back.
package record

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Recording is what to add to one vault page.
type Recording struct {
	Page     string   `json:"page"`
	IDs      []string `json:"ids,omitempty"`
	Note     string   `json:"note,omitempty"`
	Now      string   `json:"now,omitempty"`
	Replaces string   `json:"replaces,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	Summary  string   `json:"summary,omitempty"`
	URL      string   `json:"url,omitempty"`
	Date     string   `json:"date,omitempty"`
	Title    string   `json:"title,omitempty"`
}

// Request is notes to record, and what to do then.
type Request struct {
	Recordings []Recording
	DryRun     bool
	// Ack is a batch to acknowledge once all is recorded.
	Ack string
	// Run joins several calls into one change, which one undo takes back.
	Run vault.Run
}

// Recorded is the result of recording.
type Recorded struct {
	Pages  []vault.Result
	DryRun bool
	Acked  *queue.Acked // nil if no batch was acknowledged
}

// Run adds notes and sources to pages. The sources come from the archive, so the agent
// cannot misquote them. If anything is wrong, nothing is written and nothing acknowledged.
func Run(ctx context.Context, s *skill.Skill, request Request) (Recorded, error) {
	recorded := Recorded{DryRun: request.DryRun}
	entries, err := skill.InWorkspace(ctx, s, func(w *skill.Workspace) ([]vault.Entry, error) {
		if err := checkFresh(w, request); err != nil {
			return nil, err
		}
		return entriesOf(w, request.Recordings)
	})
	if err != nil {
		return recorded, err
	}
	pages := s.Vault()
	pages.Run = request.Run
	recorded.Pages, err = pages.Record(ctx, entries, request.DryRun)
	if err != nil {
		return recorded, err
	}
	if request.DryRun {
		return recorded, nil
	}

	cited := map[string]bool{}
	for _, entry := range entries {
		for _, source := range entry.Sources {
			if source.Item != "" {
				cited[source.Item] = true
			}
		}
	}
	if err := setCited(ctx, s, cited); err != nil {
		return recorded, err
	}
	if request.Ack != "" {
		acked, err := queue.Ack(ctx, s, request.Ack)
		if err != nil {
			return recorded, fmt.Errorf("the notes are recorded, but the batch still waits: %w", err)
		}
		recorded.Acked = &acked
	}
	return recorded, ackWanted(ctx, s, slices.Collect(maps.Keys(cited)))
}

// checkFresh refuses to acknowledge a batch on the strength of notes that are left over
// from an earlier one: its items would be dropped though nobody judged them.
func checkFresh(w *skill.Workspace, request Request) error {
	if request.Ack == "" {
		return nil
	}
	batch, err := w.DB.Queue.Batch(request.Ack)
	if err != nil {
		return err
	}
	var ids []string
	for _, recording := range request.Recordings {
		ids = append(ids, recording.IDs...)
	}
	items, err := w.FindItems(ids)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		return nil
	}
	isStale, err := w.DB.Queue.AllAckedApartFrom(batch, items)
	if isStale {
		return skill.BadOptionf("ack", "is refused, as the notes are stale: all of their items were "+
			"acknowledged earlier. Write this batch's notes afresh, or apply these without it")
	}
	return err
}

func entriesOf(w *skill.Workspace, recordings []Recording) ([]vault.Entry, error) {
	recordings = slices.Clone(recordings)
	var ids []string
	for i, recording := range recordings {
		// A correction that names no source keeps those of the note that it replaces.
		if recording.Replaces != "" && len(recording.IDs) == 0 && recording.URL == "" {
			former, err := w.Vault.ItemsOf(recording.Replaces)
			if err != nil {
				return nil, err
			}
			recordings[i].IDs = former
		}
		ids = append(ids, recordings[i].IDs...)
	}
	items, err := w.FindItems(ids)
	if err != nil {
		return nil, err
	}

	var entries []vault.Entry
	for _, r := range recordings {
		// An agent that has subscribed with a token, or was given a private link, may well repeat it.
		for _, text := range []*string{&r.Note, &r.Now, &r.Summary, &r.Title, &r.URL} {
			*text = w.DB.Hide(*text)
		}
		entry := vault.Entry{
			Page: r.Page, Note: r.Note, Now: r.Now, Replaces: r.Replaces, Summary: r.Summary, Tags: r.Tags,
		}
		for _, item := range items[:len(r.IDs)] {
			source, err := w.SourceOf(item)
			if err != nil {
				return nil, err
			}
			entry.Sources = append(entry.Sources, source)
		}
		items = items[len(r.IDs):]
		own, err := ownSource(w, r)
		if err != nil {
			return nil, err
		}
		entry.Sources = append(entry.Sources, own...)
		entries = append(entries, entry)
	}
	return entries, nil
}

// ownSource returns the source that a recording gives by its URL, if any.
// It has a text to check the note against if the archive holds an item with that link.
func ownSource(w *skill.Workspace, r Recording) ([]vault.Source, error) {
	if r.URL+r.Date+r.Title == "" {
		return nil, nil
	}
	if !link.IsHTTP(r.URL) {
		return nil, skill.Usagef("page %q: a source of your own needs an http(s) url and a date", r.Page)
	}
	if _, err := time.Parse(time.DateOnly, r.Date); err != nil {
		return nil, skill.Usagef("page %q: its url needs a date such as 2027-01-31", r.Page)
	}
	source := vault.Source{URL: r.URL, Title: r.Title, Date: r.Date}
	items, err := w.DB.Items.ByLink(r.URL)
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		stored, err := w.SourceOf(item)
		if err != nil {
			return nil, err
		}
		source.Text += stored.Text + "\n"
		source.Credits += stored.Credits + "\n"
	}
	return []vault.Source{source}, nil
}

// setCited tells the archive which items pages rest on, by their ids. Retention keeps those.
func setCited(ctx context.Context, s *skill.Skill, cited map[string]bool) error {
	if len(cited) == 0 {
		return nil
	}
	byValue := map[bool][]string{}
	for id, isCited := range cited {
		byValue[isCited] = append(byValue[isCited], id)
	}
	return s.Write(ctx, func(tx *state.Tx) error {
		if err := tx.SetCited(byValue[true], true); err != nil {
			return err
		}
		return tx.SetCited(byValue[false], false)
	})
}

// ackWanted takes the saved and starred ones among some recorded items out of the queue.
func ackWanted(ctx context.Context, s *skill.Skill, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return s.Write(ctx, func(tx *state.Tx) error { return tx.AckWanted(ids, s.Now()) })
}
