package feed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// Outline is one feed of an OPML file.
type Outline struct {
	Name     string   `json:"name"`
	URL      string   `json:"url"`
	Folder   []string `json:"folder,omitempty"`
	Disabled bool     `json:"disabled"`
}

// ErrCutOPML comes with the outlines that precede the cut.
var ErrCutOPML = errors.New("the file ends early, so its last feeds may be missing")

// ParseOPML returns the feeds of an OPML file, in order; an entry that names a site but no feed has no URL. It uses the HTML
// tokenizer because many readers export files that are not well-formed XML.
func ParseOPML(data []byte) ([]Outline, error) {
	text, err := prose.DecodeFile(data, declaredCharset(data))
	if err != nil {
		return nil, err
	}
	tokens := html.NewTokenizer(strings.NewReader(string(text)))
	var outlines []Outline
	var open []string // the name of each open outline; "" for one that is no folder
	isOPML, closed := false, false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		_, spilled, hasSpilled := strings.Cut(string(tokens.Raw()), " xmlUrl=")
		token := tokens.Token()
		tokens.NextIsNotRawText()
		if hasSpilled && kind == html.TextToken && len(open) > 0 {
			// Unescaped HTML in an attribute ended the tag early, and we took it for a folder. Read the rest of it.
			rest := html.NewTokenizer(strings.NewReader(`<outline text="` + html.EscapeString(open[len(open)-1]) + `" xmlUrl=` + spilled))
			kind, token, open = rest.Next(), rest.Token(), open[:len(open)-1]
		}
		isOPML = isOPML || token.Data == "opml" && kind != html.TextToken
		closed = closed || kind == html.EndTagToken && (token.Data == "opml" || token.Data == "body")
		switch {
		case token.Data != "outline" || kind == html.TextToken || kind == html.CommentToken:
		case kind == html.EndTagToken:
			open = open[:max(0, len(open)-1)]
		case len(open) > MaxDepth:
			return nil, fmt.Errorf("folders are nested deeper than the limit of %d", MaxDepth)
		default:
			outline, isSite := readOutline(token.Attr)
			if outline.URL != "" || isSite && kind == html.SelfClosingTagToken {
				outline.Folder = slices.DeleteFunc(slices.Clone(open), func(name string) bool { return name == "" })
				outlines = append(outlines, outline)
				outline.Name = ""
			}
			if kind == html.StartTagToken {
				open = append(open, outline.Name)
			}
		}
	}
	if !isOPML && len(outlines) == 0 {
		return nil, errors.New("not an OPML file")
	}
	if isOPML && !closed {
		return outlines, ErrCutOPML
	}
	return outlines, nil
}

func readOutline(attributes []html.Attribute) (outline Outline, isSite bool) {
	values := map[string]string{}
	for _, attribute := range attributes {
		values[attribute.Key] = prose.Clean(attribute.Val)
	}
	outline = Outline{Name: cmp.Or(values["text"], values["title"]), URL: values["xmlurl"], Disabled: values["iscomment"] == "true"}
	if kind := strings.ToLower(values["type"]); outline.URL == "" && (kind == "rss" || kind == "atom") {
		outline.URL = values["url"]
	}
	if outline.Name == outline.URL {
		outline.Name = "" // readers write the URL where a feed has no name
	}
	return outline, values["htmlurl"]+values["url"] != ""
}

// FormatOPML returns an OPML 2.0 file that ParseOPML reads back as outlines.
func FormatOPML(outlines []Outline) string {
	var out strings.Builder
	var open []string
	line := func(text string) { out.WriteString(strings.Repeat("  ", len(open)+2) + text + "\n") }
	moveTo := func(folder []string) {
		for len(open) > len(folder) || !slices.Equal(open, folder[:len(open)]) {
			open = open[:len(open)-1]
			line("</outline>")
		}
		for _, name := range folder[len(open):] {
			line(`<outline text="` + html.EscapeString(name) + `">`)
			open = append(open, name)
		}
	}
	out.WriteString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n  <head><title>rss-ingest feeds</title></head>\n  <body>\n")
	for _, outline := range outlines {
		moveTo(outline.Folder)
		name, disabled := html.EscapeString(cmp.Or(outline.Name, outline.URL)), ""
		if outline.Disabled {
			disabled = ` isComment="true"`
		}
		line(`<outline type="rss" text="` + name + `" title="` + name + `" xmlUrl="` + html.EscapeString(outline.URL) + `"` + disabled + "/>")
	}
	moveTo(nil)
	return out.String() + "  </body>\n</opml>\n"
}
