package digest

import (
	"cmp"
	"strings"
)

// The bounds on the part of a digest that comes from the vault.
const (
	maxPages = 15
	maxNotes = 30
)

// NotedPage is what one vault page gained in the digest's period. Its texts are plain.
type NotedPage struct {
	Page      string     `json:"page"`
	Created   bool       `json:"created"`
	NoteCount int        `json:"notes"`  // shown or not
	Latest    string     `json:"latest"` // Now, or else the newest note
	Now       string     `json:"now,omitempty"`
	Notes     []PageNote `json:"entries"` // newest first
}

// PageNote is one note of a page.
type PageNote struct {
	ID      string       `json:"id,omitempty"`
	Date    string       `json:"date"`
	Text    string       `json:"text"`
	Sources []SourceLink `json:"sources"`
}

// SetPages gives the digest the first pages, each with its newest notes, and has it count the rest.
// The pages take turns, so that a busy one does not crowd out the others.
func (d *Digest) SetPages(pages []NotedPage) {
	d.PageCount = len(pages)
	d.Pages = pages[:min(len(pages), maxPages)]
	shown := make([]int, len(d.Pages))
	room := maxNotes
	for range maxNotes {
		for i, page := range d.Pages {
			if room > 0 && shown[i] < len(page.Notes) {
				shown[i]++
				room--
			}
		}
	}
	for i := range d.Pages {
		page := &d.Pages[i]
		page.NoteCount = len(page.Notes)
		page.Notes = page.Notes[:shown[i]]
		page.Latest = page.Now
		if page.Now == "" && len(page.Notes) > 0 {
			page.Latest = page.Notes[0].Text
		}
	}
}

// hasNoteOn reports whether a note that the digest shows cites one of a story's reports.
func (d *Digest) hasNoteOn(story *ShownStory) bool {
	// An address alone does not tell: the episodes of a podcast may share one.
	if len(story.Pages) == 0 {
		return false
	}
	for _, page := range d.Pages {
		for _, note := range page.Notes {
			for _, source := range note.Sources {
				if story.isAt(source.Link) {
					return true
				}
			}
		}
	}
	return false
}

func (d *Digest) pagesLeftOut(words *labels) string {
	if d.PageCount <= len(d.Pages) {
		return ""
	}
	return words.morePages(d.PageCount - len(d.Pages))
}

func (p *NotedPage) what(words *labels) string {
	var facts []string
	if p.Created {
		facts = append(facts, words.newPage)
	}
	if p.NoteCount > 0 {
		facts = append(facts, words.notes(p.NoteCount))
	}
	return cmp.Or(strings.Join(facts, ", "), words.updated)
}

// standing is the line that says how things stand, or "" if it would only repeat the newest note.
func (p *NotedPage) standing(words *labels) string {
	if p.Now == "" || (len(p.Notes) > 0 && p.Notes[0].Text == p.Now) {
		return ""
	}
	return words.now + p.Now
}

func (p *NotedPage) notesLeftOut(words *labels) string {
	if p.NoteCount <= len(p.Notes) {
		return ""
	}
	return words.moreNotes(p.NoteCount - len(p.Notes))
}

// citations lists a note's sources in brackets, each written by the given function.
func (n *PageNote) citations(writeLink func(label, url string) string) string {
	if len(n.Sources) == 0 {
		return ""
	}
	links := make([]string, len(n.Sources))
	for i, source := range n.Sources {
		links[i] = writeLink(source.Feed, source.Link)
	}
	return " (" + strings.Join(links, ", ") + ")"
}
