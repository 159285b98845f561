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

// afterEntrance returns a page as it is once its scripts have faded its cards in, or moved the part that the server
// sent late into place. It returns "" if there is nothing of the sort. What is hidden inside a card stays hidden.
func afterEntrance(source string) string {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return ""
	}
	if !revealCards(root) {
		return ""
	}
	var out strings.Builder
	_ = html.Render(&out, root) // a builder takes any write, and the tree came from the parser
	return out.String()
}

func revealCards(parent *html.Node) (revealed bool) {
	for n := range parent.ChildNodes() {
		isLate := strings.HasPrefix(prose.Attribute(n.Attr, "id"), "S:") // as React names such a part
		if !isLate && !noOpacity().MatchString(prose.Attribute(n.Attr, "style")) {
			revealed = revealCards(n) || revealed
			continue
		}
		if holdsLink(n) {
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
				return a.Key == "style" || (a.Key == "hidden" && isLate)
			})
			revealed = true
		}
	}
	return revealed
}

func holdsLink(n *html.Node) bool {
	for inner := range n.Descendants() {
		if inner.DataAtom == atom.A {
			return true
		}
	}
	return n.DataAtom == atom.A
}
