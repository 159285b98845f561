package feed

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

var (
	errWebPage   = fmt.Errorf("%w: the reply is a web page or other text", ErrNotFeed)
	errMalformed = errors.New("malformed XML")
)

// parseXML reads RSS or Atom. address is the base of relative links.
func parseXML(text []byte, address *url.URL) (*Feed, error) {
	root, wrapped := findRoot(text)
	if root.kind == endOfText {
		return nil, errWebPage
	}
	// The XML declaration stays behind, or gofeed would decode the text a second time.
	feed, err := read(text[root.start:], address)
	if errors.Is(err, errMalformed) { // the search for forbidden characters is slow, and few feeds need it
		feed, err = read(withoutForbidden(text[root.start:]), address)
	}
	hasNoItems := errors.Is(err, errCutEarly) || (err == nil && len(feed.Items) == 0)
	if wrapped && hasNoItems { // such as the rdf:RDF inside a page's SVG logo
		return nil, errWebPage
	}
	return feed, err
}

// findRoot looks past other tags, as some servers wrap the feed in a page or print a warning before it.
func findRoot(text []byte) (root tag, wrapped bool) {
	for t := nextTag(text, 0); t.kind != endOfText; t = nextTag(text, t.end) {
		if t.kind != startTag && t.kind != emptyTag {
			continue
		}
		if t.isNamed("rss", "rdf", "feed") {
			return t, wrapped
		}
		wrapped = true
	}
	return tag{}, wrapped
}

// read hands a document to gofeed.
func read(document []byte, address *url.URL) (*Feed, error) {
	surveyed, err := takeSurvey(document)
	if err != nil {
		return nil, err
	}
	readFormat := readRSS
	if surveyed.root.isNamed("feed") {
		readFormat = readAtom
	}
	feed, err := readFormat(surveyed, address)
	if err == nil {
		feed.Cut = surveyed.cut
		return feed, nil
	}
	cause := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		cause = syntax.Msg // its line number is that of the repaired document
	}
	return nil, fmt.Errorf("%w: %s", errMalformed, prose.Truncate(prose.Clean(cause), 120))
}

// dateText returns the date in a date element, where some sites put an HTML time element.
func dateText(content string) string {
	if !strings.Contains(content, "<") {
		return prose.Clean(content)
	}
	markup := []byte(content)
	for t := nextTag(markup, 0); t.kind != endOfText; t = nextTag(markup, t.end) {
		if value, _ := t.attribute(markup, "datetime"); value != "" {
			return prose.Clean(value)
		}
	}
	return prose.Title(content)
}
