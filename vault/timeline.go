package vault

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

const (
	// NoteIDLength is the length of the id of a Timeline entry.
	NoteIDLength = 6

	unverifiedMark = "(unverified: "
	maxOutletRunes = 40
	idAlphabet     = "0123456789abcdefghjkmnpqrstvwxyz" // without i, l, o and u, which are misread
)

// Note is a Timeline entry without its citations.
type Note struct {
	ID   string `json:"id,omitempty"`
	Date string `json:"date"` // YYYY-MM-DD
	Text string `json:"text"` // one line of Markdown

	Status    string     `json:"status,omitempty"` // Retracted, Corrected or Overtaken; "" while it stands
	By        string     `json:"by,omitempty"`     // the id of the note that corrected or overtook it
	Citations []Citation `json:"citations,omitempty"`
}

// checksum returns a text of letters and digits that stands for the parts.
func checksum(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return base32.NewEncoding(idAlphabet).EncodeToString(sum[:10])
}

// newChangeID starts with a letter and is longer than a note's id, so that neither is taken for the other.
func newChangeID() string { return "c" + checksum(rand.Text())[:NoteIDLength] }

// formatEntry returns a note as an item of the Timeline. Paragraphs are joined into its
// one line. A list or code cannot be, so from there on the note is indented below.
func formatEntry(id, note string, sources []source, misses []verify.Miss) string {
	date := dateOf(sources)
	note = withoutEntryForm(note, date)
	block := outline(note).FirstChild()
	for block != nil && block.Kind() == ast.KindParagraph {
		block = block.NextSibling()
	}
	cut := len(note)
	if block != nil {
		cut = blockStart(note, block)
	}
	headline := cmp.Or(closeSpans(prose.Clean(note[:cut])), prose.Escape(sources[0].title))

	var claims, citations []string
	for _, miss := range misses {
		claims = append(claims, prose.Escape(miss.Claim))
	}
	if len(claims) > 0 {
		headline += " " + unverifiedMark + strings.Join(claims, ", ") + ")"
	}
	for _, s := range missing(sources, nil) {
		citations = append(citations, s.citation())
	}

	var entry strings.Builder
	entry.WriteString("- " + date + dateSeparator + headline + " (" + strings.Join(citations, ", ") + ") ^" + id + "\n")
	for line := range strings.Lines(note[cut:]) {
		entry.WriteString(trimEnd("  "+line) + "\n")
	}
	return entry.String()
}

// dateOf returns the day of the newest source.
func dateOf(sources []source) string {
	date := ""
	for _, s := range sources {
		date = max(date, s.date)
	}
	// An item dated in the future would stay at the top for ever. Somewhere it is tomorrow already.
	if date > time.Now().AddDate(0, 0, 1).Format(time.DateOnly) {
		return time.Now().Format(time.DateOnly)
	}
	return date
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

// closeSpans escapes a mark that opens a comment, maths or code and is not closed. It
// would swallow the entry's citations, or pair up with a mark in another entry.
func closeSpans(line string) string {
	for _, mark := range []string{"%%", "$$", "`"} {
		if (strings.Count(line, mark)-strings.Count(line, `\`+mark))%2 == 1 {
			at := strings.LastIndex(line, mark) + len(mark) - 1
			line = line[:at] + `\` + line[at:]
		}
	}
	if at := strings.LastIndex(line, "<!--"); at >= 0 && !strings.Contains(line[at:], "-->") {
		line = line[:at] + `\` + line[at:]
	}
	return line
}

// citation is the source as an entry shows it.
func (s source) citation() string {
	label := prose.Clean(s.outlet)
	if address, err := url.Parse(s.url); label == "" && err == nil {
		label = strings.TrimPrefix(address.Hostname(), "www.")
	}
	if s.url == "" && label != "" {
		// With no link to follow, only the title tells which of the page's sources this is.
		return prose.Escape(prose.Truncate(label, maxOutletRunes) + ": " + prose.Truncate(s.title, maxOutletRunes))
	}
	return prose.Link(prose.Truncate(cmp.Or(label, s.title), maxOutletRunes), s.url)
}

// entryDate returns the day that an item of a list starts with, or "".
func entryDate(item string) string {
	const bullet = len("- ")
	if len(item) < bullet+len(time.DateOnly) {
		return ""
	}
	date := item[bullet : bullet+len(time.DateOnly)]
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return ""
	}
	return date
}

// entryID returns the id at the end of an entry's first line, or "".
func entryID(entry string) string {
	line := trimEnd(lineFrom(entry, 0))
	at := len(line) - NoteIDLength
	if at < 0 || !strings.HasSuffix(line[:at], " ^") || strings.Trim(line[at:], idAlphabet) != "" {
		return ""
	}
	return line[at:]
}

// withID returns an entry with another id.
func withID(entry, id string) string {
	end := len(trimEnd(lineFrom(entry, 0)))
	return entry[:end-NoteIDLength] + id + entry[end:]
}

// latestNote returns the first entry below a Timeline heading. It is asked of every
// page of a vault, so it does not parse the Markdown.
func latestNote(body string) Note {
	_, timeline, _ := strings.Cut(body, "## "+timelineSection)
	for line := range strings.Lines(timeline) {
		if strings.HasPrefix(line, "#") {
			break
		}
		if entryDate(line) != "" {
			return readNote(line)
		}
	}
	return Note{}
}

// readNote reads an item of a list that starts with a date.
func readNote(entry string) Note {
	note := Note{ID: entryID(entry), Date: entryDate(entry)}
	line := trimEnd(lineFrom(entry, 0))
	if note.ID != "" {
		line = strings.TrimSuffix(line, " ^"+note.ID)
		// A link's text has no bare bracket and its address no bare parenthesis, so this is the last " ([".
		if at := strings.LastIndex(line, " (["); at >= 0 && strings.HasSuffix(line, ")") {
			line = line[:at]
		}
	}
	_, line, _ = strings.Cut(line, note.Date)
	note.Text = prose.Clean(strings.TrimLeft(line, " —–-:") + " " + entry[lineEnd(entry, 0):])
	return note
}

// entries returns the dated items of the Timeline, from the top.
func (d *document) entries() []span {
	found, ok := d.section(timelineSection, withSubsections)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(found.bullets(d.body()), func(item span) bool { return entryDate(d.linesOf(item)) == "" })
}

func (d *document) linesOf(lines span) string { return d.body()[lines.start:lines.end] }

// hasEntry reports whether a line of the page ends in this id, whatever else it says by now.
func (d *document) hasEntry(id string) bool {
	body := d.body()
	for at := range occurrences(body, " ^"+id) {
		if entryID(lineFrom(body, at)) == id {
			return true
		}
	}
	return false
}

// addEntry puts an entry in its place by date. It comes first among those of its day,
// but for the ones whose ids are newer.
func (d *document) addEntry(entry string, isNewer func(id string) bool) (history.Spacing, error) {
	found, err := d.ensureSection(timelineSection)
	if err != nil {
		return history.Spacing{}, err
	}
	offset := -1
	for _, item := range found.bullets(d.body()) {
		other := d.linesOf(item)
		date := entryDate(other)
		if date == "" {
			continue
		}
		entry = withBullet(other, entry)
		if date < entryDate(entry) || date == entryDate(entry) && !isNewer(entryID(other)) {
			offset = item.start
			break
		}
		offset = item.end
	}
	return d.addToList(timelineSection, offset, entry)
}
