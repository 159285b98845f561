package recall

import (
	"maps"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/vault"
)

// These keep the answer on one subject short.
const (
	notesOfAnyTime  = 8 // with a period, its page gives all that it has
	storiesOnOne    = 8
	maxRelatedPages = 6
	relatedNotes    = 3 // of each such page
)

// tellOf answers "what happened with this?".
func (l *librarian) tellOf(typed string) ([]Topic, error) {
	s, err := l.subjectNamed(typed)
	if err != nil {
		return nil, err
	}
	topics, err := l.topicsOn(s)
	if err != nil {
		return nil, err
	}
	isQuestion := len(topics) == 0 || (topics[0].InPassing && strings.HasSuffix(typed, "?"))
	if s.page == nil && isQuestion {
		if named := l.subjectIn(typed); named != nil {
			return l.topicsOn(named)
		}
	}
	return topics, nil
}

// topicsOn returns a subject's own page, then the notes on it that stand on other pages, then its other stories.
func (l *librarian) topicsOn(s *subject) ([]Topic, error) {
	if _, err := l.survey([]*subject{s}, nil); err != nil {
		return nil, err
	}
	var topics []Topic
	if s.page != nil {
		own, err := l.readTopic(*s.page)
		if err != nil {
			return nil, err
		}
		if l.since.IsZero() {
			own.KeepNotes(notesOfAnyTime)
		}
		topics = append(topics, own)
	}
	leastCloseness := inOpening
	if !slices.ContainsFunc(s.hits, func(h hit) bool { return h.closeness > inPassing }) {
		leastCloseness = inPassing
	}
	related, err := l.relatedTopics(s, leastCloseness)
	if err != nil {
		return nil, err
	}
	topics = append(topics, related...)

	rest := Topic{Name: s.name, Notes: []vault.Note{}}
	rest.InPassing = leastCloseness == inPassing
	l.addStories(&rest, s.unrecorded(leastCloseness), storiesOnOne)
	return slices.DeleteFunc(append(topics, rest), Topic.isEmpty), nil
}

func (l *librarian) addStories(topic *Topic, events []*event, limit int) {
	topic.Stories = l.present(events, limit)
	topic.MoreStories = len(events) - len(topic.Stories)
}

// readTopic returns a page's Now, and those of its notes of the period that were not taken back.
func (l *librarian) readTopic(page vault.PageInfo) (Topic, error) {
	read, err := l.pages.Catalog.Notes(page)
	topic := Topic{
		Name: page.Name, Page: page.Name, Now: read.Now, NowDate: read.NowDate,
		Notes: []vault.Note{}, Stories: []Unrecorded{},
	}
	firstDay := l.firstDay()
	for _, note := range slices.Concat(read.Notes, read.Headlines) {
		wasTrue := note.Status != vault.Retracted && note.Status != vault.Corrected
		if wasTrue && note.Date >= firstDay {
			topic.Notes = append(topic.Notes, note)
		}
	}
	return topic, err
}

// KeepNotes leaves out all but the newest notes, and counts them.
func (t *Topic) KeepNotes(most int) {
	if len(t.Notes) > most {
		t.MoreNotes += len(t.Notes) - most
		t.Notes = t.Notes[:most]
	}
}

// relatedTopics returns the other pages with notes on a subject. A page that is named
// for it comes whole. Of any other, only the notes come that name it or cite a story on it.
func (l *librarian) relatedTopics(s *subject, leastCloseness int) ([]Topic, error) {
	isCited := map[string]bool{}  // by canonical address
	isCiting := map[string]bool{} // by the name of the page
	for _, h := range s.hits {
		if h.closeness < leastCloseness {
			continue
		}
		for _, item := range h.cited {
			isCited[link.Canonical(item.Link)] = true
			maps.Copy(isCiting, sets.Of(l.pages.Citing(skill.CitedAs(item))))
		}
	}
	citesIt := func(citation vault.Citation) bool { return isCited[link.Canonical(citation.URL)] }

	var topics []Topic
	for _, page := range l.relatedPages(s, isCiting) {
		topic, err := l.readTopic(page)
		if err != nil {
			return nil, err
		}
		if s.isIn(page.Name) {
			topic.KeepNotes(notesOfAnyTime)
		} else {
			topic.Notes = slices.DeleteFunc(topic.Notes, func(note vault.Note) bool {
				return !s.isIn(vault.PlainText(note.Text)) && !slices.ContainsFunc(note.Citations, citesIt)
			})
			topic.KeepNotes(relatedNotes)
			if !s.isIn(vault.PlainText(topic.Now)) {
				topic.Now, topic.NowDate = "", ""
			}
		}
		if len(topic.Notes) > 0 {
			topics = append(topics, topic)
		}
		if len(topics) == maxRelatedPages {
			break
		}
	}
	return topics, nil
}

// relatedPages returns the pages that may have notes on a subject: those that are named for it, and then the latest.
func (l *librarian) relatedPages(s *subject, isCiting map[string]bool) []vault.PageInfo {
	const mostRead, searchedAtOnce = 40, 200
	mayHaveNotes := func(page vault.PageInfo) bool {
		// A subject that has a page is noted there, and is not worth a search of all the others.
		return isCiting[page.Name] || (s.page == nil && s.isIn(l.pages.Catalog.Text(page)))
	}

	var related, others []vault.PageInfo
	for _, page := range l.notedPages() {
		switch {
		case s.page != nil && page.Path == s.page.Path:
		case s.isIn(page.Name):
			related = append(related, page)
		case page.LastNoted != "":
			others = append(others, page)
		}
	}
	for pages := range slices.Chunk(others, searchedAtOnce) {
		if len(related) >= mostRead {
			break
		}
		for i, mayHave := range parallel.Map(pages, mayHaveNotes) {
			if mayHave {
				related = append(related, pages[i])
			}
		}
	}
	return related[:min(len(related), mostRead)]
}
