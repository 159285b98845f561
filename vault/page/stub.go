package page

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const movedToKey = "moved_to"

// Stub is what stays under the old name of a page that has moved, as Obsidian follows no link to an alias.
type Stub struct {
	Target  string   // the name of the page that it has moved to
	Anchors []string // the blocks and headings that links lead to
	Front   string   // lines that could not move
	Body    string
}

// String returns the text of the stub. Each anchor embeds its new place, so a link to it shows what it did.
func (s Stub) String() string {
	link := "[[" + s.Target + "]]"
	text := "---\n" + movedToKey + ": " + renderInline(textNode(link), false) + "\n" + s.Front +
		"---\n\nMoved to " + link + ".\n"
	if s.Body != "" {
		text += "\n" + s.Body
	}
	for _, anchor := range s.Anchors {
		embed := "![[" + s.Target + "#" + anchor + "]]"
		if strings.HasPrefix(anchor, "^") {
			text += "\n" + embed + " " + anchor + "\n"
		} else {
			text += "\n### " + anchor[strings.LastIndexByte(anchor, '#')+1:] + "\n\n" + embed + "\n"
		}
	}
	return text
}

var stubLines = lazy.Regexp(`(?m)^(Moved to \[\[.*\]\]\.|!\[\[.*\]\] \^\S+|### .*\n\n!\[\[.*#.*\]\])$\n?`)

// ReadStub returns all that a stub has besides its pointers.
func (p *Page) ReadStub() Stub {
	_, front := cutFields(p.Front(), movedToKey)
	stub := Stub{Front: withLF(front)}
	if rest := stubLines().ReplaceAllString(withLF(p.Body()), ""); !isBlank(rest) {
		stub.Body = asBlock(rest)
	}
	return stub
}

// WithoutPointers returns the rest of the stub as an ordinary page.
func (s Stub) WithoutPointers() string {
	if s.Front == "" {
		return s.Body
	}
	return "---\n" + s.Front + "---\n\n" + s.Body
}

// BodyOf returns parts of a body as one text. The entries, which are given oldest first, stay in a Timeline.
func BodyOf(parts []Part) string {
	var blocks, entries []string
	for _, part := range parts {
		switch part.Key.Kind() {
		case Entry:
			entries = append(entries, part.Text)
		case Listed:
			blocks = append(blocks, "- "+part.Text+"\n")
		default:
			blocks = append(blocks, part.Text)
		}
	}
	if len(entries) > 0 {
		slices.Reverse(entries)
		blocks = append(blocks, "## "+timelineSection+"\n", strings.Join(entries, ""))
	}
	return strings.Join(blocks, "\n")
}

// IsStub reports whether a page only points to where it has moved.
func (p *Page) IsStub() bool {
	if !strings.Contains(p.Front(), movedToKey) {
		return false
	}
	pointer, _ := cutFields(p.Front(), movedToKey)
	return pointer != ""
}
