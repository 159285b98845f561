package discover

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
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
	for _, values := range headerLinks(header) {
		found.addAdvertised(values)
	}
	tokens := html.NewTokenizer(strings.NewReader(pageHTML))
	href := "" // of the link that is open
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		switch {
		case kind == html.TextToken && href != "" && isFeedLabel(token.Data):
			found.addLinked(href)
		case kind == html.EndTagToken && token.DataAtom == atom.A:
			href = ""
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			values := map[string]string{}
			for _, attribute := range token.Attr {
				values[attribute.Key] = attribute.Val
			}
			if token.DataAtom == atom.A {
				href = values["href"]
			}
			if token.DataAtom == atom.Img && href != "" && isFeedLabel(values["alt"]) {
				found.addLinked(href)
			}
			if token.DataAtom == atom.Noscript {
				tokens.NextIsNotRawText() // it speaks to readers such as us
			}
			found.addTag(token.DataAtom, values)
		}
	}
	found.finish()
	return found
}

func (l *leads) addTag(tag atom.Atom, values map[string]string) {
	hasFeedLabel := isFeedLabel(values["title"]) || isFeedLabel(values["aria-label"])
	switch {
	case tag == atom.Link:
		l.addAdvertised(values)
	case tag == atom.A && (hasFeedLabel || looksLikeFeed(values["href"])):
		l.addLinked(values["href"])
	case tag == atom.Meta && strings.EqualFold(values["http-equiv"], "refresh"):
		l.refresh = feed.Resolve(l.base, refreshTarget(values["content"]))
	case tag == atom.Base:
		base, err := url.Parse(feed.Resolve(l.page, values["href"]))
		if err == nil && base.IsAbs() {
			l.base = base
		}
	}
}

func (l *leads) addAdvertised(values map[string]string) {
	address := feed.Resolve(l.base, values["href"])
	switch {
	case address == "" || !isFeedLink(values):
	case isForComments(values["title"], address):
		l.comments = appendNew(l.comments, address)
	default:
		l.advertised = appendNew(l.advertised, address)
		l.titles[address] = values["title"]
	}
}

func (l *leads) addLinked(href string) {
	address := feed.Resolve(l.base, href)
	switch {
	case address == "" || isForComments("", address):
	case link.DomainOf(address) == link.DomainOf(l.page.String()):
		l.linked = appendNew(l.linked, address)
	default:
		l.elsewhere = appendNew(l.elsewhere, address)
	}
}

// appendNew keeps far more than is tried, since the page's own feed may be the last of a site's many.
func appendNew(addresses []string, address string) []string {
	const mostKept = 200
	if len(addresses) >= mostKept || slices.Contains(addresses, address) {
		return addresses
	}
	return append(addresses, address)
}

func (l *leads) finish() {
	// One feed on another site is a service that hosts this site's. Several are a list of other people's.
	if len(l.elsewhere) == 1 {
		l.linked = append(l.linked, l.elsewhere...)
	}
	l.advertised = l.ownFirst(l.advertised)
	l.linked = l.ownFirst(l.linked)
	l.comments = l.comments[:min(len(l.comments), maxLeads)]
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

func isFeedLink(values map[string]string) bool {
	relations := strings.Fields(strings.ToLower(values["rel"]))
	mediaType, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(values["type"])), ";")
	switch mediaType {
	case "application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json",
		"application/xml", "text/xml":
		return slices.Contains(relations, "alternate") || slices.Contains(relations, "feed")
	case "application/json": // WordPress advertises its REST API in the same way
		return slices.Contains(relations, "alternate") && !strings.Contains(values["href"], "wp-json")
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

// refreshTarget reads `0; url=/new`. A page that waits long is not moving, but reloading.
func refreshTarget(content string) string {
	const longestWait = 10
	end := strings.IndexAny(content, ";,")
	if end < 0 {
		return ""
	}
	wait := content[:end]
	target := content[end+1:]
	seconds, err := strconv.ParseFloat(strings.TrimSpace(wait), 64)
	if err != nil {
		return ""
	}
	if seconds > longestWait {
		return ""
	}
	name, value, _ := strings.Cut(target, "=")
	if strings.EqualFold(strings.TrimSpace(name), "url") {
		target = value
	}
	return strings.Trim(target, `"' `)
}

// headerLinks returns each entry of the Link header with the attributes that a link tag would have.
func headerLinks(header http.Header) []map[string]string {
	var links []map[string]string
	for _, entry := range strings.Split(strings.Join(header.Values("Link"), ","), "<")[1:] {
		href, parameters, _ := strings.Cut(entry, ">")
		values := map[string]string{}
		for parameter := range strings.SplitSeq(parameters, ";") {
			name, value, _ := strings.Cut(parameter, "=")
			values[strings.ToLower(strings.TrimSpace(name))] = strings.Trim(value, `", `)
		}
		values["href"] = href
		links = append(links, values)
	}
	return links
}
