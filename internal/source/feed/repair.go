package feed

import (
	"bytes"
	"errors"
	"html"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var errCutEarly = errors.New("the feed is cut off before its first whole item")

// A repairer copies a document that gofeed cannot read, so that its tags pair up.
type repairer struct {
	document []byte
	root     tag
	out      []byte

	open      []tag
	openNames map[string]int // how many of open have each name, in lower case
	itemDepth int            // len(open) directly inside an item, or 0 outside items
	itemEnd   int            // where the next end tag of an item is

	// Some item is never closed, so an item inside an item is in truth the next one.
	itemsLeftOpen bool

	wholeLength int   // len(out) after the last whole item
	wholeOpen   []tag // the elements that were open there
}

// repair returns a well-formed copy of a document that starts with its root
// element. A document that ends early is cut after its last whole item.
func repair(document []byte) (repaired []byte, cut bool, err error) {
	r := &repairer{document: document, root: nextTag(document, 0), openNames: map[string]int{}}
	r.itemsLeftOpen = hasUnclosedItem(document, r.root)
	position := 0
	for t := r.root; t.kind != endOfText; t = nextTag(document, position) {
		text := document[position:t.start]
		r.out = append(r.out, bytes.ReplaceAll(text, []byte(cdataEnd), []byte("]]&gt;"))...)
		position = r.copyTag(t)
		if len(r.open) > MaxDepth {
			return nil, false, errTooDeep
		}
		if len(r.open) == 0 {
			return r.out, false, nil
		}
	}
	if r.wholeLength == 0 {
		return nil, false, errCutEarly
	}
	return appendEndTags(r.out[:r.wholeLength], r.wholeOpen), true, nil
}

func hasUnclosedItem(document []byte, root tag) bool {
	unclosed := 0
	for t := root; t.kind != endOfText; t = nextTag(document, t.end) {
		switch {
		case t.kind == startTag && t.isItem(root):
			unclosed++
		case t.kind == endTag && t.isItem(root):
			unclosed--
		}
	}
	return unclosed > 0
}

// copyTag writes what stands for t, and returns where to go on reading.
func (r *repairer) copyTag(t tag) int {
	switch t.kind {
	case startTag:
		return r.openElement(t)
	case endTag:
		r.closeElement(t.name)
	case emptyTag, cdata:
		r.out = append(r.out, r.document[t.start:t.end]...)
	case bareAngle:
		r.out = append(r.out, "&lt;"...)
	default: // comments are left out, as many break XML's rule against "--"
	}
	return t.end
}

func (r *repairer) openElement(t tag) int {
	isItem := t.isItem(r.root)
	if isItem && r.itemsLeftOpen && r.itemDepth > 0 {
		r.closeElement(t.name)
	}
	isField := r.itemDepth > 0 && r.itemDepth == len(r.open)
	r.out = append(r.out, r.document[t.start:t.end]...)
	r.open = append(r.open, t)
	r.openNames[string(bytes.ToLower(t.name))]++
	if isItem && r.itemDepth == 0 {
		r.itemDepth = len(r.open)
	}
	if isField && t.holdsText(r.open[r.itemDepth-1]) {
		return r.quoteHTML(t)
	}
	return t.end
}

// closeElement also closes what was left open inside the element. It drops an end tag that closes nothing.
func (r *repairer) closeElement(name []byte) {
	wanted := string(bytes.ToLower(name))
	if r.openNames[wanted] == 0 {
		return
	}
	for closed := ""; closed != wanted; {
		last := len(r.open) - 1
		closed = string(bytes.ToLower(r.open[last].name))
		r.openNames[closed]--
		r.out = appendEndTags(r.out, r.open[last:])
		r.open = r.open[:last]
	}
	if len(r.open) < r.itemDepth {
		r.itemDepth = 0
		r.wholeLength = len(r.out)
		r.wholeOpen = append(r.wholeOpen[:0], r.open...)
	}
}

// quoteHTML puts bare HTML in a title or body into a CDATA section, where it need not be XML.
func (r *repairer) quoteHTML(field tag) int {
	if r.itemEnd < field.end {
		rest, _, _ := bytes.Cut(r.document[field.end:], appendEndTags(nil, r.open[r.itemDepth-1:r.itemDepth]))
		r.itemEnd = field.end + len(rest)
	}
	// HTML has title and summary elements too, and the end tag after one of those is not the field's.
	window, _, _ := bytes.Cut(r.document[field.end:r.itemEnd], append([]byte("<"), field.name...))
	content, _, closed := bytes.Cut(window, appendEndTags(nil, []tag{field}))
	if !closed || !bytes.Contains(content, []byte("<")) || bytes.Contains(content, []byte(cdataStart)) {
		return field.end
	}
	fragment := content
	mediaType, _ := field.attribute(r.document, "type")
	if mediaType != "xhtml" && bytes.Contains(content, []byte("&lt;/")) { // escaped tags beside the bare ones
		fragment = []byte(html.UnescapeString(string(content)))
	}
	r.out = append(r.out, cdataStart...)
	r.out = append(r.out, bytes.ReplaceAll(fragment, []byte(cdataEnd), []byte("]]&gt;"))...)
	r.out = append(r.out, cdataEnd...)
	return field.end + len(content)
}

func appendEndTags(out []byte, open []tag) []byte {
	for _, t := range slices.Backward(open) {
		out = append(out, "</"...)
		out = append(out, t.name...)
		out = append(out, '>')
	}
	return out
}

// forbiddenCharacter matches what XML does not allow, such as &#8;. One of them fails the whole document.
var forbiddenCharacter = lazy.Regexp(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])` +
	`|(?i:x0*(?:[0-8bcef]|1[\da-f]|fff[ef])));`)

func withoutForbidden(document []byte) []byte {
	document = bytes.ReplaceAll(document, []byte("\uFFFE"), nil)
	document = bytes.ReplaceAll(document, []byte("\uFFFF"), nil)
	return forbiddenCharacter().ReplaceAll(document, nil)
}
