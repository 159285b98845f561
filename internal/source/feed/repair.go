package feed

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"net"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var errCutEarly = errors.New("the feed is cut off before its first whole item")

// edited is a document with changes. It is kept in pieces, since a copy of a large one would take much memory.
type edited struct {
	document []byte
	pieces   net.Buffers
	copied   int // the pieces stand for the document up to here
}

// replace changes a part of the document that lies after all earlier changes.
func (e *edited) replace(from, to int, with ...[]byte) {
	e.pieces = append(e.pieces, e.document[e.copied:from])
	e.pieces = append(e.pieces, with...)
	e.copied = to
}

func countOpenItems(document []byte, root tag) int {
	open := 0
	for t := root; t.kind != endOfText; t = nextTag(document, t.end) {
		switch {
		case t.kind == startTag && t.isItem(root):
			open++
		case t.kind == endTag && t.isItem(root):
			open--
		}
	}
	return open
}

// closeElement also closes what was left open inside the element. It drops an end tag that closes nothing.
func (s *survey) closeElement(end tag) {
	for depth := len(s.open) - 1; depth > 0; depth-- {
		if bytes.EqualFold(s.open[depth].name, end.name) {
			s.closeFrom(depth, end.start, end.end)
			return
		}
	}
	s.nodes += len(s.open) // the limit bounds these searches too
	s.replace(end.start, end.end)
}

// closeFrom closes the open elements out to the one at depth, in place of a part of the document.
func (s *survey) closeFrom(depth, from, to int) {
	closed := s.open[depth:]
	endsItem := s.itemDepth >= depth
	written := bytes.Trim(s.document[from:to], "</>")
	if len(closed) > 1 || !bytes.Equal(written, closed[0].givenName) || endsItem {
		s.replace(from, to, endTags(closed))
	}
	s.open = s.open[:depth]
	if endsItem {
		s.itemDepth = 0
		s.wholePieces = len(s.pieces)
		s.wholeOpen = append(s.wholeOpen[:0], s.open[1:]...)
	}
}

func (s *survey) closeAfterLastItem() error {
	if s.wholePieces == 0 {
		return errCutEarly
	}
	if s.itemDepth > 0 {
		s.items = s.items[:len(s.items)-1]
	}
	s.pieces = append(s.pieces[:s.wholePieces], endTags(s.wholeOpen))
	s.cut = true
	return nil
}

func endTags(open []openElement) []byte {
	var tags []byte
	for _, element := range slices.Backward(open) {
		tags = fmt.Appendf(tags, "</%s>", element.givenName)
	}
	return tags
}

// quoteHTML puts bare HTML in a title or body into a CDATA section, where it need not be XML.
// It returns where to go on reading.
func (s *survey) quoteHTML(field, item tag) int {
	fieldEnd := []byte("</" + string(field.name) + ">")
	markup := s.document[field.end:]
	markup = markup[max(0, bytes.IndexByte(markup, '<')):]
	if bytes.HasPrefix(markup, fieldEnd) || bytes.HasPrefix(markup, []byte(cdataStart)) {
		return field.end
	}
	if s.itemEnd < field.end {
		rest, _, _ := bytes.Cut(s.document[field.end:], []byte("</"+string(item.name)+">"))
		s.itemEnd = field.end + len(rest)
	}
	// HTML has title and summary elements too, and the end tag after one of those is not the field's.
	window, _, _ := bytes.Cut(s.document[field.end:s.itemEnd], []byte("<"+string(field.name)))
	content, _, closed := bytes.Cut(window, fieldEnd)
	if !closed || bytes.Contains(content, []byte(cdataStart)) {
		return field.end
	}
	fragment := content
	mediaType, _ := field.attribute(s.document, "type")
	if mediaType != "xhtml" && bytes.Contains(content, []byte("&lt;/")) { // escaped tags beside the bare ones
		fragment = []byte(html.UnescapeString(string(content)))
	}
	s.replace(field.end, field.end+len(content), []byte(cdataStart), withoutCDATAEnd(fragment), []byte(cdataEnd))
	return field.end + len(content)
}

func withoutCDATAEnd(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(cdataEnd), []byte("]]&gt;"))
}

// forbiddenCharacter matches what XML does not allow, such as &#8;. One of them fails the whole document.
var forbiddenCharacter = lazy.Regexp(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])` +
	`|(?i:x0*(?:[0-8bcef]|1[\da-f]|fff[ef])));`)

func withoutForbidden(document []byte) []byte {
	document = bytes.ReplaceAll(document, []byte("\uFFFE"), nil)
	document = bytes.ReplaceAll(document, []byte("\uFFFF"), nil)
	return forbiddenCharacter().ReplaceAll(document, nil)
}
