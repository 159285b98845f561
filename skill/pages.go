package skill

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Recording is what to add to one vault page.
type Recording struct {
	Page    string   `json:"page" jsonschema:"an existing page's name, path or alias, or the topic name for a new page"`
	IDs     []string `json:"ids,omitempty" jsonschema:"ids of the items to cite"`
	Note    string   `json:"note,omitempty" jsonschema:"Markdown in your own words, with absolute dates; added above the Sources section"`
	Tags    []string `json:"tags,omitempty"`
	Summary string   `json:"summary,omitempty" jsonschema:"one line about the page"`
	URL     string   `json:"url,omitempty" jsonschema:"a source that is not a feed item; needs date"`
	Date    string   `json:"date,omitempty" jsonschema:"YYYY-MM-DD, for url"`
	Title   string   `json:"title,omitempty" jsonschema:"link text for url"`
}

func (r *Recording) ownSource() ([]vault.Source, error) {
	if r.URL+r.Date+r.Title == "" {
		return nil, nil
	}
	if !link.IsHTTP(r.URL) {
		return nil, Usagef("page %q: a source of your own needs an http(s) url and a date", r.Page)
	}
	if _, err := time.Parse(time.DateOnly, r.Date); err != nil {
		return nil, Usagef("page %q: its url needs a date such as 2027-01-31", r.Page)
	}
	return []vault.Source{{URL: r.URL, Title: r.Title, Date: r.Date}}, nil
}

// Record adds notes and sources to pages. The sources come from the archive, so the agent cannot misquote them.
func (s *Skill) Record(ctx context.Context, recordings []Recording, dryRun bool) ([]vault.Result, error) {
	entries, err := inWorkspace(ctx, s, func(w *workspace) ([]vault.Entry, error) { return w.entriesOf(recordings) })
	if err != nil {
		return nil, err
	}
	return s.vault().Record(ctx, entries, dryRun)
}

func (w *workspace) entriesOf(recordings []Recording) ([]vault.Entry, error) {
	var ids []string
	for _, recording := range recordings {
		ids = append(ids, recording.IDs...)
	}
	items, err := w.findItems(ids)
	if err != nil {
		return nil, err
	}

	var entries []vault.Entry
	for _, recording := range recordings {
		entry := vault.Entry{Page: recording.Page, Note: recording.Note, Summary: recording.Summary, Tags: recording.Tags}
		for _, item := range items[:len(recording.IDs)] {
			source := vault.Source{URL: item.Link, Title: item.Title, Date: item.When().Format(time.DateOnly)}
			entry.Sources = append(entry.Sources, source)
		}
		items = items[len(recording.IDs):]
		own, err := recording.ownSource()
		if err != nil {
			return nil, err
		}
		entry.Sources = append(entry.Sources, own...)
		entries = append(entries, entry)
	}
	return entries, nil
}

// SearchVault returns the pages that hold the words, best first, or all pages.
func (s *Skill) SearchVault(words string) ([]vault.Hit, error) { return s.vault().Search(words) }

// ReadVault returns a page as it is, and the pages that link to it.
func (s *Skill) ReadVault(name string) (vault.Page, error) { return s.vault().Read(name) }

// CheckVault returns the vault's problems.
func (s *Skill) CheckVault() ([]vault.Finding, error) { return s.vault().Check() }
