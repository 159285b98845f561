package discover

import (
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
)

// sitePath is the segments of a URL's path.
type sitePath []string

// at returns a segment, or "" past the end.
func (p sitePath) at(i int) string {
	if i >= len(p) {
		return ""
	}
	return p[i]
}

func (p sitePath) String() string { return strings.Join(p, "/") }

// split returns a URL's host, without "www." or "m.", and its path.
func split(u *url.URL) (string, sitePath) {
	host := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(u.Hostname()), "www."), "m.")
	return host, strings.FieldsFunc(u.EscapedPath(), func(r rune) bool { return r == '/' })
}

// KnownFeed returns the feed for a page of a site that does not advertise it, advertises the wrong one, or turns
// programs away. It is "" for any other page, and for an address that is a feed already.
func KnownFeed(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	if u.User != nil || slices.Contains([]string{".atom", ".rss", ".xml"}, path.Ext(u.Path)) {
		return ""
	}
	host, segments := split(u)
	switch {
	case host == "youtube.com" || host == "music.youtube.com":
		return youTubeFeed(segments, u.Query().Get("list"))
	case host == "github.com":
		return gitHubFeed(segments)
	case host == "gitlab.com" && !u.Query().Has("format"):
		return gitLabFeed(segments)
	case host == "medium.com" || strings.HasSuffix(host, ".medium.com"):
		return mediumFeed(host, segments)
	case strings.HasSuffix(host, ".substack.com"):
		return substackFeed(host, segments)
	case host == "bsky.app" && len(segments) == 2 && segments[0] == "profile":
		return "https://bsky.app/profile/" + segments[1] + "/rss"
	case host == "arxiv.org" && len(segments) > 1 && (segments[0] == "list" || segments[0] == "archive"):
		return "https://rss.arxiv.org/rss/" + segments[1]
	}
	return ""
}

func youTubeFeed(segments sitePath, list string) string {
	const videos = "https://www.youtube.com/feeds/videos.xml?"
	// Watch later (WL), liked videos (LL, LM) and mixes (RD…) belong to one viewer, and have no feed.
	isPublic := len(list) > 2 && !strings.HasPrefix(list, "RD") && !strings.HasPrefix(list, "LL")
	switch {
	case isPublic:
		return videos + "playlist_id=" + url.QueryEscape(list)
	case segments.at(0) == "channel" && len(segments) > 1:
		return videos + "channel_id=" + url.QueryEscape(segments[1])
	}
	return ""
}

func gitHubFeed(segments sitePath) string {
	const site = "https://github.com/"
	if segments.at(2) == "discussions" { // of a repository, or of an organisation under /orgs
		if segments.at(3) == "categories" && len(segments) == 5 {
			return site + segments.String() + ".atom"
		}
		return site + segments[:3].String() + ".atom"
	}
	notOwners := []string{
		"orgs", "topics", "trending", "collections", "marketplace", "sponsors", "features", "settings", "users", "apps",
		"advisories", "enterprises", "stars", "resources", "solutions",
	}
	if len(segments) < 2 || slices.Contains(notOwners, segments[0]) {
		return ""
	}
	repository := site + segments[0] + "/" + strings.TrimSuffix(segments[1], ".git")
	switch segments.at(2) {
	case "", "releases", "tree", "blob":
		return repository + "/releases.atom"
	case "tags":
		return repository + "/tags.atom"
	}
	return "" // the pages of commits advertise their feed, and issues have none
}

func gitLabFeed(segments sitePath) string {
	// A project may lie under several groups. Its own pages follow a "-".
	project, page, _ := strings.Cut(segments.String(), "/-/")
	page, _, _ = strings.Cut(page, "/")
	notGroups := []string{"groups", "users", "explore", "dashboard", "help", "api", "-"}
	if !strings.Contains(project, "/") || slices.Contains(notGroups, segments[0]) {
		return ""
	}
	project = "https://gitlab.com/" + strings.TrimSuffix(project, ".git")
	switch page {
	case "", "releases", "tree", "blob":
		return project + "/-/releases.atom"
	case "tags":
		return project + "/-/tags?format=atom"
	}
	return ""
}

func mediumFeed(host string, segments sitePath) string {
	switch {
	case slices.Contains(segments, "feed"):
		return ""
	case host != "medium.com":
		return "https://" + host + "/feed"
	case len(segments) == 0 || slices.Contains([]string{"p", "m", "me", "search"}, segments[0]):
		return ""
	case segments[0] == "tag" && len(segments) > 1:
		return "https://medium.com/feed/" + segments[:2].String()
	case segments.at(1) == "tagged" && len(segments) > 2:
		return "https://medium.com/feed/" + segments[:3].String()
	}
	return "https://medium.com/feed/" + segments[0]
}

func substackFeed(host string, segments sitePath) string {
	switch {
	case host == "open.substack.com" && segments.at(0) == "pub" && len(segments) > 1:
		return "https://" + segments[1] + ".substack.com/feed"
	case host != "open.substack.com" && slices.Contains([]string{"", "p", "archive", "about"}, segments.at(0)):
		return "https://" + host + "/feed"
	}
	return "" // a section advertises a feed of its own
}

// PodcastLookup returns where Apple tells the feed of a show on Apple Podcasts, or "" for any other page.
func PodcastLookup(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	host, segments := split(u)
	if (host != "podcasts.apple.com" && host != "itunes.apple.com") || !slices.Contains(segments, "podcast") {
		return ""
	}
	id, hasID := strings.CutPrefix(segments[len(segments)-1], "id")
	if !hasID || id == "" || strings.Trim(id, "0123456789") != "" {
		return ""
	}
	return "https://itunes.apple.com/lookup?id=" + id
}

// podcastFeed reads the reply to a PodcastLookup.
func podcastFeed(reply []byte) (string, error) {
	var lookup struct {
		Results []struct {
			FeedURL string `json:"feedUrl"`
		} `json:"results"`
	}
	err := json.Unmarshal(reply, &lookup)
	if err != nil {
		return "", errors.New("the directory's answer cannot be read")
	}
	if len(lookup.Results) == 0 || lookup.Results[0].FeedURL == "" {
		return "", errors.New("the directory gives no public feed for this show")
	}
	return lookup.Results[0].FeedURL, nil
}
