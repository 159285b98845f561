package vault

import (
	"errors"
	"fmt"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Note is what a Timeline entry says.
type Note = page.Note

// Citation is a source as a note shows it.
type Citation = page.Citation

// The values of Note.Status.
const (
	Retracted = page.Retracted
	Corrected = page.Corrected
	Overtaken = page.Overtaken
	Headline  = page.Headline
)

// PageNotes is what a page says of its topic.
type PageNotes struct {
	Page    string
	Now     string // Markdown, without its date
	NowDate string // the day of Now's newest source; "" if the page does not say
	Notes   []Note // newest first
	// Headlines stand for the notes that are not entries. They are older than Notes.
	Headlines []Note
}

// FoundNote is a note with the page that it is on.
type FoundNote struct {
	Note
	Page  string
	Items []string // the ids of the items that it cites, as far as the log knows them
}

// ErrNoSuchNote is returned by FindNote when no page has the id.
var ErrNoSuchNote = errors.New("no page has a note with that id")

// Notes reads the Now and the notes of a page of the catalog. It opens only that page.
func (c *Catalog) Notes(info PageInfo) (PageNotes, error) {
	content, err := c.ix.ReadFile(info.Path)
	if err != nil {
		return PageNotes{}, fmt.Errorf("%s: %w", info.Path, catalog.Cause(err))
	}
	p := page.Read(content)
	notes := PageNotes{Page: info.Name, Notes: p.Notes()}
	notes.Headlines = p.Headlines(notes.Notes)
	notes.Now, notes.NowDate = p.Now()
	return notes, nil
}

// Text returns the Markdown of a page of the catalog. One that cannot be read has none.
func (c *Catalog) Text(info PageInfo) string { return c.ix.Read(info.Path).Text() }

// FindNote returns the note with an id, on whatever page it is now.
func (v Vault) FindNote(id string) (FoundNote, error) {
	var found FoundNote
	key := page.Entry.Key(BareID(id))
	err := v.inspect(Run{}, func(op *operation) error {
		var e *editor
		if writes := op.log.WithKey(key); len(writes) > 0 {
			e = op.homeOf(writes[len(writes)-1])
		} else {
			e = op.pageOfNote(key.Name())
		}
		if e == nil || !e.hasNote(key.Name()) {
			return ErrNoSuchNote
		}
		found = FoundNote{Note: page.ReadNote(e.Get(key)), Page: op.ix.Name(e.path)}
		if version := e.versionOf(key); version != nil {
			for _, cite := range op.log.CitesOf(version) {
				found.Items = append(found.Items, cite.Item)
			}
		}
		return nil
	})
	return found, err
}

// ItemsOf returns the ids of the items that a note cites. One that no page has cites none.
func (v Vault) ItemsOf(note string) ([]string, error) {
	found, err := v.FindNote(note)
	if errors.Is(err, ErrNoSuchNote) {
		return nil, nil
	}
	return found.Items, err
}

// PlainText returns a note or a Now as one line of what a reader sees of it.
func PlainText(markdown string) string { return page.PlainText(markdown) }
