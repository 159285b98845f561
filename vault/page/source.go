package page

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts/dictionary"
)

const (
	// AddedBy is in each item that we add to the sources list.
	AddedBy = "added_by: " + program

	program        = "rss-ingest"
	dateSeparator  = " — "
	maxTitleRunes  = 300
	maxOutletRunes = 40
)

// Reference is a source in a form that is safe to write.
type Reference struct {
	URL    string // http(s), or empty
	Title  string
	Date   string
	outlet string
}

// NewReference checks a source. The outlet is the name of its feed, or the sender of a mail.
func NewReference(address, title, date, outlet string) (Reference, error) {
	r := Reference{URL: prose.URL(link.WithoutTracking(strings.TrimSpace(address))), Date: date}
	if !link.IsHTTP(r.URL) || !link.IsHTTP(encodeParentheses(r.URL)) {
		r.URL = "" // a host with characters that had to be encoded is no host
	}
	r.Title = prose.Truncate(withoutTemplates(cmp.Or(prose.Clean(title), r.URL, prose.Clean(address))), maxTitleRunes)
	r.outlet = prose.Truncate(withoutTemplates(prose.Clean(outlet)), maxTitleRunes)
	if r.Title == "" {
		return r, errors.New("a source has neither a URL nor a title; give one")
	}
	if !IsDay(date) {
		return r, fmt.Errorf("the date %q of the source %q is not a day; write it as YYYY-MM-DD", date, r.Title)
	}
	return r, nil
}

// IsDay reports whether a text is a date in the form YYYY-MM-DD.
func IsDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// line is the source as the Sources section shows it.
func (r Reference) line() string { return r.Date + dateSeparator + prose.Link(r.Title, r.URL) }

// SourceKey identifies a source by its URL, else by its date and title.
func (r Reference) SourceKey() string {
	if r.URL == "" {
		return r.line()
	}
	return URLKey(r.URL)
}

// SourceParts returns a source as the frontmatter and the Sources section of this page would list it.
func (p *Page) SourceParts(r Reference) []Part {
	key, value := "url", r.URL
	if r.URL == "" {
		key = "title"
		value = prose.Escape(r.Title) // note apps follow wiki-links in frontmatter too
	}
	item := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		textNode(key), textNode(value), textNode("date"), dayNode(r.Date), textNode("added_by"), textNode(program),
	}}
	// A list of plain strings stays one.
	items, _ := p.list(string(Sources))
	isMapping := func(other *yaml.Node) bool { return other.Kind == yaml.MappingNode }
	if len(items) > 0 && !slices.ContainsFunc(items, isMapping) {
		item = textNode(cmp.Or(r.URL, r.line()))
	}
	return []Part{{Sources.Key(r.SourceKey()), itemText(item)}, {Listed.Key(r.SourceKey()), r.line()}}
}

// IsRetitled reports whether the page lists a source's URL under another title. They may be different items.
func (p *Page) IsRetitled(r Reference) bool {
	line := p.Get(Listed.Key(r.SourceKey()))
	hasTitle := strings.Contains(line, "["+prose.Escape(r.Title)+"](") || strings.Contains(line, "["+r.Title+"](")
	return strings.Contains(line, "](") && !link.IsHTTP(r.Title) && !hasTitle
}

// citation is the source as an entry shows it.
func (r Reference) citation() string {
	title := prose.Truncate(strings.TrimPrefix(r.Title, r.outlet+": "), maxOutletRunes)
	switch {
	case r.URL != "":
		return prose.Link(prose.Truncate(publisher(r.outlet, r.URL), maxOutletRunes), r.URL)
	case r.outlet != "":
		// With no link to follow, only the title tells which of the page's sources this is.
		return prose.Escape(prose.Truncate(r.outlet, maxOutletRunes) + ": " + title)
	}
	return prose.Escape(title)
}

// publisher returns the words of a feed's name that spell the site's own, as "The Guardian" does in
// "World news | The Guardian". Without such words the name may be a section's or an aggregator's, and the host serves.
func publisher(feed, address string) string {
	parsed, _ := url.Parse(address) // NewReference has checked it
	host := strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www.")
	if net.ParseIP(host) != nil || !strings.Contains(host, ".") {
		return cmp.Or(feed, host) // a number or a local name says nothing
	}
	domain := link.Domain(parsed)
	site, _, _ := strings.Cut(domain, ".")
	letters := func(name string) string { return strings.Join(text.Words(name), "") }
	spellings := []string{letters(site), letters(domain)}
	words := strings.FieldsFunc(feed, func(r rune) bool { return strings.ContainsRune(" ()[]{}\"“”«»", r) })
	isSign := func(r rune) bool { return !text.IsWordRune(r) }
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			name := strings.TrimFunc(strings.Join(words[start:end], " "), isSign)
			// One ordinary word out of a name, as "News" or "River", names nobody.
			isProper := name == feed || name == strings.ToUpper(name) || !dictionary.HasWord(name)
			if isProper && slices.Contains(spellings, letters(name)) {
				return strings.TrimSuffix(strings.TrimSuffix(name, "'s"), "’s")
			}
		}
	}
	return host
}
