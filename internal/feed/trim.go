package feed

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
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
	wholeUpTo    int      // len(xml) after the last whole item
	openThere    [][]byte // the elements open at that point
}

// A body that is set aside leaves this private-use character and its number behind.
const bodyMarker = "\uE000"

// dateElement replaces pubDate, for which gofeed tries some 170 layouts before the commonest.
const dateElement = "rawPubDate"

func trim(text []byte) (*trimmed, error) {
	t := &trimmed{rest: text, xml: make([]byte, 0, min(len(text), 16<<10))}
	for t.root == "" || len(t.open) > 0 {
		start := bytes.IndexByte(t.rest, '<')
		if start < 0 {
			return t, t.closeEarly()
		}
		t.copy(start)
		if !t.markup() {
			return t, t.closeEarly()
		}
		switch {
		case len(t.open) > MaxDepth:
			return nil, fmt.Errorf("elements are nested deeper than the limit of %d", MaxDepth)
		case t.items > MaxItems:
			return nil, errTooManyItems
		case t.nodes > MaxNodes:
			return nil, fmt.Errorf("more elements and attributes than the limit of %d", MaxNodes)
		}
	}
	return t, nil
}

var errTooManyItems = fmt.Errorf("more items than the limit of %d", MaxItems)

// copy passes n bytes on. What precedes the root is dropped: the declaration would have the text decoded twice.
func (t *trimmed) copy(n int) {
	if t.root != "" {
		t.xml = append(t.xml, t.rest[:n]...)
	}
	t.rest = t.rest[n:]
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
	case t.rest[1] != '/' && t.rest[1] != '_' && (t.rest[1]|0x20 < 'a' || t.rest[1]|0x20 > 'z') && t.rest[1] < 0x80:
		t.rest = t.rest[1:] // a bare "<" in text, as in "a < b"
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
		t.endTag(tag)
	} else {
		t.startTag(tag)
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
		t.copy(len(tag))
		return
	}
	isItem := t.itemDepth == 0 && (bytes.EqualFold(name, []byte("item")) || bytes.EqualFold(name, []byte("entry")))
	if isItem {
		t.items++
	}
	if tag[len(tag)-2] == '/' {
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
	_, quoted, _ := bytes.Cut(tag, []byte(" xml:base="))
	if len(quoted) > 0 {
		base, _, _ := bytes.Cut(quoted[1:], quoted[:1])
		if folder := bytes.LastIndexByte(base, '/') + 1; folder > 0 && !bytes.HasSuffix(base[:folder], []byte("//")) {
			t.copy(len(tag) - len(quoted) + 1 + folder)
			t.rest, tag = t.rest[len(base)-folder:], quoted[1+len(base):]
		}
	}
	t.copy(len(tag))
}

// endTag drops a tag that closes nothing, which would otherwise close everything.
func (t *trimmed) endTag(tag []byte) {
	name := tagName(tag[2:])
	t.rest = t.rest[len(tag):]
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
	if t.root == "" {
		return fmt.Errorf("%w: the reply is a web page or other text", ErrNotFeed)
	}
	if t.wholeUpTo == 0 {
		return errors.New("the feed is cut off before its first whole item")
	}
	t.cut, t.xml = true, t.xml[:t.wholeUpTo]
	t.closeAll(t.openThere)
	return nil
}

// setAside takes a child of an item out of gofeed's way, if it is a body or date that holds only text.
func (t *trimmed) setAside(tag, name []byte) bool {
	switch string(name) {
	case "description", "content:encoded", "content", "summary", "itunes:summary", "pubDate":
	default:
		return false
	}
	body, rest, ok := textOnly(t.rest[len(tag):], name)
	if !ok || bytes.Contains(tag, []byte("base64")) {
		return false
	}
	if string(name) == "pubDate" {
		t.xml = append(append(t.xml, "<"+dateElement+"><![CDATA["...), body.raw...)
		t.xml = append(t.xml, "]]></"+dateElement+">"...)
	} else {
		body.plain = bytes.Contains(tag, []byte(`type="text"`)) && body.escaped && !bytes.Contains(body.raw, []byte("&lt;/"))
		t.xml = append(append(t.xml, tag...), "<![CDATA["+bodyMarker...)
		t.xml = append(strconv.AppendInt(t.xml, int64(len(t.bodies)), 10), "]]>"...)
		t.closeAll([][]byte{name})
		t.bodies = append(t.bodies, body)
	}
	t.rest = rest
	return true
}

// textOnly cuts off an element's content and end tag, if that content is escaped text or one CDATA section.
func textOnly(text, name []byte) (body Body, rest []byte, ok bool) {
	const space = " \t\r\n"
	if section, isSection := bytes.CutPrefix(bytes.TrimLeft(text, space), []byte("<![CDATA[")); isSection {
		body.raw, rest, _ = bytes.Cut(section, []byte("]]>"))
		rest = bytes.TrimLeft(rest, space)
	} else {
		end := max(0, bytes.IndexByte(text, '<'))
		body.raw, body.escaped, rest = text[:end], true, text[end:]
	}
	body.raw = bytes.TrimSpace(body.raw)
	for _, part := range [][]byte{[]byte("</"), name, []byte(">")} {
		if rest, ok = bytes.CutPrefix(rest, part); !ok {
			break
		}
	}
	return body, rest, ok
}

// body returns what gofeed read as an element's text, or the body set aside there.
func (t *trimmed) body(text string) Body {
	if number, marked := strings.CutPrefix(text, bodyMarker); marked {
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(t.bodies) {
			return t.bodies[i]
		}
	}
	return Body{raw: []byte(text)}
}
