package scrape

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// margin says how far a node lies from what the page is about.
type margin int

const (
	inContent margin = iota
	inSidebar
	inNavigation
)

// markMargins tells menus, footers and sidebars from the content, by their tags, roles and names.
func (p *page) markMargins() {
	unlinked := func(n *node) int { return n.letters - n.linkedLetters }
	const postLetters = 250
	whole := p.nodes[0]
	for _, n := range p.nodes[1:] {
		n.margin = n.parent.margin
		switch {
		case n.isText():
		case n.is(atom.Main) || n.attribute("role") == "main":
			n.margin = inContent
		case n.article == n && n.margin == inSidebar && unlinked(n) > postLetters:
			n.margin = inContent // a post that is set apart, not a link to one
		case n.is(atom.Html, atom.Body) || n.article == n:
			// Their classes describe the whole page, or name the post's tags.
		case 2*unlinked(n) > unlinked(whole) && 2*n.letters > whole.letters && !n.is(atom.Nav, atom.Footer):
			// A wrapper with a name such as "has-sidebar" holds most of the page.
		default:
			n.margin = max(n.margin, p.ownMargin(n))
		}
	}
}

func (p *page) ownMargin(n *node) margin {
	role := n.attribute("role")
	switch {
	case n.is(atom.Nav) || role == "navigation" || role == "menu" || role == "contentinfo" || role == "banner":
		return inNavigation
	case n.is(atom.Aside) || role == "complementary":
		return inSidebar
	case n.is(atom.Header, atom.Footer) && n.article == nil && !n.kind.inItem && n.kind.count < 3:
		return inSidebar
	}
	found := inContent
	names := words(n.attribute("id") + " " + n.attribute("class"))
	for i, word := range names {
		if i > 0 && slices.Contains([]string{"has", "with", "no", "without"}, names[i-1]) {
			continue
		}
		switch word {
		case "nav", "navbar", "navigation", "menu", "submenu", "dropdown", "breadcrumb", "breadcrumbs",
			"toc", "social", "share", "cookie", "tagcloud", "blogroll":
			return inNavigation
		case "pagination", "pager":
			if len(n.within(p.dates)) < 2 { // else it is the list that is paged
				return inNavigation
			}
		case "sidebar", "aside", "footer", "related", "popular", "trending", "comments", "sponsored":
			found = inSidebar
		}
	}
	return found
}
