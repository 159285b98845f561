package scrape

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// target is the page that a link leads to.
type target struct {
	*url.URL
	key     string // equal for two spellings of its address
	page    string // likewise, whatever their fragments
	isLocal bool   // it is on the site
	isList  bool   // it is a tag's, an author's or a month's page, or more of this list
}

// resolveLinks gives a target to each link that leads to another page.
func (p *page) resolveLinks() {
	// The site may have another name than the one we asked for, and then a first link, on its logo, leads there.
	const firstLinks = 3
	hosts := map[string]bool{hostOf(p.address): true}
	ownKey := pageKey(p.address.String())
	for i, anchor := range p.anchors {
		href := anchor.attribute("href")
		address := link.WithoutSession(feed.Resolve(p.base, href))
		parsed, err := url.Parse(address)
		if err != nil {
			continue
		}
		withoutFragment, _, _ := strings.Cut(address, "#")
		page := pageKey(withoutFragment)
		if address == "" || strings.HasPrefix(href, "#") || page == ownKey {
			continue
		}
		if i < firstLinks && strings.Trim(parsed.Path, "/") == "" {
			hosts[hostOf(parsed)] = true
		}
		anchor.target = &target{
			URL:     parsed,
			key:     pageKey(address),
			page:    page,
			isLocal: hosts[hostOf(parsed)],
			isList:  leadsToList(anchor, parsed),
		}
	}
}

func hostOf(address *url.URL) string { return strings.TrimPrefix(address.Hostname(), "www.") }

// pageKey is equal for two spellings of one page's address.
func pageKey(address string) string {
	return link.Canonical(strings.TrimSuffix(address, "/index.html"))
}

var monthPath = lazy.Regexp(`/(?:19|20)\d\d(?:[-/_]\d\d?)?/?(?:index\.html)?$`)

func leadsToList(anchor *node, address *url.URL) bool {
	for _, relation := range strings.Fields(anchor.attribute("rel")) {
		if slices.Contains([]string{"tag", "category", "author", "next", "prev"}, relation) {
			return true
		}
	}
	segments := strings.Split(strings.Trim(strings.TrimSuffix(address.Path, "index.html"), "/"), "/")
	if segments[0] == "" && address.RawQuery == "" {
		return anchor.heading == nil // a site's front page
	}
	if anchor.isOnlyDate() && monthPath().MatchString(address.Path) {
		return true
	}
	for _, segment := range segments[max(0, len(segments)-2):] {
		switch strings.TrimSuffix(strings.ToLower(segment), ".html") {
		case "tag", "tags", "category", "categories", "author", "authors", "label":
			return true
		case "page":
			return strings.Trim(segments[len(segments)-1], "0123456789") == ""
		}
	}
	return false
}

// shape returns what the addresses of one site's posts have in common: the host, the depth and the first folder.
func (t *target) shape() string {
	segments := strings.Split(strings.Trim(t.Path, "/"), "/")
	if segments[0] == "" && t.RawQuery == "" {
		return t.Host // the front page is like no post
	}
	folder := ""
	if len(segments) > 1 {
		folder = strings.TrimFunc(segments[0], unicode.IsDigit)
	}
	return t.Host + "/" + folder + strings.Repeat("/", len(segments))
}
