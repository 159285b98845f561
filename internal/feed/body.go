package feed

import (
	"bytes"
	"html"
	"strings"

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

// HTMLBody returns a body that holds an HTML fragment.
func HTMLBody(fragment string) Body { return Body{raw: []byte(fragment)} }

// Source returns the content as the parser gave it, which costs less than HTML and suits a hash.
func (b Body) Source() string { return string(b.raw) }
