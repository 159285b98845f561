package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// pageType is the type of an outline for a web page that is read as a feed. Its address is in xmlUrl all the same.
const pageType = "page"

// freshRSSPageType is FreshRSS's name for the same. Its XPath rules are not read, so the items are found by ours.
const freshRSSPageType = "html+xpath"

// Outline is one feed as a list of subscriptions gives it, be that an OPML file or feeds.txt.
type Outline struct {
	Name     string   `json:"name"` // "" when the feed's own title is to be shown
	URL      string   `json:"url"`
	Folder   []string `json:"folder,omitempty"`
	Disabled bool     `json:"disabled"`
	Starred  bool     `json:"starred,omitempty"`  // everything in it is wanted
	Page     bool     `json:"page,omitempty"`     // it is a web page, whose items we find ourselves
	Selector string   `json:"selector,omitempty"` // CSS that matches each item of such a page, or ""
}

// ErrCutOPML comes with the outlines that precede the cut.
var ErrCutOPML = errors.New("the file ends early, so its last feeds may be missing")

// opmlReader holds what has been read of an OPML file.
type opmlReader struct {
	outlines []Outline
	open     []string // the name of each open outline; "" for one that is no folder
	isOPML   bool
	isClosed bool
}

// ParseOPML returns the feeds of an OPML file, in order. An entry that names a site but no feed has no URL.
// It uses the HTML tokenizer, because many readers export files that are not well-formed XML.
func ParseOPML(data []byte) ([]Outline, error) {
	text, err := prose.DecodeFile(data, declaredCharset(data))
	if err != nil {
		return nil, err
	}
	var reader opmlReader
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		token := tokens.Token()
		tokens.NextIsNotRawText()
		if token.Type == html.TextToken {
			reader.readSpilled(raw)
		} else {
			reader.readTag(token)
		}
		if len(reader.open) > MaxDepth {
			return nil, fmt.Errorf("folders are nested deeper than the limit of %d", MaxDepth)
		}
	}
	if !reader.isOPML && len(reader.outlines) == 0 {
		return nil, errors.New("not an OPML file")
	}
	if reader.isOPML && !reader.isClosed {
		return reader.outlines, ErrCutOPML
	}
	return reader.outlines, nil
}

// readSpilled reads the rest of a tag that unescaped HTML in an attribute ended early. We took that tag for a folder.
func (r *opmlReader) readSpilled(text string) {
	_, rest, isSpilled := strings.Cut(text, " xmlUrl=")
	if !isSpilled || len(r.open) == 0 {
		return
	}
	name := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	tokens := html.NewTokenizer(strings.NewReader("<outline" + opmlAttribute("text", name) + " xmlUrl=" + rest))
	tokens.Next()
	r.readTag(tokens.Token())
}

func (r *opmlReader) readTag(token html.Token) {
	isEnd := token.Type == html.EndTagToken
	switch {
	case token.Type == html.CommentToken:
	case token.Data == "opml":
		r.isOPML = true
		r.isClosed = r.isClosed || isEnd
	case token.Data == "body" && isEnd:
		r.isClosed = true
	case token.Data == "outline" && isEnd:
		r.open = r.open[:max(0, len(r.open)-1)]
	case token.Data == "outline":
		r.readOutline(token)
	}
}

func (r *opmlReader) readOutline(token html.Token) {
	values := map[string]string{}
	for _, attribute := range token.Attr {
		values[attribute.Key] = prose.Clean(attribute.Val)
	}
	outline := newOutline(values)
	folderName := outline.Name
	isSite := token.Type == html.SelfClosingTagToken && values["htmlurl"]+values["url"] != ""
	if outline.URL != "" || isSite {
		outline.Folder = slices.DeleteFunc(slices.Clone(r.open), func(name string) bool { return name == "" })
		r.outlines = append(r.outlines, outline)
		folderName = ""
	}
	if token.Type == html.StartTagToken {
		r.open = append(r.open, folderName)
	}
}

func newOutline(values map[string]string) Outline {
	kind := strings.ToLower(values["type"])
	outline := Outline{
		Name:     cmp.Or(values["text"], values["title"]),
		URL:      values["xmlurl"],
		Disabled: values["iscomment"] == "true",
		Starred:  values["starred"] == "true",
		Page:     kind == pageType || kind == freshRSSPageType,
	}
	if outline.Page {
		outline.Selector = values["selector"]
	}
	if outline.URL == "" && (kind == "rss" || kind == "atom") {
		outline.URL = values["url"]
	}
	if outline.Name == outline.URL {
		outline.Name = "" // readers write the URL where a feed has no name
	}
	return outline
}

// FormatOPML returns an OPML 2.0 file that ParseOPML reads back as outlines.
func FormatOPML(outlines []Outline) string {
	var out strings.Builder
	var open []string
	writeLine := func(text string) { out.WriteString(strings.Repeat("  ", len(open)+2) + text + "\n") }
	moveTo := func(folder []string) {
		for len(open) > len(folder) || !slices.Equal(open, folder[:len(open)]) {
			open = open[:len(open)-1]
			writeLine("</outline>")
		}
		for _, name := range folder[len(open):] {
			writeLine("<outline" + opmlAttribute("text", name) + ">")
			open = append(open, name)
		}
	}
	out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
  <head><title>rss-ingest feeds</title></head>
  <body>
`)
	for _, outline := range outlines {
		moveTo(outline.Folder)
		writeLine(outline.tag())
	}
	moveTo(nil)
	out.WriteString("  </body>\n</opml>\n")
	return out.String()
}

func (o Outline) tag() string {
	kind := "rss"
	if o.Page {
		kind = pageType
	}
	name := cmp.Or(o.Name, o.URL)
	tag := "<outline" + opmlAttribute("type", kind) + opmlAttribute("text", name) + opmlAttribute("title", name) +
		opmlAttribute("xmlUrl", o.URL)
	if o.Selector != "" {
		tag += opmlAttribute("selector", o.Selector)
	}
	if o.Starred {
		tag += opmlAttribute("starred", "true")
	}
	if o.Disabled {
		tag += opmlAttribute("isComment", "true")
	}
	return tag + "/>"
}

func opmlAttribute(name, value string) string {
	return " " + name + `="` + html.EscapeString(value) + `"`
}
