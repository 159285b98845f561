package secret

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// Scrub is for a message that may quote any URL, such as an error from a
// library. Each loses its user name, password and query, and what looks secret
// in its path.
func Scrub(message string) string {
	if !strings.Contains(message, "/") {
		return message
	}
	words := strings.Split(link.ReplaceIn(message, scrubURL), " ")
	for i, word := range words {
		words[i] = scrubWithoutScheme(word)
	}
	return strings.Join(words, " ")
}

// Scrub is for a message or a name, which may quote these secrets or any other address.
func (s Set) Scrub(message string) string { return s.Hide(Scrub(message)) }

func scrubURL(address string) string { return In(link.Bare(address), false).Masked() }

// scrubWithoutScheme is for an address as people type it: "a.example/feeds/TOKEN".
// It could as well be a file's name, so it is changed only if it seems to hold a secret.
func scrubWithoutScheme(word string) string {
	const scheme = "https://"
	address := strings.Trim(word, `"'(),.:;`)
	host, _, hasPath := strings.Cut(address, "/")
	if !hasPath || !strings.ContainsAny(host, ".:") || strings.Contains(address, "://") {
		return word
	}
	if !link.IsHTTP(scheme+address) || !In(scheme+address, false).Any() {
		return word
	}
	return strings.Replace(word, address, strings.TrimPrefix(scrubURL(scheme+address), scheme), 1)
}
