package vault

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

const (
	briefEntries   = 5
	briefNowRunes  = 1000
	briefTextRunes = 400 // for each entry, and for the prose
)

// Brief is what a writer needs to know of a page. Its size does not depend on the page's.
type Brief struct {
	Page    string `json:"page"`
	Path    string `json:"path"`
	Summary string `json:"summary,omitempty"`
	Prose   string `json:"prose,omitempty"` // the last of it, on a page with too few entries to tell its story
	Now     string `json:"now,omitempty"`
	NowDate string `json:"now_date,omitempty"`
	Entries []Note `json:"entries"` // the latest, newest first
	Older   int    `json:"older"`   // how many more there are
}

// Brief returns the summary, Now and latest entries of a page.
func (v Vault) Brief(name string) (Brief, error) {
	ix, err := v.list()
	if err != nil {
		return Brief{}, err
	}
	file, p, err := readNamed(ix, name)
	if err != nil {
		return Brief{}, err
	}
	brief := Brief{Page: ix.Name(file), Path: file, Entries: []Note{}}
	brief.Summary = prose.Truncate(p.Meta().Summary, briefTextRunes)
	brief.Now, brief.NowDate = p.Now()
	brief.Now = prose.Truncate(brief.Now, briefNowRunes)
	entries := page.NewestFirst(p.Entries())
	for _, entry := range entries[:min(len(entries), briefEntries)] {
		note := page.ReadNote(entry)
		note.Text = prose.Truncate(note.Text, briefTextRunes)
		note.Citations = nil
		brief.Entries = append(brief.Entries, note)
	}
	brief.Older = len(entries) - len(brief.Entries)
	if brief.Older == 0 {
		brief.Prose = lastParagraphs(p.Opening())
	}
	return brief, nil
}

// lastParagraphs returns the end of some prose, which is where new notes go.
func lastParagraphs(text string) string {
	paragraphs := strings.Split(strings.TrimSpace(text), "\n\n")
	first := len(paragraphs) - 1
	for first > 0 && len(strings.Join(paragraphs[first-1:], "\n\n")) <= briefTextRunes {
		first--
	}
	last := prose.Truncate(strings.Join(paragraphs[first:], "\n\n"), briefTextRunes)
	if first > 0 {
		return "… " + last
	}
	return last
}

// Markdown returns the brief as text, without the page's name.
func (b Brief) Markdown() string {
	now := b.Now
	if b.NowDate != "" {
		now += " (as of " + b.NowDate + ")"
	}
	var lines []string
	for _, part := range [][2]string{{"summary", b.Summary}, {"prose", b.Prose}, {"now", now}} {
		if part[1] != "" {
			lines = append(lines, part[0]+": "+part[1]+"\n")
		}
	}
	for _, note := range b.Entries {
		lines = append(lines, "- "+note.String()+"\n")
	}
	if b.Older > 0 {
		lines = append(lines, "("+prose.Count(b.Older, "older note")+")\n")
	}
	return strings.Join(lines, "")
}
