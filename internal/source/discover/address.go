// Package discover finds the feed that a person means by an address: from rules for well-known sites, from what a
// page advertises, and by trying the usual places.
package discover

import (
	"net/url"
	"path"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// WithScheme completes an address as people paste it: "example.com/blog", or a Mastodon handle.
func WithScheme(pasted string) string {
	address := strings.Trim(prose.Clean(pasted), "<>\"'")
	handle, isHandle := strings.CutPrefix(address, "@")
	user, server, hasServer := strings.Cut(handle, "@")
	if isHandle && hasServer {
		return "https://" + server + "/@" + user
	}
	address = strings.TrimPrefix(address, "//")
	host, _, _ := strings.Cut(address, "/")
	if isHost(host) {
		return "https://" + address
	}
	return address
}

func isHost(host string) bool {
	if strings.HasPrefix(host, "[") {
		return true
	}
	name, port, _ := strings.Cut(host, ":")
	if strings.HasSuffix(host, ":") || strings.Trim(port, "0123456789") != "" {
		return false // it is a scheme
	}
	return name == "localhost" || port != "" || strings.Contains(strings.Trim(name, "."), ".")
}

// usualPaths returns where a feed is commonly found for a page that advertises none, nearest first.
func usualPaths(page string) []string {
	u, err := url.Parse(page)
	if err != nil {
		return nil
	}
	at := func(location string) string { return u.ResolveReference(&url.URL{Path: location}).String() }
	here := strings.TrimSuffix(u.Path, "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(here, "/"), "/")
	var guesses []string
	if strings.HasPrefix(first, "@") {
		guesses = append(guesses, at("/"+first+".rss")) // Mastodon
	}
	if path.Ext(here) != "" {
		here = strings.TrimSuffix(path.Dir(here), "/")
	}
	for _, folder := range []string{here, strings.TrimSuffix("/"+first, "/"), ""} {
		for _, name := range []string{"feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json"} {
			if path.Ext(folder) == "" {
				guesses = sets.AppendNew(guesses, at(folder+"/"+name))
			}
		}
	}
	return guesses
}
