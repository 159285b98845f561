package link

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Bare returns raw without user name, password, query and fragment. Its path may
// still hold a token, so a subscription's URL is shown through package secret.
func Bare(raw string) string {
	if at := strings.LastIndex(raw, "@"); at >= 0 && IsMailbox(raw) {
		// Its password needs no escapes, so it may look like a host and a path.
		scheme, _, _ := strings.Cut(raw, ":")
		return scheme + "://***" + raw[at:]
	}
	if strings.Contains(raw, "@") {
		// A password may itself hold / ? or #, which makes the URL invalid but no less secret.
		if _, err := Parse(raw); err != nil {
			return "***"
		}
	}
	if end := strings.IndexAny(raw, "?#"); end >= 0 {
		raw = raw[:end]
	}
	if !strings.Contains(raw, "://") {
		return raw[strings.LastIndex(raw, "@")+1:]
	}
	return WithoutUser(raw)
}

// WithoutUser returns an absolute URL without its user name and password.
func WithoutUser(raw string) string {
	before, _, after := cutUserInfo(raw)
	return before + after
}

var urlInText = lazy.Regexp(`(?i)\b[a-z]+://[^\s"]*[^\s".,:;)]`)

// ReplaceIn returns text with each URL in it replaced by what change makes of it.
func ReplaceIn(text string, change func(address string) string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText().ReplaceAllStringFunc(text, change)
}

// An address ends at a space or at CJK text, and leaves the sentence its punctuation.
var addressInProse = lazy.Regexp(`(?i) ?[(<]?(?:[a-z][a-z0-9+.-]*://|(?:\b|_)www\.|mailto:)(?:[!-~]*[\w/=#&%-])?[)>]?`)

// Remove deletes every address from a line of prose.
func Remove(text string) string {
	// Most texts have none, and the pattern is slow.
	has := func(sign string) bool { return strings.Contains(text, sign) }
	if !slices.ContainsFunc([]string{"://", "ww.", "WW.", "lto:", "LTO:"}, has) {
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(addressInProse().ReplaceAllString(text, ""))
}
