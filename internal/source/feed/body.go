package feed

import (
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Body is an item's content as the document holds it. Most items were seen
// before, so nothing is converted until HTML is called.
type Body struct {
	source   string
	isText   bool
	base     *url.URL // of its relative links, where the feed gives one with xml:base
	captions []Body   // what the feed says of the item's pictures and films
}

// HTMLBody returns a body that holds an HTML fragment.
func HTMLBody(fragment string) Body {
	return Body{source: fragment, isText: !strings.Contains(fragment, "<")}
}

// untypedBody is for an element that should hold text, but often holds HTML.
func untypedBody(content string) Body {
	return Body{source: content, isText: !prose.IsMarkup(content)}
}

// Source returns the content as the parser gave it, which costs less than HTML and suits a hash.
func (b Body) Source() string {
	return b.source
}

// Rewritten returns the body with its content passed through change.
func (b Body) Rewritten(change func(string) string) Body {
	b.source = change(b.source)
	b.captions = slices.Clone(b.captions)
	for i, caption := range b.captions {
		b.captions[i] = caption.Rewritten(change)
	}
	return b
}

// HTML returns the content as an HTML fragment.
func (b Body) HTML() string {
	fragment := b.source
	if b.isText {
		fragment = prose.TextToHTML(fragment)
	}
	if len(b.captions) > 0 {
		fragment = withCaptions(fragment, b.captions)
	}
	if b.base != nil && strings.Contains(fragment, "href") {
		fragment = `<base href="` + html.EscapeString(b.base.String()) + `">` + fragment
	}
	return fragment
}

// withCaptions appends each caption that says something new.
func withCaptions(fragment string, captions []Body) string {
	said := prose.Text(fragment)
	for _, caption := range captions {
		text := prose.Text(caption.HTML())
		if strings.Contains(said, text) {
			continue
		}
		said += " " + text
		fragment = prose.WithLineBreaks(fragment) + "<figcaption>" + html.EscapeString(text) + "</figcaption>"
	}
	return fragment
}

// under returns the body with the xml:base that applies to it, if any.
func (b Body) under(address, base *url.URL) Body {
	if base != nil {
		b.base = within(address, base)
	}
	return b
}

// fullest returns the longest body, passing over one that is only an image or a player.
func fullest(bodies ...Body) Body {
	const surelyHasText = 1500
	var best Body
	for _, body := range bodies {
		short, long := best, body
		if len(short.source) > len(long.source) {
			short, long = long, short
		}
		best = long
		if short.source != "" && len(long.source) < surelyHasText && !prose.HasText(long.HTML()) {
			best = short
		}
	}
	return best
}
