package vault

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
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
	Entries []Note `json:"entries"` // the latest, newest first
	Older   int    `json:"older"`   // how many more there are
}

// Brief returns the summary, Now and latest entries of a page.
func (v Vault) Brief(name string) (Brief, error) {
	ix, err := v.list()
	if err != nil {
		return Brief{}, err
	}
	page, text, err := ix.read(name)
	if err != nil {
		return Brief{}, err
	}
	d := &document{}
	d.parts, _ = split(text)
	if err := checkComplexity(text); err != nil {
		d.parts = parts{}
	}

	brief := Brief{Page: ix.name(page), Path: page, Entries: []Note{}}
	brief.Summary = prose.Truncate(textOf(&readMeta(text).Summary), briefTextRunes)
	if now, ok := d.nowContent(); ok {
		brief.Now = prose.Truncate(trimEnd(withLF(d.linesOf(now))), briefNowRunes)
	}
	entries := d.entries()
	// A person's own Timeline may run the other way.
	slices.SortStableFunc(entries, func(a, b span) int {
		return strings.Compare(entryDate(d.linesOf(b)), entryDate(d.linesOf(a)))
	})
	for _, entry := range entries[:min(len(entries), briefEntries)] {
		note := readNote(d.linesOf(entry))
		note.Text = prose.Truncate(note.Text, briefTextRunes)
		brief.Entries = append(brief.Entries, note)
	}
	brief.Older = len(entries) - len(brief.Entries)
	if brief.Older == 0 {
		brief.Prose = lastParagraphs(withLF(d.body()[:d.startOfFirst(sectionOrder())]))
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
	var lines []string
	for _, part := range [][2]string{{"summary", b.Summary}, {"prose", b.Prose}, {"now", b.Now}} {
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

// String returns the note as its entry has it, but for the citations.
func (n Note) String() string {
	return strings.TrimSuffix(n.Date+dateSeparator+n.Text+" ^"+n.ID, " ^")
}
