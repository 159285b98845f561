package feed

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"sync"
)

var (
	errTooManyItems      = fmt.Errorf("more items than the limit of %d", MaxItems)
	errTooDeep           = fmt.Errorf("elements are nested deeper than the limit of %d", MaxDepth)
	errTooManyAttributes = fmt.Errorf("an element has more attributes than the limit of %d", MaxAttributes)
	errTooManyNodes      = fmt.Errorf("more elements and attributes than the limit of %d", MaxNodes)
)

// A survey is one quick walk over a document's tags, before gofeed spends time and memory on it. It checks the limits,
// notes the two attributes that gofeed does not report (type and xml:base), and repairs what gofeed would refuse or
// silently lose words from.
type survey struct {
	edited
	root     tag
	rootBase *url.URL
	items    []itemAttributes
	cut      bool // the document ends early, and is closed after its last whole item

	open      []openElement // the first stands for the document
	itemDepth int           // where the open item is in open, or 0
	itemEnd   int           // where the next end tag of an item is
	nodes     int

	// hasUnclosedItem tells whether an item inside an item is in truth the next one.
	hasUnclosedItem func() bool

	wholePieces int           // how many pieces there were after the last whole item
	wholeOpen   []openElement // and what was open there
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
	base      *url.URL
	givenName []byte // the name that gofeed is given
}

// renamedDate is what gofeed is given for an item's pubDate, and reports among its custom elements. We read the date
// ourselves, and gofeed would try over a hundred layouts on one that ends in "GMT".
const renamedDate = "rawDate"

// takeSurvey walks a document that starts with its root element.
func takeSurvey(document []byte) (*survey, error) {
	s := &survey{edited: edited{document: document}, root: nextTag(document, 0), open: []openElement{{}}}
	s.hasUnclosedItem = sync.OnceValue(func() bool { return countOpenItems(document, s.root) > 0 })
	position := 0
	for t := s.root; t.kind != endOfText; t = nextTag(document, position) {
		if text := document[position:t.start]; bytes.Contains(text, []byte(cdataEnd)) {
			s.replace(position, t.start, withoutCDATAEnd(text))
		}
		position = t.end
		switch t.kind {
		case startTag, emptyTag:
			position = s.openElement(t)
		case endTag:
			s.closeElement(t)
		case bareAngle:
			s.replace(t.start, t.end, []byte("&lt;"))
		case comment:
			s.replace(t.start, t.end) // many break XML's rule against "--"
		default:
		}
		if t.kind != endTag {
			s.nodes += 1 + t.attributes
		}
		if err := s.checkLimits(t); err != nil {
			return nil, err
		}
		if len(s.open) == 1 {
			s.replace(position, len(document))
			return s, nil
		}
	}
	return s, s.closeAfterLastItem()
}

func (s *survey) checkLimits(t tag) error {
	switch {
	case len(s.open)-1 > MaxDepth:
		return errTooDeep
	case len(s.items) > MaxItems:
		return errTooManyItems
	case t.attributes > MaxAttributes: // gofeed copies every namespace declaration for every element
		return errTooManyAttributes
	case s.nodes > MaxNodes:
		return errTooManyNodes
	}
	return nil
}

// openElement returns where to go on reading.
func (s *survey) openElement(t tag) int {
	isItem := t.isItem(s.root)
	isInnerItem := isItem && t.kind == startTag && bytes.EqualFold(t.name, s.open[s.itemDepth].name)
	if isInnerItem && s.hasUnclosedItem() {
		s.closeFrom(s.itemDepth, t.start, t.start)
	}
	parent := s.open[len(s.open)-1]
	isField := s.itemDepth > 0 && s.itemDepth == len(s.open)-1
	element := openElement{tag: t, givenName: t.name}
	if isField && string(t.name) == "pubDate" {
		element.givenName = []byte(renamedDate)
		s.replace(t.start+len("<"), t.start+len("<pubDate"), element.givenName)
	}
	element.base = s.baseOf(t, parent.base)
	switch {
	case len(s.open) == 1:
		s.rootBase = element.base
	case isField:
		s.items[len(s.items)-1].note(s.document, element, parent.tag)
	case isItem && s.itemDepth == 0:
		s.items = append(s.items, newItemAttributes(element.base))
		if t.kind == startTag {
			s.itemDepth = len(s.open)
		}
	}
	if t.kind == emptyTag {
		return t.end
	}
	s.open = append(s.open, element)
	if isField && t.holdsText(parent.tag) {
		return s.quoteHTML(t, parent.tag)
	}
	return t.end
}

// baseOf returns the xml:base that applies inside an element.
func (s *survey) baseOf(t tag, inherited *url.URL) *url.URL {
	written, place := t.attribute(s.document, "xml:base")
	if place < 0 {
		return inherited
	}
	// gofeed takes the file name in a base for a folder, and would resolve "a.png" to "post.html/a.png".
	s.replace(place, place+len("xml:base"), []byte("xml_base"))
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
