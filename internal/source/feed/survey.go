package feed

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
)

var (
	errTooManyItems      = fmt.Errorf("more items than the limit of %d", MaxItems)
	errTooDeep           = fmt.Errorf("elements are nested deeper than the limit of %d", MaxDepth)
	errTooManyAttributes = fmt.Errorf("an element has more attributes than the limit of %d", MaxAttributes)
	errTooManyNodes      = fmt.Errorf("more elements and attributes than the limit of %d", MaxNodes)
)

// A survey is what one quick walk over a document's tags shows. The walk checks
// the limits before gofeed spends time and memory, and notes the two attributes
// that gofeed does not report: type and xml:base.
type survey struct {
	// irregular is set for tags that do not pair up, and for bare HTML in an
	// item's text. gofeed drops items or words of such a document without an error.
	irregular bool
	items     []itemAttributes
	rootBase  *url.URL
	bases     []int // the place of each xml:base attribute
	dates     []int // the place of the name in each start and end tag of an item's pubDate
}

type itemAttributes struct {
	base                          *url.URL // nil when no xml:base applies
	title, link, summary, content fieldAttributes
}

type fieldAttributes struct {
	base      *url.URL
	mediaType string // Atom's type attribute
	inCDATA   bool
}

type openElement struct {
	tag
	base *url.URL
}

// takeSurvey walks a document that starts with its root element. It stops at the first tag that does not pair up.
func takeSurvey(document []byte) (*survey, error) {
	s := &survey{}
	root := nextTag(document, 0)
	open := []openElement{{}} // the first stands for the document
	itemDepth := 0            // where the open item is in open, or 0
	nodes := 0
	for t := root; t.kind != endOfText; t = nextTag(document, t.end) {
		parent := &open[len(open)-1]
		switch t.kind {
		case startTag, emptyTag:
			element := openElement{tag: t, base: s.baseOf(document, t, parent.base)}
			switch {
			case len(open) == 1:
				s.rootBase = element.base
			case itemDepth == 0 && t.isItem(root):
				s.items = append(s.items, newItemAttributes(element.base))
				if t.kind == startTag {
					itemDepth = len(open)
				}
			case itemDepth == len(open)-1:
				s.items[len(s.items)-1].note(document, element, parent.tag)
			case itemDepth == len(open)-2 && itemDepth > 0 && parent.holdsText(open[itemDepth].tag):
				s.irregular = true
			}
			if t.kind == startTag {
				open = append(open, element)
			}
			nodes += 1 + t.attributes
		case endTag:
			if !bytes.Equal(t.name, parent.name) {
				s.irregular = true
				return s, nil
			}
			if itemDepth > 0 && itemDepth == len(open)-2 && string(t.name) == "pubDate" {
				s.dates = append(s.dates, parent.start+len("<"), t.start+len("</"))
			}
			open = open[:len(open)-1]
			if itemDepth == len(open) {
				itemDepth = 0
			}
		default:
			nodes++
		}
		if err := checkLimits(len(open)-1, len(s.items), t.attributes, nodes); err != nil {
			return nil, err
		}
		if len(open) == 1 {
			return s, nil
		}
	}
	s.irregular = true
	return s, nil
}

func checkLimits(depth, items, attributes, nodes int) error {
	switch {
	case depth > MaxDepth:
		return errTooDeep
	case items > MaxItems:
		return errTooManyItems
	case attributes > MaxAttributes: // gofeed copies every namespace declaration for every element
		return errTooManyAttributes
	case nodes > MaxNodes:
		return errTooManyNodes
	}
	return nil
}

// baseOf returns the xml:base that applies inside an element.
func (s *survey) baseOf(document []byte, t tag, inherited *url.URL) *url.URL {
	written, place := t.attribute(document, "xml:base")
	if place < 0 {
		return inherited
	}
	s.bases = append(s.bases, place)
	base, err := url.Parse(strings.TrimSpace(written))
	if err != nil {
		return inherited
	}
	base = within(inherited, base)
	if len(base.String()) > MaxLink {
		return inherited
	}
	return base
}

func newItemAttributes(base *url.URL) itemAttributes {
	field := fieldAttributes{base: base}
	return itemAttributes{base: base, title: field, link: field, summary: field, content: field}
}

// note records the attributes of one child of an item.
func (a *itemAttributes) note(document []byte, child openElement, item tag) {
	if child.isNamed("link") {
		if relation, _ := child.attribute(document, "rel"); relation == "" || relation == "alternate" {
			a.link.base = child.base
		}
		return
	}
	if !child.holdsText(item) {
		return
	}
	mediaType, _ := child.attribute(document, "type")
	field := fieldAttributes{
		base:      child.base,
		mediaType: strings.ToLower(mediaType),
		inCDATA:   bytes.HasPrefix(bytes.TrimLeft(document[child.end:], " \t\r\n"), []byte(cdataStart)),
	}
	switch {
	case child.isNamed("content", "encoded"):
		a.content = field
	case child.isNamed("title"):
		a.title = field
	case bytes.Equal(child.prefix(), item.prefix()):
		a.summary = field
	}
}

// item returns the attributes of item i of the count that gofeed found. In the
// odd document where the two counts differ, only the root's base is certain.
func (s *survey) item(i, count int) itemAttributes {
	if count != len(s.items) {
		return newItemAttributes(s.rootBase)
	}
	return s.items[i]
}

// renamedDate is as long as "pubDate". gofeed reports it among an item's custom elements.
const renamedDate = "rawDate"

// forGofeed renames two things that we read ourselves. gofeed takes the file name in an xml:base for a folder, and
// would resolve "a.png" to "post.html/a.png". And it tries over a hundred layouts on a date that ends in "GMT".
func (s *survey) forGofeed(document []byte) io.Reader {
	names := map[int]string{} // by place
	for _, place := range s.bases {
		names[place] = "xml_base"
	}
	for _, place := range s.dates {
		names[place] = renamedDate
	}
	// The document is read in pieces, since a copy of a large one would take much memory.
	var pieces []io.Reader
	from := 0
	for _, place := range slices.Sorted(maps.Keys(names)) {
		pieces = append(pieces, bytes.NewReader(document[from:place]), strings.NewReader(names[place]))
		from = place + len(names[place])
	}
	return io.MultiReader(append(pieces, bytes.NewReader(document[from:]))...)
}
