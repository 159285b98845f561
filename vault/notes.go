package vault

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// The values of Note.Status.
const (
	Retracted = "retracted"
	Corrected = "corrected"
	Overtaken = "overtaken"
)

// Citation is a source as a note shows it.
type Citation struct {
	Label string `json:"label"`
	URL   string `json:"url,omitempty"`
}

// PageNotes is what a page says of its topic.
type PageNotes struct {
	Page    string
	Path    string
	Now     string // Markdown, without its date
	NowDate string // the day of Now's newest source; "" if the page does not say
	Notes   []Note // newest first
}

// FoundNote is a note with the page that it is on.
type FoundNote struct {
	Note
	Page  string
	Path  string
	Items []string // the ids of the items that it cites, as far as the log knows them
}

// ErrNoSuchNote is returned by FindNote when no page has the id.
var ErrNoSuchNote = errors.New("no page has a note with that id")

// Notes reads the Now and the notes of a page of the catalog. It opens only that page.
func (c *Catalog) Notes(page PageInfo) (PageNotes, error) {
	text, err := readPage(c.ix.abs(page.Path))
	if err != nil {
		return PageNotes{}, fmt.Errorf("%s: %w", page.Path, cause(err))
	}
	d := readLeniently(text)
	notes := PageNotes{Page: page.Name, Path: page.Path, Notes: d.notes()}
	notes.Now, notes.NowDate = d.now()
	return notes, nil
}

// FindNote returns the note with an id, on whatever page it is now.
func (v Vault) FindNote(id string) (FoundNote, error) {
	id = BareID(id)
	ix, err := v.list()
	if err != nil {
		return FoundNote{}, err
	}
	found := eachPage(ix, func(page string, content parts) []FoundNote {
		if !strings.Contains(content.text, " ^"+id) {
			return nil
		}
		for _, note := range readLeniently(content.text).notes() {
			if note.ID == id {
				return []FoundNote{{Note: note, Page: ix.name(page), Path: page}}
			}
		}
		return nil
	})
	if len(found) == 0 {
		return FoundNote{}, ErrNoSuchNote
	}
	found[0].Items, err = v.ItemsOf(id)
	return found[0], err
}

// PlainText returns a note or a Now as one line of what a reader sees of it.
func PlainText(markdown string) string { return plainText(markdown) }

func readLeniently(text string) *document {
	d := &document{}
	if checkComplexity(text) == nil {
		d.parts, _ = split(text)
	}
	return d
}

var nowDate = regexp.MustCompile(`\s*\(as of (\d{4}-\d\d-\d\d)\)$`)

func (d *document) now() (text, date string) {
	lines, _ := d.nowContent()
	text = trimEnd(withLF(d.linesOf(lines)))
	if match := nowDate.FindStringSubmatch(text); match != nil {
		return strings.TrimSuffix(text, match[0]), match[1]
	}
	return text, ""
}

func (d *document) notes() []Note {
	var notes []Note
	for _, entry := range d.entries() {
		note := readNote(d.linesOf(entry))
		line := lineFrom(d.linesOf(entry), 0)
		walkInline(line[max(0, strings.LastIndex(line, " ([")):], func(node ast.Node, source []byte) {
			if cited, isLink := node.(*ast.Link); isLink && link.IsHTTP(string(cited.Destination)) {
				label := plainText(string(cited.Text(source))) //nolint:staticcheck // a label is only text
				note.Citations = append(note.Citations, Citation{Label: label, URL: string(cited.Destination)})
			}
		})
		notes = append(notes, note)
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return strings.Compare(b.Date, a.Date) })
	return notes
}
