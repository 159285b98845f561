package scrape

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// head is what a page says of itself in elements that a reader does not see.
type head struct {
	title      string
	base       string
	structured []string // the text of each JSON-LD script
	hasScripts bool
}

// readHead also counts the tags, so that a page past the limit is refused before a tree is built for it.
func readHead(source string) (head, error) {
	var found head
	tokens := html.NewTokenizer(strings.NewReader(source))
	tags := 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tags++
		if tags > MaxTags {
			return head{}, fmt.Errorf("the page has more than the limit of %d tags", MaxTags)
		}
		token := tokens.Token()
		switch {
		case token.DataAtom == atom.Base && found.base == "":
			found.base = prose.Attribute(token.Attr, "href")
		case token.DataAtom == atom.Title && found.title == "":
			found.title = prose.Clean(nextText(tokens))
		case token.DataAtom == atom.Script && strings.Contains(prose.Attribute(token.Attr, "type"), "ld+json"):
			found.structured = append(found.structured, nextText(tokens))
		case token.DataAtom == atom.Script:
			found.hasScripts = true
		}
	}
	return found, nil
}

func nextText(tokens *html.Tokenizer) string {
	if tokens.Next() != html.TextToken {
		return ""
	}
	return string(tokens.Text())
}
