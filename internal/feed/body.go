package feed

import (
	"bytes"
	"html"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// Body is an item's content as the document holds it. Most items were seen
// before, so nothing is converted until HTML is called.
type Body struct {
	raw     []byte
	escaped bool // raw still has its XML entities
	plain   bool // it is text, not HTML
	unsure  bool // it should be text, but such elements often hold HTML
}

// HTML returns the content as an HTML fragment.
func (b Body) HTML() string { return string(b.AppendHTML(nil)) }

// AppendHTML appends the content, as an HTML fragment, to buffer.
func (b Body) AppendHTML(buffer []byte) []byte {
	if !b.escaped && !b.plain && !b.unsure && bytes.IndexByte(b.raw, '<') >= 0 {
		return append(buffer, b.raw...)
	}
	content := string(b.raw)
	if b.escaped {
		content = html.UnescapeString(content)
	}
	if b.plain || b.unsure && strings.Contains(content, "<") && !prose.IsMarkup(content) {
		content = html.EscapeString(content)
	}
	if !strings.Contains(content, "<") {
		content = strings.ReplaceAll(content, "\n\n", "<p>")
	}
	return append(buffer, content...)
}

// fullest returns the longest body, passing over one that is only an image or a player.
func fullest(bodies ...Body) Body {
	const surelyHasText = 1500
	var best Body
	for _, body := range bodies {
		short, long := best, body
		if len(short.raw) > len(long.raw) {
			short, long = long, short
		}
		best = long
		if len(short.raw) > 0 && len(long.raw) < surelyHasText && prose.Excerpt(long.HTML(), 1) == "" {
			best = short
		}
	}
	return best
}

// Identity is what tells an item from the others of its feed. A field that the item lacks is 0.
type Identity struct {
	GUID, Link        uint64
	Title, Text, Date uint32
}

// Identity returns the item's hashes. They are stored, so how they are made is part of the state format.
func (item *Item) Identity() Identity {
	identity := Identity{GUID: Sum(item.GUID), Link: Sum(link.Canonical(item.Link)), Title: uint32(Sum(item.Title))}
	if !item.Published.IsZero() {
		identity.Date = uint32(item.Published.Unix())
	}
	if item.GUID == "" && item.Link == "" {
		// Here the text alone decides, and a changing tracking pixel must not count.
		if identity.Text = uint32(Sum(prose.Text(item.Body.HTML()))); identity.Text != 0 {
			return identity
		}
	}
	identity.Text = uint32(SumBytes(item.Body.raw))
	return identity
}

// Sum hashes text; the empty text gives 0.
func Sum(text string) uint64 {
	if text == "" {
		return 0
	}
	return xxhash.Sum64String(text)
}

// SumBytes is Sum for bytes.
func SumBytes(text []byte) uint64 {
	if len(text) == 0 {
		return 0
	}
	return xxhash.Sum64(text)
}
