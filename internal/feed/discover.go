package feed

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const maxAdvertised = 6

// KnownFeed returns the feed for a page of a site that does not advertise it,
// advertises the wrong one, or turns programs away. It is "" for any other page.
func KnownFeed(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	parts := append(strings.Split(strings.Trim(u.Path, "/"), "/"), "", "")
	if extension := path.Ext(u.Path); extension == ".atom" || extension == ".rss" || extension == ".xml" {
		return ""
	}
	const videos = "https://www.youtube.com/feeds/videos.xml?"
	switch strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(u.Hostname()), "www."), "m.") {
	case "youtube.com", "music.youtube.com":
		if list := u.Query().Get("list"); list != "" {
			return videos + "playlist_id=" + url.QueryEscape(list)
		}
		if parts[0] == "channel" && parts[1] != "" {
			return videos + "channel_id=" + url.QueryEscape(parts[1])
		}
	case "github.com":
		if parts[1] != "" && parts[2] != "commits" && parts[2] != "tags" {
			return "https://github.com/" + parts[0] + "/" + strings.TrimSuffix(parts[1], ".git") + "/releases.atom"
		}
	case "reddit.com", "old.reddit.com", "new.reddit.com":
		if (parts[0] == "r" || parts[0] == "user" || parts[0] == "u") && parts[1] != "" {
			return "https://www.reddit.com/" + parts[0] + "/" + parts[1] + "/.rss"
		}
	}
	return ""
}

// Advertised returns the feeds that a web page names in its link tags.
func Advertised(pageHTML, page string) (posts, comments []string) {
	base, _ := url.Parse(page)
	tokens := html.NewTokenizer(strings.NewReader(pageHTML))
	for kind := tokens.Next(); kind != html.ErrorToken && len(posts) < maxAdvertised; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		token := tokens.Token()
		values := map[string]string{}
		for _, attribute := range token.Attr {
			values[attribute.Key] = attribute.Val
		}
		if token.Data != "base" && (token.Data != "link" || !isFeedLink(values)) {
			continue
		}
		switch address := Resolve(base, values["href"]); {
		case address == "":
		case token.Data == "base":
			base, _ = url.Parse(address)
		case isForComments(values["title"], address):
			comments = append(comments, address)
		default:
			posts = append(posts, address)
		}
	}
	return posts, comments[:min(len(comments), maxAdvertised)]
}

func isFeedLink(values map[string]string) bool {
	relations := strings.Fields(strings.ToLower(values["rel"]))
	mediaType, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(values["type"])), ";")
	switch mediaType {
	case "application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json", "application/xml", "text/xml":
		return slices.Contains(relations, "alternate") || slices.Contains(relations, "feed")
	case "application/json": // WordPress advertises its REST API in the same way
		return slices.Contains(relations, "alternate") && !strings.Contains(values["href"], "wp-json")
	}
	return false
}

func isForComments(title, address string) bool {
	title = strings.ToLower(title)
	return strings.Contains(address, "/comments") || strings.Contains(address, "=comments") ||
		strings.Contains(title, "comments") || strings.Contains(title, "kommentar") || strings.Contains(title, "评论")
}

// UsualPaths returns where a feed is commonly found for a page that advertises none, nearest first.
func UsualPaths(page string) []string {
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
			if guess := at(folder + "/" + name); path.Ext(folder) == "" && !slices.Contains(guesses, guess) {
				guesses = append(guesses, guess)
			}
		}
	}
	return guesses
}
