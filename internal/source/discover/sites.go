package discover

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const (
	segment       = `[^/]+?`
	gitHubProject = `(github\.com/` + segment + `/` + segment + `)(?:\.git)?/`
	// A project may lie under several groups. Its own pages follow a "-".
	gitLabProject = `(gitlab\.com(?:/[^/-][^/]*?){2,})(?:\.git)?/`
	youTubeFeed   = "www.youtube.com/feeds/videos.xml?"
)

// siteRules give the feed for a page whose location begins so. The first that matches decides, and may give none.
var siteRules = []struct{ location, feed string }{
	{`(?:music\.)?youtube\.com/channel/([\w-]+)/`, youTubeFeed + "channel_id=$1"},

	{gitHubProject + `discussions/categories/(` + segment + `)/$`, "$1/discussions/categories/$2.atom"},
	{gitHubProject + `discussions/`, "$1/discussions.atom"}, // also those of an organisation, under /orgs
	{`github\.com/(?:orgs|topics|trending|collections|marketplace|sponsors|features|settings|users|apps)/`, ""},
	{`github\.com/(?:advisories|enterprises|stars|resources|solutions)/`, ""},
	{gitHubProject + `(?:$|releases/|tree/|blob/)`, "$1/releases.atom"},
	{gitHubProject + `tags/`, "$1/tags.atom"}, // the pages of commits advertise their feed, and issues have none

	{`gitlab\.com/(?:groups|users|explore|dashboard|help|api)/`, ""},
	{gitLabProject + `(?:$|-/releases/|-/tree/|-/blob/)`, "$1/-/releases.atom"},
	{gitLabProject + `-/tags/`, "$1/-/tags?format=atom"},

	{`(?:[^/]+\.)?medium\.com/(?:.*/)?feed/`, ""},
	{`([^/]+\.medium\.com)/`, "$1/feed"},
	{`medium\.com/(?:p|m|me|search)/`, ""},
	{`medium\.com/(tag/[^/]+|[^/]+/tagged/[^/]+|[^/]+)/`, "medium.com/feed/$1"},

	{`open\.substack\.com/pub/([\w-]+)/`, "$1.substack.com/feed"},
	{`open\.substack\.com/`, ""},
	{`([^/]+\.substack\.com)/(?:$|p/|archive/|about/)`, "$1/feed"}, // a section advertises a feed of its own

	{`(bsky\.app/profile/[^/]+)/$`, "$1/rss"},
	{`arxiv\.org/(?:list|archive)/([^/]+)/`, "rss.arxiv.org/rss/$1"},
}

// locationOf returns a URL's host, without "www." or "m.", and its path, which always ends in a slash.
func locationOf(u *url.URL) string {
	host := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(u.Hostname()), "www."), "m.")
	return path.Join(host, u.EscapedPath()) + "/"
}

// KnownFeed returns the feed for a page of a site that does not advertise it, advertises the wrong one, or turns
// programs away. It is "" for any other page, and for an address that is a feed already.
func KnownFeed(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	isFeed := slices.Contains([]string{".atom", ".rss", ".xml"}, path.Ext(u.Path)) || u.Query().Has("format")
	if isFeed || u.User != nil {
		return ""
	}
	location := locationOf(u)
	// Watch later (WL), liked videos (LL, LM) and mixes (RD…) belong to one viewer, and have no feed.
	list := u.Query().Get("list")
	isPublicList := len(list) > 2 && !strings.HasPrefix(list, "RD") && !strings.HasPrefix(list, "LL")
	if isPublicList && strings.HasPrefix(strings.TrimPrefix(location, "music."), "youtube.com/") {
		return "https://" + youTubeFeed + "playlist_id=" + url.QueryEscape(list)
	}
	for _, rule := range siteRules {
		pattern := regexp.MustCompile("^" + rule.location + ".*")
		switch {
		case !pattern.MatchString(location):
		case rule.feed == "":
			return ""
		default:
			return pattern.ReplaceAllString(location, "https://"+rule.feed)
		}
	}
	return ""
}

var applePodcast = lazy.Regexp(`^(?:podcasts|itunes)\.apple\.com/(?:.*/)?podcast/(?:.*/)?id(\d+)/$`)

// PodcastLookup returns where Apple tells the feed of a show on Apple Podcasts, or "" for any other page.
func PodcastLookup(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	show := applePodcast().FindStringSubmatch(locationOf(u))
	if show == nil {
		return ""
	}
	return "https://itunes.apple.com/lookup?id=" + show[1]
}

// Podcast returns the address of the feed that a PodcastLookup names.
func (f Finder) Podcast(ctx context.Context, address string) (string, error) {
	document, err := f.Get(ctx, address)
	if err != nil {
		return "", err
	}
	var lookup struct{ Results []struct{ FeedURL string } }
	err = json.Unmarshal(document.Content, &lookup)
	if err != nil {
		return "", errors.New("the directory's answer cannot be read")
	}
	if len(lookup.Results) == 0 || lookup.Results[0].FeedURL == "" {
		return "", errors.New("the directory gives no public feed for this show")
	}
	return lookup.Results[0].FeedURL, nil
}
