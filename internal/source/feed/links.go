package feed

import (
	"net/url"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Resolve returns reference as an absolute http(s) URL, or "" when it is none. base may be nil.
func Resolve(base *url.URL, reference string) string {
	if len(reference) > MaxLink {
		return ""
	}
	// A link in a CDATA section, or escaped twice, still has its entities.
	reference = prose.Clean(prose.DecodeEntities(reference))
	if reference == "" {
		return ""
	}
	target, err := url.Parse(reference)
	keepsSpelling := err == nil && target.IsAbs() && target.User == nil
	if err != nil {
		target, err = link.Parse(reference)
	}
	if err != nil {
		return ""
	}
	if !target.IsAbs() {
		target = within(base, target)
	}
	if (target.Scheme != "http" && target.Scheme != "https") || target.Hostname() == "" {
		return ""
	}
	if keepsSpelling {
		return reference
	}
	target.User = nil // private feeds repeat the subscriber's password in their links
	return strings.ReplaceAll(target.String(), " ", "%20")
}

// within resolves reference against base. Either may be nil.
func within(base, reference *url.URL) *url.URL {
	switch {
	case reference == nil:
		return base
	case base == nil:
		return reference
	}
	return base.ResolveReference(reference)
}
