package discover

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// maxLeads is how many addresses of each sort are tried for one page.
const maxLeads = 6

// leads are the addresses on a page that may be its feed.
type leads struct {
	advertised []string // in link tags or the Link header; the page's own before the site's
	linked     []string // in ordinary links
	comments   []string
	refresh    string // where the page sends its reader at once

	page, base *url.URL
	elsewhere  []string          // links to feeds on other sites
	titles     map[string]string // of the advertised ones, by address
}

func readLeads(pageHTML, page string, header http.Header) leads {
	found := leads{titles: map[string]string{}}
	found.page, _ = url.Parse(page) // it was just requested
	found.base = found.page
	found.refresh = feed.Resolve(found.page, refreshTarget(header.Get("Refresh")))
	for _, tag := range headerLinks(header) {
		found.addTag(tag)
	}
	href := "" // of the link that is open
	for tokens := html.NewTokenizer(strings.NewReader(pageHTML)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		label := token.Data
		switch token.DataAtom {
		case atom.A:
			href = prose.Attribute(token.Attr, "href")
			label = prose.Attribute(token.Attr, "title")
			if !isFeedLabel(label) {
				label = prose.Attribute(token.Attr, "aria-label")
			}
		case atom.Img:
			label = prose.Attribute(token.Attr, "alt")
		case atom.Noscript:
			tokens.NextIsNotRawText() // it speaks to readers such as us
		default:
			found.addTag(token)
		}
		if href != "" && (isFeedLabel(label) || (token.DataAtom == atom.A && looksLikeFeed(href))) {
			found.addLinked(href)
		}
	}
	// One feed on another site is a service that hosts this site's. Several are a list of other people's.
	if len(found.elsewhere) == 1 {
		found.linked = append(found.linked, found.elsewhere...)
	}
	found.advertised = found.ownFirst(found.advertised)
	found.linked = found.ownFirst(found.linked)
	found.comments = found.ownFirst(found.comments)
	return found
}

// addTag reads the elements that speak of the whole page.
func (l *leads) addTag(tag html.Token) {
	attribute := func(key string) string { return prose.Attribute(tag.Attr, key) }
	switch {
	case tag.DataAtom == atom.Link && isFeedLink(attribute("rel"), attribute("type"), attribute("href")):
		address := feed.Resolve(l.base, attribute("href"))
		if isForComments(attribute("title"), address) {
			l.comments = appendNew(l.comments, address)
		} else {
			l.advertised = appendNew(l.advertised, address)
			l.titles[address] = attribute("title")
		}
	case tag.DataAtom == atom.Meta && strings.EqualFold(attribute("http-equiv"), "refresh"):
		l.refresh = feed.Resolve(l.base, refreshTarget(attribute("content")))
	case tag.DataAtom == atom.Base:
		base, err := url.Parse(feed.Resolve(l.page, attribute("href")))
		if err == nil && base.IsAbs() {
			l.base = base
		}
	}
}

func (l *leads) addLinked(href string) {
	address := feed.Resolve(l.base, href)
	switch {
	case isForComments("", address):
	case link.DomainOf(address) == link.Domain(l.page):
		l.linked = appendNew(l.linked, address)
	default:
		l.elsewhere = appendNew(l.elsewhere, address)
	}
}

// appendNew keeps far more than is tried, since the page's own feed may be the last of a site's many.
func appendNew(addresses []string, address string) []string {
	const mostKept = 200
	if address == "" || len(addresses) >= mostKept {
		return addresses
	}
	return sets.AppendNew(addresses, address)
}

// ownFirst puts the feed of a tag's or a section's page before that of the whole site, and keeps maxLeads.
func (l *leads) ownFirst(addresses []string) []string {
	var own, named, others []string
	for _, address := range addresses {
		switch {
		case isFeedOf(l.page, address, ""):
			own = append(own, address)
		case isFeedOf(l.page, address, l.titles[address]):
			named = append(named, address) // less sure, as the site's name may hold the same word
		default:
			others = append(others, address)
		}
	}
	return slices.Concat(own, named, others)[:min(len(addresses), maxLeads)]
}

// isFeedOf reports whether a feed's address or title repeats what sets the page apart: "go" in /tag/go/, or "cat=3".
func isFeedOf(page *url.URL, address, title string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	for name, values := range page.Query() {
		if values[0] != "" && u.Query().Get(name) == values[0] {
			return true
		}
	}
	folder, _, _ := strings.Cut(page.Path, "/page/")
	name := path.Base(strings.TrimSuffix(folder, "/index.html"))
	name = strings.TrimSuffix(name, path.Ext(name))
	isBoundary := func(r rune) bool { return strings.ContainsRune("/.?=& :", r) }
	parts := strings.FieldsFunc(u.Path+"?"+u.RawQuery+" "+title, isBoundary)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, name) })
}

func isFeedLink(relation, mediaType, href string) bool {
	relations := strings.Fields(strings.ToLower(relation))
	mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";")
	switch mediaType {
	case "application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json",
		"application/xml", "text/xml":
		return slices.Contains(relations, "alternate") || slices.Contains(relations, "feed")
	case "application/json": // WordPress advertises its REST API in the same way
		return slices.Contains(relations, "alternate") && !strings.Contains(href, "wp-json")
	}
	return false
}

func isForComments(title, address string) bool {
	title = strings.ToLower(title)
	inTitle := func(word string) bool { return strings.Contains(title, word) }
	return strings.Contains(address, "/comments") || strings.Contains(address, "=comments") ||
		slices.ContainsFunc([]string{
			"comments", "commentaires", "commenti", "comentari", "comentári", "kommentar", "komentar", "reacties",
			"комментари", "コメント", "评论", "留言", "댓글",
		}, inTitle)
}

// looksLikeFeed reports whether the end of an address is that of a feed.
func looksLikeFeed(href string) bool {
	location, _, _ := strings.Cut(strings.ToLower(href), "?")
	name := path.Base(location)
	extension := path.Ext(name)
	return extension == ".rss" || extension == ".atom" || (extension == ".xml" && !strings.Contains(name, "sitemap")) ||
		slices.Contains([]string{"feed", "rss", "atom"}, strings.TrimSuffix(name, extension))
}

// isFeedLabel reports whether a link's text is "RSS", "Subscribe via RSS" or the like, and not a headline about it.
func isFeedLabel(text string) bool {
	const longest = 4
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) <= longest && slices.ContainsFunc(words, func(word string) bool {
		return word == "rss" || word == "atom" || word == "feed"
	})
}

// A page that waits more than ten seconds is not moving, but reloading.
var soonRefresh = lazy.Regexp(`(?i)^\s*(?:0*\d|10)?(?:\.\d*)?\s*[;,]\s*(?:url\s*=)?(.*)`)

// refreshTarget reads `0; url=/new`.
func refreshTarget(content string) string {
	match := soonRefresh().FindStringSubmatch(content)
	if match == nil {
		return ""
	}
	return strings.Trim(match[1], `"' `)
}

// headerLinks returns each entry of the Link header as a link tag.
func headerLinks(header http.Header) []html.Token {
	var tags []html.Token
	for _, entry := range strings.Split(strings.Join(header.Values("Link"), ","), "<")[1:] {
		href, parameters, _ := strings.Cut(entry, ">")
		attributes := []html.Attribute{{Key: "href", Val: href}}
		for parameter := range strings.SplitSeq(parameters, ";") {
			name, value, _ := strings.Cut(parameter, "=")
			name = strings.ToLower(strings.TrimSpace(name))
			attributes = append(attributes, html.Attribute{Key: name, Val: strings.Trim(value, `", `)})
		}
		tags = append(tags, html.Token{DataAtom: atom.Link, Attr: attributes})
	}
	return tags
}
