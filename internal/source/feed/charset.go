package feed

import (
	"bytes"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const wrongCharsetWarning = "some characters are shown as \uFFFD: the feed is not valid UTF-8, " +
	"and does not name the character set (encoding) that it uses"

// PageText returns a web page as UTF-8. charset is the HTTP one, if any.
func PageText(data []byte, charset string) string {
	return string(prose.Decode(data, charset, declaredCharset(data)))
}

var charsetDeclaration = lazy.Regexp(`(?i)<(?:\?xml [^>]*encoding|meta[^>]*charset)[="' \t]+([\w.:-]+)`)

// declaredCharset returns the encoding named by an XML declaration or, for a web page, a meta tag.
func declaredCharset(data []byte) string {
	match := charsetDeclaration().FindSubmatch(data[:min(len(data), 1024)])
	if match == nil || bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf-16")) {
		return "" // we could not have read such a label if it were true
	}
	return string(match[1])
}

// lostCharacters reports whether decoding data to text replaced any. A download
// that stops in the middle of a character does not count.
func lostCharacters(data, text []byte) bool {
	const replacement = "\uFFFD"
	return bytes.Contains(bytes.TrimRight(text, replacement), []byte(replacement)) && !utf8.Valid(data)
}
