package recall

import (
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// subject is something that stories and notes can be about.
type subject struct {
	name string
	page *vault.PageInfo // where its notes are, or nil
	// queries find it. A text is about it if it matches any of them.
	queries []text.Query
	since   time.Time

	// A survey fills these in.
	hits     []hit
	isCapped bool    // it has more items than were read
	followed []int64 // the reports of the stories that its page cites last, whatever words they use
}

func (s *subject) isIn(plain string) bool {
	return slices.ContainsFunc(s.queries, func(query text.Query) bool { return query.Matches(query.Count("", plain)) })
}

func (s *subject) addQuery(query text.Query) {
	if !query.Empty() {
		s.queries = append(s.queries, query)
	}
}

func (s *subject) addInterest(interest lists.Interest) {
	s.addQuery(text.ParseQuery(interest.Text))
	s.addQuery(text.AnyOf(interest.Words))
}

// subjectNamed takes what was typed for a page, else for an interest, else for a search query.
func (l *librarian) subjectNamed(typed string) (*subject, error) {
	name := strings.TrimSuffix(strings.TrimPrefix(typed, "[["), "]]")
	if page, found := l.pages.Catalog.Find(name); found {
		return l.pageSubject(page), nil
	}
	for _, interest := range l.interests {
		if text.Fold(interest.Text) == text.Fold(name) || text.Fold(interest.Page) == text.Fold(name) {
			return l.interestSubject(interest), nil
		}
	}
	query, err := search.ParseQuery(typed)
	if err != nil {
		return nil, err
	}
	if query.Empty() {
		return nil, skill.Usagef("give a page, an interest or a word to search for")
	}
	return &subject{name: typed, queries: []text.Query{query}, since: l.since}, nil
}

// pageSubject goes by a page's names, and by the words of the interests that feed it.
// For a page of the owner's, the notes are those of its companion.
func (l *librarian) pageSubject(page vault.PageInfo) *subject {
	s := &subject{name: page.Name, page: l.pages.Writable(page), since: l.since}
	if s.page == nil {
		s.page = &page
	}
	names := skill.KnownAs(page)
	names[0] = strings.TrimSuffix(names[0], vault.CompanionSuffix)
	for _, name := range names {
		s.addQuery(text.ParseQuery(name))
	}
	for _, interest := range l.interests {
		if fed := l.pageOf(interest); fed != nil && fed.Path == s.page.Path {
			s.addInterest(interest)
		}
	}
	return s
}

func (l *librarian) interestSubject(interest lists.Interest) *subject {
	if page := l.pageOf(interest); page != nil {
		return l.pageSubject(*page)
	}
	s := &subject{name: interest.Text, since: l.since}
	s.addInterest(interest)
	return s
}

// pageOf returns the page that has an interest's notes, or nil if there is none yet.
func (l *librarian) pageOf(interest lists.Interest) *vault.PageInfo {
	if interest.Not || interest.Page == "" {
		return nil
	}
	page := l.pages.Named(interest.Page)
	if page == nil || page.Path == "" {
		return nil
	}
	return page
}

// subjectIn returns the first interest or page that a question names, as "what happened with Iran?" does; or nil.
func (l *librarian) subjectIn(question string) *subject {
	for _, interest := range l.interests {
		if s := l.interestSubject(interest); s.isIn(question) {
			return s
		}
	}
	words := text.Fold(question)
	for _, page := range l.notedPages() {
		if text.CountWord(words, text.Fold(page.Name)) > 0 {
			return l.pageSubject(page)
		}
	}
	return nil
}
