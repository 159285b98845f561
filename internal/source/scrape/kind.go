package scrape

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// Bounds that keep the comparing of classes cheap on a page where every element has its own.
const (
	maxKindsOfChild = 40
	maxClasses      = 24
)

// kind stands for the elements that one line of a site's template made. Two elements are of a kind when their
// parents are, and they have the same tag and much the same classes.
type kind struct {
	parent   *kind
	tag      string
	classes  []string // of the first such element
	children []*kind
	count    int  // of its elements
	inItem   bool // a header or footer here belongs to an item, and not to the page
}

func (k *kind) child(tag string, classes []string) *kind {
	// The classes of a list's rows, such as "odd" and "featured", tell rows apart and not lists.
	isRow := tag == "li" || tag == "tr" || tag == "article"
	if isRow || len(k.children) >= maxKindsOfChild {
		classes = nil
	}
	classes = classes[:min(len(classes), maxClasses)]
	for i, class := range classes {
		// A number counts the items, as in "post-1041", unless it is the width of a column.
		if !strings.HasPrefix(class, "col") {
			classes[i] = strings.TrimRightFunc(class, unicode.IsDigit)
		}
	}
	for _, child := range k.children {
		if child.tag == tag && alike(child.classes, classes) {
			return child
		}
	}
	child := &kind{parent: k, tag: tag, classes: classes, inItem: k.inItem || namesItem(tag, classes)}
	if len(k.children) < 2*maxKindsOfChild {
		k.children = append(k.children, child)
	}
	return child
}

// alike reports whether two lists of classes begin alike, or the longer has more than half of the shorter.
func alike(a, b []string) bool {
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	shared := 0
	for _, class := range a {
		if slices.Contains(b, class) {
			shared++
		}
	}
	return a[0] == b[0] || 2*shared > min(len(a), len(b))
}

// path returns the tags from the root down. It leaves out the classes, which some sites generate anew at each build.
func (k *kind) path() string {
	if k.parent == nil {
		return ""
	}
	return k.parent.path() + ">" + k.tag
}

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

func namesItem(tag string, classes []string) bool {
	switch tag {
	case "li", "a", "section", "main":
		return true
	case "html", "body":
		return false
	}
	return slices.ContainsFunc(words(strings.Join(classes, " ")), func(word string) bool {
		return word == "post" || word == "entry" || word == "card" || word == "item"
	})
}

// words splits names such as "site-nav" and "postTitle" into lower-case words.
func words(names string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range names {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
