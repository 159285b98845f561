package skill

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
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
func (s *Skill) Record(ctx context.Context, recordings []Recording, dryRun bool, out Output) error {
	var ids []string
	for i := range recordings {
		ids = append(ids, recordings[i].IDs...)
	}
	archive := s.store().Archive()
	defer archive.Close()
	items, err := s.findItems(archive, ids)
	if err != nil {
		return err
	}
	entries := make([]vault.Entry, len(recordings))
	for i := range recordings {
		recording := &recordings[i]
		entries[i] = vault.Entry{Page: recording.Page, Note: recording.Note, Summary: recording.Summary, Tags: recording.Tags}
		for _, item := range items[:len(recording.IDs)] {
			entries[i].Sources = append(entries[i].Sources, vault.Source{URL: item.Link, Title: item.Title, Date: item.When().Format(time.DateOnly)})
		}
		own, err := recording.ownSource()
		if err != nil {
			return err
		}
		items, entries[i].Sources = items[len(recording.IDs):], append(entries[i].Sources, own...)
	}
	results, err := s.vault().Record(ctx, entries, dryRun)
	if err != nil {
		return err
	}
	for i := range results {
		if parts := splitText(results[i].Diff, out, out.MaxBytes/2, 0); len(parts) > 1 {
			results[i].Diff = parts[0] + "… (the diff goes on)\n"
		}
	}
	return listing[vault.Result]{
		key: "pages", rows: results, empty: "(nothing to record)",
		text: func(result vault.Result) string { return resultLine(result, dryRun) },
	}.print(s, out)
}

func resultLine(result vault.Result, dryRun bool) string {
	line := fmt.Sprintf("%s: [[%s]] (%s)", result.Action, result.Page, result.Path)
	if dryRun {
		line = "would be " + line
	}
	if result.Added > 0 {
		line += ", +" + prose.Count(result.Added, "source")
	}
	if result.Remark != "" {
		line += "; " + result.Remark
	}
	return line + "\n" + result.Diff
}

// SearchVault prints the pages that hold the words, best first, or all pages.
func (s *Skill) SearchVault(words string, from int, out Output) error {
	hits, err := s.vault().Search(words)
	if err != nil {
		return err
	}
	again, limit := Call{Name: "vault search"}.On("query", strings.Join(prose.ParseQuery(words), " ")), 0
	if len(again.Args) > 0 {
		limit = defaultResults
	}
	return listing[vault.Hit]{
		key: "pages", rows: hits, empty: "(no pages found)", again: &again, from: from, limit: limit,
		text: func(hit vault.Hit) string {
			return strings.TrimSuffix(fmt.Sprintf("- [[%s]] (%s): %s", hit.Page, hit.Path, hit.Summary), ": ") + "\n"
		},
	}.print(s, out)
}

// ReadVault prints a page as it is, and the pages that link to it. A long page comes in parts.
func (s *Skill) ReadVault(name string, from int, out Output) error {
	const maxBacklinks = 50
	page, err := s.vault().Read(name)
	if err != nil {
		return err
	}
	part := struct {
		vault.Page
		MoreBacklinks int    `json:"more_backlinks,omitempty"`
		Next          string `json:"next,omitempty"`
	}{Page: page}
	shown := min(len(page.Backlinks), maxBacklinks)
	for shown > 0 && !out.fits(4*len(wikiLinks(page.Backlinks[:shown]))) {
		shown--
	}
	part.Text, part.Backlinks, part.MoreBacklinks = "", page.Backlinks[:shown], len(page.Backlinks)-shown
	again := Call{Name: "vault read"}.On("page", page.Path)
	pieces := splitText(page.Text, out, len(jsonLine(part))+4*shown+len(s.Spell(again))+100, 0)
	if from < 0 || from >= len(pieces) {
		return Usagef("--from must be from 0 to %d for this page", len(pieces)-1)
	}
	part.Text = pieces[from]
	lines := []string{"page: " + page.Path, "", strings.TrimSuffix(part.Text, "\n"), "", "backlinks: none"}
	if len(page.Backlinks) > 0 {
		lines[4] = "backlinks: " + wikiLinks(part.Backlinks)
	}
	if part.MoreBacklinks > 0 {
		lines[4] += fmt.Sprintf(" (+%d)", part.MoreBacklinks)
	}
	if from+1 < len(pieces) {
		part.Next = s.Spell(again.With("from", from+1))
		lines = slices.Concat(lines, []string{"There is more. Next: " + part.Next})
	}
	return out.writeEither(strings.Join(lines, "\n")+"\n", part)
}

// CheckVault prints the vault's problems, and returns an error if there are any.
func (s *Skill) CheckVault(from int, out Output) error {
	findings, err := s.vault().Check()
	if err != nil {
		return err
	}
	err = listing[vault.Finding]{
		key: "findings", rows: findings, empty: "(no problems found)", again: &Call{Name: "vault check"}, from: from,
		text: func(finding vault.Finding) string {
			return strings.TrimSuffix(fmt.Sprintf("%s:%d", finding.Path, finding.Line), ":0") + ": " + finding.Problem + "\n"
		},
	}.print(s, out)
	if err == nil && len(findings) > 0 {
		return fmt.Errorf("the vault has %s", prose.Count(len(findings), "problem"))
	}
	return err
}
