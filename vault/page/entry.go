package page

import (
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

const (
	// IDLength is the length of the id of an entry.
	IDLength = 6

	idAlphabet      = "0123456789abcdefghjkmnpqrstvwxyz" // without i, l, o and u, which are misread
	unverifiedLabel = "(unverified: "
	bulletLength    = len("- ")
)

// Note is what an entry says.
type Note struct {
	ID   string `json:"id,omitempty"`
	Date string `json:"date"` // YYYY-MM-DD
	Text string `json:"text"` // one line of Markdown

	Status    string     `json:"status,omitempty"` // Retracted, Corrected or Overtaken; "" while it stands
	By        string     `json:"by,omitempty"`     // the id of the note that corrected or overtook it
	Citations []Citation `json:"citations,omitempty"`
}

// Citation is a source as a note shows it.
type Citation struct {
	Label string `json:"label"`
	URL   string `json:"url,omitempty"`
}

// String returns the note as its entry has it, but for the citations.
func (n Note) String() string {
	line := n.Date + dateSeparator
	if n.Status != "" {
		line += "(" + strings.TrimSuffix(n.Status+" by "+n.By, " by ") + ") "
	}
	return strings.TrimSuffix(line+n.Text+" ^"+n.ID, " ^")
}

// Unverified returns what the check did not find in the note's sources, or "".
func (n Note) Unverified() string {
	_, claims, _ := strings.Cut(n.Text, unverifiedLabel)
	claims, _, _ = strings.Cut(claims, ")")
	return claims
}

// NewEntry returns a tidy note as an item of the Timeline. Paragraphs are joined into
// its one line. A list or code cannot be, so from there on the note is indented below.
func NewEntry(id, date, note string, sources []Reference, unverified []string) Part {
	note = withoutEntryForm(note, date)
	block := outline(note).FirstChild()
	for block != nil && block.Kind() == ast.KindParagraph {
		block = block.NextSibling()
	}
	cut := len(note)
	if block != nil {
		cut = blockStart(note, block)
	}
	headline := prose.Clean(note[:cut])
	if headline == "" && len(sources) > 0 {
		headline = prose.Escape(sources[0].Title)
	}
	if markPattern().MatchString(headline + " ") {
		headline = `\` + headline
	}
	if len(unverified) > 0 {
		headline += " " + unverifiedLabel + prose.Escape(strings.Join(unverified, ", ")) + ")"
	}

	var rest strings.Builder
	for line := range strings.Lines(note[cut:]) {
		rest.WriteString(trimEnd("  "+line) + "\n")
	}
	// Joining and indenting lines can change what is code, so the text is made inert as it will stand.
	first, below, _ := strings.Cut(Inert("- "+date+dateSeparator+headline+"\n"+rest.String()), "\n")
	return Part{Entry.Key(id), first + citationsOf(sources) + " ^" + id + "\n" + below}
}

// citationsOf puts the links first, which is how ReadNote finds where the citations start.
func citationsOf(sources []Reference) string {
	var linked, unlinked, keys []string
	for _, source := range sources {
		switch {
		case slices.Contains(keys, source.SourceKey()):
		case source.URL != "":
			linked = append(linked, source.citation())
		default:
			unlinked = append(unlinked, source.citation())
		}
		keys = append(keys, source.SourceKey())
	}
	if len(keys) == 0 {
		return ""
	}
	return " (" + strings.Join(append(linked, unlinked...), ", ") + ")"
}

// withoutEntryForm takes off the bullet and the date that a writer has copied from the entries on a page.
func withoutEntryForm(note, date string) string {
	bare := note
	if strings.Count(note, "\n") == 1 {
		bare = strings.TrimPrefix(bare, "- ")
	}
	for _, separator := range []string{dateSeparator, " – ", " - ", ": "} {
		bare = strings.TrimPrefix(bare, date+separator)
	}
	return bare
}

// entryDate returns the day that an item of a list starts with, or "".
func entryDate(item string) string {
	end := bulletLength + len(time.DateOnly)
	if len(item) < end || !IsDay(item[bulletLength:end]) {
		return ""
	}
	return item[bulletLength:end]
}

// EntryID returns the id of an entry, or "".
func EntryID(entry string) string {
	if at := idOffset(entry); at >= 0 {
		return entry[at+1 : at+1+IDLength]
	}
	return ""
}

// idOffset returns where an entry's ^id is, or -1. We end the first line with it,
// but a formatter may have wrapped that line, or a person have written on after it.
func idOffset(entry string) int {
	isID := func(at int) bool {
		end := at + 1 + IDLength
		return at > 0 && end <= len(entry) && entry[at] == '^' && isBlank(entry[at-1:at]) &&
			strings.Trim(entry[at+1:end], idAlphabet) == "" && isBlank(entry[end:min(end+1, len(entry))])
	}
	if at := len(trimEnd(lineFrom(entry, 0))) - IDLength - 1; isID(at) {
		return at
	}
	for at := range occurrences(entry, "^") {
		if isID(at) {
			return at
		}
	}
	return -1
}

// WithoutID returns what an entry says, so that two with different ids can be compared.
func WithoutID(entry string) string {
	return strings.Replace(Unmarked(entry), "^"+EntryID(entry), "", 1)
}

var citedLink = lazy.Regexp(`\[((?:\\.|[^\\\]])*)\]\((https?://[^)\s]+)\)`)

// ReadNote reads an entry.
func ReadNote(entry string) Note {
	note := Note{ID: EntryID(entry), Date: entryDate(entry)}
	for _, mark := range marksOf(entry) {
		if note.Status != Retracted {
			note.Status, note.By = mark[1], mark[2]
		}
	}
	entry = Unmarked(entry)
	said := entry[textOffset(entry):]
	if at := idOffset(said); at >= 0 {
		headline, citations := cutCitations(prose.Clean(said[:at]))
		said = headline + said[at+1+IDLength:]
		for _, cited := range citedLink().FindAllStringSubmatch(citations, -1) {
			citation := Citation{Label: unescape(cited[1]), URL: secret.HideByName(cited[2])}
			note.Citations = append(note.Citations, citation)
		}
		if unlinked := strings.Trim(citedLink().ReplaceAllString(citations, ""), ", "); unlinked != "" {
			note.Citations = append(note.Citations, Citation{Label: unescape(unlinked)})
		}
	}
	note.Text = prose.Clean(said)
	return note
}

func unescape(markdown string) string { return string(util.UnescapePunctuations([]byte(markdown))) }

// cutCitations cuts the citations from the end of an entry's first line.
func cutCitations(line string) (headline, citations string) {
	inside, isClosed := strings.CutSuffix(line, ")")
	if !isClosed {
		return line, ""
	}
	// A link's text has no bare bracket and its address no bare parenthesis, so this is the last " ([".
	if at := strings.LastIndex(inside, " (["); at >= 0 && citedLink().MatchString(inside[at:]) {
		return line[:at], inside[at+len(" ("):]
	}
	depth := 1
	for at := len(inside) - 1; at > 0; at-- {
		switch inside[at] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return trimEnd(line[:at]), inside[at+1:]
		}
	}
	return line, ""
}

// textOffset returns where an entry goes on after its bullet and date.
func textOffset(entry string) int {
	start := min(bulletLength, len(lineFrom(entry, 0))) + len(entryDate(entry))
	return len(entry) - len(strings.TrimLeft(entry[start:], " —–-:"))
}

// Entries returns the entries of the Timeline, from the top.
func (p *Page) Entries() []string {
	var entries []string
	for _, lines := range p.entryLines() {
		entries = append(entries, p.entryAt(lines))
	}
	return entries
}

// NewestFirst sorts entries by their dates. A person's own Timeline may run the other way.
func NewestFirst(entries []string) []string {
	slices.SortStableFunc(entries, func(a, b string) int { return strings.Compare(entryDate(b), entryDate(a)) })
	return entries
}

// Notes reads all entries, newest first.
func (p *Page) Notes() []Note {
	var notes []Note
	for _, entry := range NewestFirst(p.Entries()) {
		notes = append(notes, ReadNote(entry))
	}
	return notes
}

// LineOf returns the number of the line on which a part of the body starts.
func (p *Page) LineOf(key Key) int {
	if place := p.slot(key); place != nil {
		return lineAt(p.text, p.bodyStart+place.lines.start)
	}
	return 0
}
