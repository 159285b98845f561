package confine

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// SourceOf returns what the owner opens to the agent by subscribing to an address: the host of
// a web address, or the whole of any other, such as a mailbox's. It holds no user name or password.
func SourceOf(address string) string {
	parsed, err := link.Parse(address)
	if err != nil {
		return ""
	}
	if parsed.Scheme == "http" || parsed.Scheme == "https" {
		return strings.ToLower(parsed.Hostname())
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host) + parsed.Path + parsed.Opaque
}

// HasSource reports whether the owner has subscribed to the source of an address.
func (p *Pins) HasSource(address string) bool {
	_, found := slices.BinarySearch(p.Sources, SourceOf(address))
	return found
}

// AddSources keeps the list sorted, since a poll looks up every feed in it.
func (p *Pins) AddSources(sources ...string) {
	p.Sources = append(p.Sources, sources...)
	p.RemoveSources("")
	slices.Sort(p.Sources)
	p.Sources = slices.Compact(p.Sources)
}

// RemoveSources closes sources to the agent again.
func (p *Pins) RemoveSources(sources ...string) {
	p.Sources = slices.DeleteFunc(p.Sources, func(source string) bool { return slices.Contains(sources, source) })
}
