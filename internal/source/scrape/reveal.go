package scrape

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var noOpacity = lazy.Regexp(`(^|;)\s*opacity:\s*0(\.0\d*)?\s*(;|$)`)

// withCardsRevealed returns a page as it is once its scripts have faded its cards in, or moved the part that the
// server sent late into place. A card has a link. What is hidden inside it stays hidden.
func withCardsRevealed(source string) string {
	var parts []string
	var outer html.Token // the outermost hidden element that is open
	place, depth := 0, 0 // of its start tag in parts, and how many elements of its name are open
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		parts = append(parts, string(tokens.Raw()))
		token := tokens.Token()
		isLate := strings.HasPrefix(prose.Attribute(token.Attr, "id"), "S:") // as React names such a part
		isHidden := isLate || noOpacity().MatchString(prose.Attribute(token.Attr, "style"))
		mayBeCard := prose.IsBlock(token.DataAtom) || token.DataAtom == atom.A || token.DataAtom == atom.Span
		switch {
		case depth == 0 && isHidden && token.Type == html.StartTagToken && mayBeCard:
			outer, place, depth = token, len(parts)-1, 1
			outer.Attr = slices.DeleteFunc(outer.Attr, func(a html.Attribute) bool {
				return a.Key == "style" || (a.Key == "hidden" && isLate)
			})
		case depth > 0 && token.Data == outer.Data && token.Type == html.StartTagToken:
			depth++
		case depth > 0 && token.Data == outer.Data && token.Type == html.EndTagToken:
			depth--
		}
		if depth > 0 && token.DataAtom == atom.A {
			parts[place] = outer.String()
		}
	}
	return strings.Join(parts, "")
}
