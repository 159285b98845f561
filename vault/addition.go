package vault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// addition is an Entry that has been checked and made safe to write.
type addition struct {
	name   string // of the page, as asked for
	alias  string // that name, when a new page's file cannot have it
	remark string // about the choice of page

	note, now, summary string
	replaces           string
	tags               []string
	sources            []source
	cites              []history.Cite // one for each source, with no Item for a source that is not one

	texts  []verify.Source
	misses []verify.Miss // in the note
}

func newAdditions(entries []Entry) ([]addition, [][]error) {
	additions := make([]addition, len(entries))
	problems := make([][]error, len(entries))
	for i, entry := range entries {
		additions[i], problems[i] = newAddition(entry)
	}
	return additions, problems
}

func newAddition(entry Entry) (addition, []error) {
	a := addition{name: bareName(entry.Page), summary: prose.Clean(entry.Summary), replaces: BareID(entry.Replaces)}
	var noteErr, nowErr error
	a.note, noteErr = tidyNote(entry.Note)
	a.now, nowErr = tidyNow(entry.Now)
	if nowErr != nil {
		nowErr = fmt.Errorf("now: %w", nowErr)
	}
	problems := []error{noteErr, nowErr}
	for _, given := range entry.Tags {
		if tag := validTag(given); tag != "" {
			a.tags = append(a.tags, tag)
		}
	}
	for _, given := range entry.Sources {
		s, err := newSource(given)
		problems = append(problems, err)
		a.sources = append(a.sources, s)
		a.cites = append(a.cites, history.Cite{Item: given.Item, Feed: given.Feed})
		a.texts = append(a.texts, given.Evidence()...)
	}
	a.misses = verify.Check(a.note, a.texts)

	problems = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	switch {
	case len(problems) > 0:
	case a.replaces != "" && !a.isEntry():
		problems = append(problems, fmt.Errorf("to replace %s, give the new note and what it cites", a.replaces))
	case a.note+a.now+a.summary == "" && a.tags == nil && a.sources == nil:
		problems = append(problems, errors.New("nothing to record; give an item, a note, now, tags or a summary"))
	}
	return a, problems
}

// BareID returns the id of a note, item or change without the ^ that a page shows before it.
func BareID(id string) string { return strings.ToLower(strings.Trim(id, "^# \t")) }

func (a addition) isEntry() bool { return a.note != "" && len(a.sources) > 0 }

func (a addition) citedItems() []history.Cite {
	return slices.DeleteFunc(slices.Clone(a.cites), func(cite history.Cite) bool { return cite.Item == "" })
}

// validTag spells a tag as Obsidian accepts it: letters, digits, emoji, _, - and /, and not digits alone.
func validTag(given string) string {
	given = strings.TrimLeft(prose.Clean(given), "#")
	given = strings.NewReplacer("+", " plus ", "&", " and ", "'", "", "’", "").Replace(spellSigns(given))
	isSeparator := func(r rune) bool {
		isLetterOrEmoji := unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So, unicode.Cf)
		return !isLetterOrEmoji && r != '_'
	}
	var levels []string
	for level := range strings.SplitSeq(given, "/") {
		if words := strings.FieldsFunc(level, isSeparator); len(words) > 0 {
			levels = append(levels, strings.Join(words, "-"))
		}
	}
	tag := strings.Join(levels, "/")
	if tag != "" && strings.Trim(tag, "0123456789") == "" {
		return "_" + tag
	}
	return tag
}
