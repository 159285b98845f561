package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// addition is an Entry that has been checked and made safe to write.
type addition struct {
	given Entry
	catalog.Placement

	note, now, summary string
	replaces           string
	tags               []string
	sources            []page.Reference
	evidence           []verify.CitedText
	misses             []verify.Miss // in the note, before the page is asked
	problems           []error
}

func newAddition(entry Entry) addition {
	a := addition{given: entry, replaces: BareID(entry.Replaces)}
	a.summary = prose.Clean(page.Inert(prose.Clean(entry.Summary)))
	var err error
	a.note, err = page.TidyNote(entry.Note)
	a.problems = append(a.problems, err)
	a.now, err = page.TidyNow(entry.Now)
	if err != nil {
		a.problems = append(a.problems, fmt.Errorf("now: %w", err))
	}
	for _, given := range entry.Tags {
		if tag := page.ValidTag(given); tag != "" {
			a.tags = append(a.tags, tag)
		}
	}
	for _, given := range entry.Sources {
		source, err := given.reference()
		a.problems = append(a.problems, err)
		a.sources = append(a.sources, source)
		a.evidence = append(a.evidence, given.Evidence()...)
	}
	a.misses = verify.Check(a.note, a.evidence)

	a.problems = slices.DeleteFunc(a.problems, func(err error) bool { return err == nil })
	other := cmp.Or(a.replaces, entry.Corrects, entry.Overtakes)
	switch {
	case len(a.problems) > 0:
	case other != "" && !a.isEntry():
		a.problems = append(a.problems, fmt.Errorf("to replace %s, give the new note and what it cites", other))
	case a.note+a.now+a.summary == "" && a.tags == nil && a.sources == nil:
		a.problems = append(a.problems, errors.New("nothing to record; give an item, a note, now, tags or a summary"))
	}
	return a
}

func (s Source) reference() (page.Reference, error) {
	return page.NewReference(s.URL, s.Title, s.Date, s.Outlet)
}

// BareID returns the id of a note, item or change without the ^ or the block link that a page has around it.
func BareID(id string) string {
	id = id[strings.LastIndexByte(id, '^')+1:]
	return strings.ToLower(strings.Trim(id, "#] \t"))
}

func (a addition) isEntry() bool { return a.note != "" && len(a.sources) > 0 }

// noteID follows from what was given, so that the same note is known again even after it was edited.
func (a addition) noteID(attempt int) string {
	var keys []string
	for _, source := range a.sources {
		keys = append(keys, source.SourceKey())
	}
	slices.Sort(keys)
	sum := page.Checksum(a.Path, a.note, strings.Join(slices.Compact(keys), "\x00"), strconv.Itoa(attempt))
	return sum[:NoteIDLength]
}

func citesOf(sources ...Source) []history.Cite {
	var cites []history.Cite
	for _, source := range sources {
		if source.Item != "" {
			cites = append(cites, history.Cite{Item: source.Item, Feed: source.Feed})
		}
	}
	return cites
}

// newestDay returns the day of the newest source, or "" if there is none.
func newestDay(sources []Source) string {
	date := ""
	for _, source := range sources {
		if page.IsDay(source.Date) {
			date = max(date, source.Date)
		}
	}
	// An item dated in the future would stay at the top for ever. Somewhere it is tomorrow already.
	if date > time.Now().AddDate(0, 0, 1).Format(time.DateOnly) {
		return time.Now().Format(time.DateOnly)
	}
	return date
}
