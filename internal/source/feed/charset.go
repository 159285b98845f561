package feed

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const wrongCharsetWarning = "some characters are shown as \uFFFD: the feed is not valid UTF-8, " +
	"and does not name the character set (encoding) that it uses"

// PageText returns a web page as UTF-8. charset is the HTTP one, if any.
func PageText(data []byte, charset string) string {
	return string(prose.Decode(data, charset, declaredCharset(data)))
}

// declaredCharset returns the encoding named by an XML declaration or, for a web page, a meta tag.
func declaredCharset(data []byte) string {
	head := strings.ToLower(string(data[:min(len(data), 1024)]))
	key := "charset"
	if _, declaration, found := strings.Cut(head, "<?xml "); found {
		head, _, _ = strings.Cut(declaration, ">")
		key = "encoding"
	} else if !strings.Contains(head, "<html") {
		return ""
	}
	_, value, _ := strings.Cut(head, key)
	value = strings.TrimLeft(value, "=\"' \t")
	value = value[:strings.IndexAny(value+" ", "\"' ;/>")]
	if strings.HasPrefix(value, "utf-16") {
		return "" // we could not have read the label if it were true
	}
	return value
}

// lostCharacters reports whether decoding data to text replaced any. A download
// that stops in the middle of a character does not count.
func lostCharacters(data, text []byte) bool {
	const replacement = "\uFFFD"
	return bytes.Contains(bytes.TrimRight(text, replacement), []byte(replacement)) && !utf8.Valid(data)
}
