package feed

import (
	"bytes"
	"strconv"
	"strings"
)

// Text that is set aside leaves this private-use character and its number behind.
const bodyMarker = "\uE000"

// dateElement replaces pubDate, for which gofeed tries some 170 layouts before the commonest.
const dateElement = "rawPubDate"

// setAside takes the content of an item's child out of gofeed's way, if it is text
// or HTML. Besides the time saved, sloppy HTML there then cannot fail the whole feed.
func (t *trimmed) setAside(tag, name []byte) bool {
	switch string(name) {
	case "description", "content:encoded", "content", "summary", "itunes:summary", "pubDate", "title":
	default:
		return false
	}
	body, rest, ok := textOnly(t.rest[len(tag):], name)
	if ok && string(name) == "title" && !bytes.Contains(body.raw, []byte("]]>")) {
		return false
	}
	if !ok && string(name) != "pubDate" {
		body, rest, ok = t.rawHTML(len(tag), name)
		// Its entities are the HTML's own, unless it has escaped tags beside the bare ones.
		body.escaped = !bytes.Contains(tag, []byte("xhtml")) && bytes.Contains(body.raw, []byte("&lt;/"))
	}
	if !ok || bytes.Contains(tag, []byte("base64")) {
		return false
	}
	if t.rest = rest; string(name) == "pubDate" {
		t.xml = append(append(t.xml, "<"+dateElement+"><![CDATA["...), bytes.ReplaceAll(body.raw, []byte("]]>"), nil)...)
		t.xml = append(t.xml, "]]></"+dateElement+">"...)
		return true
	}
	if t.root == "feed" && string(name) != "title" {
		body.plain = bytes.Contains(tag, []byte(`type="text"`)) && body.escaped
		body.unsure = !body.plain && !bytes.Contains(tag, []byte("html"))
	}
	// Without its attributes, for which gofeed would parse the marker as HTML.
	t.xml = append(append(append(t.xml, '<'), name...), ">"+bodyMarker...)
	t.xml = strconv.AppendInt(t.xml, int64(len(t.bodies)), 10)
	t.closeAll([][]byte{name})
	t.bodies = append(t.bodies, body)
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

// rawHTML is textOnly for content with unescaped tags. It looks no further than the item's end, which it finds once.
func (t *trimmed) rawHTML(skip int, name []byte) (body Body, rest []byte, ok bool) {
	if t.afterItem < 0 || t.afterItem > len(t.rest) {
		_, after, _ := bytes.Cut(t.rest, []byte("</"+string(t.open[t.itemDepth-1])+">"))
		t.afterItem = len(after)
	}
	end := []byte("</" + string(name) + ">")
	content, _, ok := bytes.Cut(t.rest[skip:max(skip, len(t.rest)-t.afterItem)], end)
	// HTML has a summary element too.
	if !ok || bytes.Contains(content, []byte("<![CDATA[")) || bytes.Contains(content, append([]byte("<"), name...)) {
		return body, nil, false
	}
	return Body{raw: bytes.TrimSpace(content)}, t.rest[skip+len(content)+len(end):], true
}

// body returns what gofeed read as an element's text, or the text set aside there.
func (t *trimmed) body(text string) Body {
	if number, marked := strings.CutPrefix(text, bodyMarker); marked {
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(t.bodies) {
			return t.bodies[i]
		}
	}
	return Body{raw: []byte(text)}
}

func (t *trimmed) title(text string) string {
	if strings.HasPrefix(text, bodyMarker) {
		return t.body(text).HTML()
	}
	return text
}
