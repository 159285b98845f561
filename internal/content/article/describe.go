package article

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// describe returns what a page says about its article. page is its visible tree, which has lost the markup for
// programs, so that is read from the source.
func describe(source string, page *html.Node, base *url.URL) Page {
	parser := readability.NewParser()
	head, _ := html.Parse(strings.NewReader(ReadHead(source).markup)) // only deep nesting fails, and this has none
	declared, _ := parser.ParseDocument(head, base)                   // on failure it declares nothing
	found := Page{Title: prose.Clean(declared.Title()), Site: prose.Clean(declared.SiteName())}
	if !link.IsHTTP(declared.Byline()) { // it may be the address of a profile
		found.Author = prose.Clean(declared.Byline())
	}
	found.Title = headlineOf(page, found)
	published, err := declared.PublishedTime()
	if err != nil {
		published = shownTime(page)
	}
	found.Published = published.UTC()
	return found
}

// headlineOf prefers the heading that a page's title repeats, as the title often adds the site's name.
// A heading that is a small part of the title, and stands outside the article, is more likely that name.
func headlineOf(page *html.Node, declared Page) string {
	post := find(page, is(atom.Article))
	for _, heading := range outermost(page, is(atom.H1)) {
		headline := prose.Clean(textOf(heading))
		if headline == "" || headline == declared.Site {
			continue
		}
		inPost := slices.Contains(slices.Collect(heading.Ancestors()), post)
		isRepeated := strings.Contains(declared.Title, headline) && (inPost || 2*len(headline) > len(declared.Title))
		if declared.Title == "" || isRepeated {
			return headline
		}
	}
	return declared.Title
}

// WithoutHeadline returns the article's HTML without the heading that repeats its title.
func (p Page) WithoutHeadline() string {
	root, err := html.Parse(strings.NewReader(p.HTML))
	if err != nil {
		return p.HTML
	}
	heading := find(root, is(atom.H1, atom.H2))
	if heading == nil || prose.Clean(textOf(heading)) != p.Title {
		return p.HTML
	}
	heading.Parent.RemoveChild(heading)
	return Render(root)
}

// shownTime returns the first time that the post itself marks up, or zero.
func shownTime(page *html.Node) time.Time {
	post := cmp.Or(find(page, is(atom.Article)), find(page, is(atom.Main)), page)
	marked := find(post, is(atom.Time))
	if marked == nil {
		return time.Time{}
	}
	return date.Parse(attribute(marked, "datetime"))
}
