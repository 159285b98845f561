package scrape

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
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

// groupBy returns the nodes that have each key, in the order in which the keys first appear.
func groupBy[Key comparable](nodes []*node, keyOf func(*node) Key) [][]*node {
	var groups [][]*node
	places := map[Key]int{}
	for _, n := range nodes {
		place, isKnown := places[keyOf(n)]
		if !isKnown {
			place = len(groups)
			places[keyOf(n)] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], n)
	}
	return groups
}

// kindOf gives a run of text the kind of the element that it stands in.
func kindOf(n *node) *kind { return cmp.Or(n.kind, n.parent.kind) }
