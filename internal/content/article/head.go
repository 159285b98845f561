package article

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Head is what a page says of itself in elements that a reader does not see.
type Head struct {
	Title      string
	Structured []string // the text of each JSON-LD script
	HasScripts bool
	Tags       int // how many start tags the whole page has

	markup string // its title, meta tags and JSON-LD, as a document with no text
}

// ReadHead builds no tree, so it is cheap on any page.
func ReadHead(source string) Head {
	var head Head
	var markup strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		head.Tags++
		tag := tokens.Token()
		isData := tag.DataAtom == atom.Script && strings.Contains(prose.Attribute(tag.Attr, "type"), "ld+json")
		switch {
		case tag.DataAtom == atom.Meta && prose.Attribute(tag.Attr, "content") != "":
			markup.WriteString(tag.String())
		case (tag.DataAtom == atom.Title || isData) && tokens.Next() == html.TextToken:
			markup.WriteString(tag.String() + string(tokens.Raw()) + "</" + tag.Data + ">")
			if isData {
				head.Structured = append(head.Structured, string(tokens.Text()))
			} else {
				head.Title = cmp.Or(head.Title, prose.Clean(string(tokens.Text())))
			}
		case tag.DataAtom == atom.Script:
			head.HasScripts = true
		}
	}
	head.markup = markup.String()
	return head
}
