package feed

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// trimmed is a document made safe and cheap for gofeed, which alone gives it
// meaning. One pass over the tags does what gofeed cannot: it enforces the
// limits before memory is spent, finds the last whole item of a cut document,
// and sets item bodies aside. Bodies are most of a feed, and encoding/xml would
// read each byte of them three times.
type trimmed struct {
	xml    []byte
	root   string
	bodies []Body
	cut    bool

	rest         []byte
	open         [][]byte
	items, nodes int
	itemDepth    int      // of the item we are in, or 0
	afterItem    int      // len(rest) past the end of the last item that rawHTML looked at
	wrapped      bool     // other tags precede the root
	unbalanced   *bool    // worked out once, by lacksEndTags
	wholeUpTo    int      // len(xml) after the last whole item
	openThere    [][]byte // the elements open at that point
}

func trim(text []byte) (*trimmed, error) {
	t := &trimmed{rest: text, afterItem: -1, xml: make([]byte, 0, min(len(text), 16<<10))}
	for t.root == "" || len(t.open) > 0 {
		start := bytes.IndexByte(t.rest, '<')
		if start < 0 {
			return t, t.closeEarly()
		}
		t.copyText(start)
		nodesBefore := t.nodes
		if !t.markup() {
			return t, t.closeEarly()
		}
		switch {
		case len(t.open) > MaxDepth:
			return nil, fmt.Errorf("elements are nested deeper than the limit of %d", MaxDepth)
		case t.items > MaxItems:
			return nil, errTooManyItems
		case t.nodes-nodesBefore > MaxAttributes && t.root != "": // gofeed's cost for namespaces is quadratic
			return nil, fmt.Errorf("an element has more attributes than the limit of %d", MaxAttributes)
		case t.nodes > MaxNodes:
			return nil, fmt.Errorf("more elements and attributes than the limit of %d", MaxNodes)
		}
	}
	if t.wrapped && t.items == 0 { // such as the rdf:RDF inside a page's SVG logo
		return nil, errWebPage
	}
	return t, nil
}

var (
	errTooManyItems = fmt.Errorf("more items than the limit of %d", MaxItems)
	errWebPage      = fmt.Errorf("%w: the reply is a web page or other text", ErrNotFeed)
)

// copy passes n bytes on. What precedes the root is dropped: the declaration would have the text decoded twice.
func (t *trimmed) copy(n int) {
	if t.root != "" {
		t.xml = append(t.xml, t.rest[:n]...)
	}
	t.rest = t.rest[n:]
}

// copyText allows for a "]]>" outside CDATA, which is left when a body itself holds one.
func (t *trimmed) copyText(n int) {
	if t.root != "" && bytes.IndexByte(t.rest[:n], '>') >= 0 {
		t.xml, t.rest = append(t.xml, bytes.ReplaceAll(t.rest[:n], []byte("]]>"), []byte("]]&gt;"))...), t.rest[n:]
		return
	}
	t.copy(n)
}

// markup handles the "<" that rest starts with, and reports false when the document ends inside it.
func (t *trimmed) markup() bool {
	switch {
	case bytes.HasPrefix(t.rest, []byte("<![CDATA[")):
		end := bytes.Index(t.rest, []byte("]]>"))
		if end >= 0 {
			t.copy(end + len("]]>"))
		}
		return end >= 0
	case bytes.HasPrefix(t.rest, []byte("<!--")):
		return t.skipPast("-->")
	case len(t.rest) < 2:
		return false
	case t.rest[1] == '?' || t.rest[1] == '!':
		return t.skipPast(">")
	case t.rest[1] != '/' && !startsWithName(t.rest[1:]):
		t.rest = t.rest[1:] // a bare "<" in text, as in "a < b" and "<me@example.com>"
		if t.root != "" {
			t.xml = append(t.xml, "&lt;"...)
		}
		return true
	}
	length := t.tagLength()
	if length == 0 {
		return false
	}
	tag := t.rest[:length]
	if tag[1] == '/' {
		t.rest = t.rest[length:]
		t.close(tagName(tag[2:]))
	} else {
		t.startTag(tag)
	}
	return true
}

func startsWithName(text []byte) bool {
	for i, c := range text {
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80
		if !isLetter && (i == 0 || (c < '0' || c > ':') && c != '-' && c != '.') {
			return i > 0 && (c <= ' ' || c == '>' || c == '/' && !bytes.HasPrefix(text[i:], []byte("//")))
		}
	}
	return true
}

func (t *trimmed) skipPast(end string) (found bool) {
	_, t.rest, found = bytes.Cut(t.rest, []byte(end))
	return found
}

// tagLength allows for a ">" inside an attribute value. It is 0 when the tag never ends.
func (t *trimmed) tagLength() int {
	t.nodes++
	for i := 1; i < len(t.rest); i++ {
		switch t.rest[i] {
		case '>':
			return i + 1
		case '=':
			t.nodes++
			if i+1 < len(t.rest) && (t.rest[i+1] == '"' || t.rest[i+1] == '\'') {
				i += 2 + bytes.IndexByte(t.rest[i+2:], t.rest[i+1])
			}
		}
	}
	return 0
}

func tagName(tag []byte) []byte {
	for i, c := range tag {
		if c <= ' ' || c == '>' || c == '/' {
			return tag[:i]
		}
	}
	return tag
}

func (t *trimmed) startTag(tag []byte) {
	name := tagName(tag[1:])
	if t.root == "" { // some servers wrap the feed in a page, or put a PHP warning before it
		local := strings.ToLower(string(name[bytes.IndexByte(name, ':')+1:]))
		if local == "rss" || local == "rdf" || local == "feed" {
			t.root = local
		}
	}
	if t.root == "" {
		t.wrapped = true
		t.copy(len(tag))
		return
	}
	empty := tag[len(tag)-2] == '/'
	if !empty && t.itemDepth > 0 && t.itemDepth == len(t.open) && bytes.Equal(name, t.open[t.itemDepth-1]) && t.lacksEndTags(name) {
		t.close(name)
	}
	isItem := t.itemDepth == 0 && (bytes.EqualFold(name, []byte("item")) || bytes.EqualFold(name, []byte("entry")))
	if isItem {
		t.items++
	}
	if empty {
		t.copyTag(tag)
		return
	}
	if t.itemDepth == len(t.open) && t.itemDepth > 0 && t.setAside(tag, name) {
		return
	}
	t.copyTag(tag)
	if t.open = append(t.open, name); isItem {
		t.itemDepth = len(t.open)
	}
}

// copyTag passes a start tag on, without the file name of its xml:base: gofeed would take that for a folder.
func (t *trimmed) copyTag(tag []byte) {
	_, quoted, _ := bytes.Cut(tag, []byte("xml:base="))
	if len(quoted) > 0 {
		base, _, _ := bytes.Cut(quoted[1:], quoted[:1])
		if folder := bytes.LastIndexByte(base, '/') + 1; folder > 0 && !bytes.HasSuffix(base[:folder], []byte("//")) {
			t.copy(len(tag) - len(quoted) + 1 + folder)
			t.rest, tag = t.rest[len(base)-folder:], quoted[1+len(base):]
		}
	}
	t.copy(len(tag))
}

// lacksEndTags tells an item that was never closed, and would swallow the rest, from one that holds an element of its own name.
func (t *trimmed) lacksEndTags(name []byte) bool {
	if t.unbalanced == nil {
		count := func(before, after string) int { return bytes.Count(t.rest, []byte(before+string(name)+after)) }
		t.unbalanced = new(count("<", ">")+count("<", " ") >= count("</", ">"))
	}
	return *t.unbalanced
}

// close ignores a name that is not open, whose end tag would otherwise close everything.
func (t *trimmed) close(name []byte) {
	for depth, open := range slices.Backward(t.open) {
		if !bytes.EqualFold(open, name) {
			continue
		}
		t.closeAll(t.open[depth:])
		t.open = t.open[:depth]
		if depth < t.itemDepth {
			t.itemDepth, t.wholeUpTo = 0, len(t.xml)
			t.openThere = append(t.openThere[:0], t.open...)
		}
		return
	}
}

func (t *trimmed) closeAll(open [][]byte) {
	for _, name := range slices.Backward(open) {
		t.xml = append(append(append(t.xml, "</"...), name...), '>')
	}
}

// closeEarly ends a document that stops before its root does.
func (t *trimmed) closeEarly() error {
	if t.root == "" || t.wrapped && t.wholeUpTo == 0 {
		return errWebPage
	}
	if t.wholeUpTo == 0 {
		return errors.New("the feed is cut off before its first whole item")
	}
	t.cut, t.xml = true, t.xml[:t.wholeUpTo]
	t.closeAll(t.openThere)
	return nil
}
