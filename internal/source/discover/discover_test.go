package discover

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

func TestKnownFeed(t *testing.T) {
	const videos = "www.youtube.com/feeds/videos.xml?"
	for page, want := range map[string]string{
		"www.youtube.com/channel/UC1/videos":  videos + "channel_id=UC1",
		"m.youtube.com/playlist?list=PL1":     videos + "playlist_id=PL1",
		"www.youtube.com/watch?v=a&list=PL1":  videos + "playlist_id=PL1",
		"www.youtube.com/watch?v=a&list=WL":   "",
		"www.youtube.com/watch?v=a&list=RDa1": "",
		"www.youtube.com/@handle":             "", // its page advertises the feed

		"github.com/golang/go.git":                   "github.com/golang/go/releases.atom",
		"github.com/golang/go/releases/tag/v1":       "github.com/golang/go/releases.atom",
		"github.com/golang/go/tags":                  "github.com/golang/go/tags.atom",
		"github.com/golang/go/discussions":           "github.com/golang/go/discussions.atom",
		"github.com/o/r/discussions/categories/news": "github.com/o/r/discussions/categories/news.atom",
		"github.com/orgs/community/discussions":      "github.com/orgs/community/discussions.atom",
		"github.com/orgs/community/people":           "",
		"github.com/topics/rss":                      "",
		"github.com/golang/go/issues":                "",
		"github.com/golang/go/commits/main.atom":     "",
		"github.com":                                 "",

		"gitlab.com/group/sub/project":      "gitlab.com/group/sub/project/-/releases.atom",
		"gitlab.com/g/p/-/releases/v1":      "gitlab.com/g/p/-/releases.atom",
		"gitlab.com/g/p/-/tags":             "gitlab.com/g/p/-/tags?format=atom",
		"gitlab.com/g/p/-/tags?format=atom": "",
		"gitlab.com/g/p.git":                "gitlab.com/g/p/-/releases.atom",
		"gitlab.com/g/p/-/issues":           "",
		"gitlab.com/explore/projects":       "",
		"gitlab.com/":                       "",

		"medium.com/@ada/a-post-1f2e": "medium.com/feed/@ada",
		"medium.com/paper":            "medium.com/feed/paper",
		"medium.com/paper/tagged/go":  "medium.com/feed/paper/tagged/go",
		"medium.com/tag/go":           "medium.com/feed/tag/go",
		"ada.medium.com/a-post-1f2e":  "ada.medium.com/feed",
		"medium.com/feed/@ada":        "",

		"ada.substack.com":                  "ada.substack.com/feed",
		"ada.substack.com/p/a-post":         "ada.substack.com/feed",
		"open.substack.com/pub/ada/p/post":  "ada.substack.com/feed",
		"ada.substack.com/feed?sectionId=1": "",

		"bsky.app/profile/ada.example":        "bsky.app/profile/ada.example/rss",
		"bsky.app/profile/ada.example/rss":    "",
		"bsky.app/profile/ada.example/feed/x": "",

		"arxiv.org/list/cs.AI/recent": "rss.arxiv.org/rss/cs.AI",
		"arxiv.org/archive/math":      "rss.arxiv.org/rss/math",
		"arxiv.org/abs/2203.01250":    "",

		"www.reddit.com/r/golang": "",
		"notmedium.com/@ada":      "",
		"site.example/golang/go":  "",
	} {
		if got := strings.TrimPrefix(KnownFeed("https://"+page), "https://"); got != want {
			t.Errorf("%s: %q", page, got)
		}
	}
}

func TestWithScheme(t *testing.T) {
	for pasted, want := range map[string]string{
		"<site.example/blog>": "https://site.example/blog",
		"localhost:8080":      "https://localhost:8080",
		"@ada@social.example": "https://social.example/@ada",
		"http://site.example": "http://site.example",
		"web+x.y://site":      "web+x.y://site",
		"r/golang":            "r/golang",
	} {
		if got := WithScheme(pasted); got != want {
			t.Errorf("%s: %q", pasted, got)
		}
	}
}

func TestApplePodcasts(t *testing.T) {
	for page, want := range map[string]string{
		"https://podcasts.apple.com/gb/podcast/a-show/id123?i=456": "https://itunes.apple.com/lookup?id=123",
		"https://podcasts.apple.com/gb/podcast/ideas":              "",
		"https://site.example/podcast/a-show/id123":                "",
	} {
		if got := PodcastLookup(page); got != want {
			t.Errorf("%s: %q", page, got)
		}
	}
	directory := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		results := map[string]string{"123": `{"kind":"podcast","feedUrl":"https://show.example/rss"}`}
		_, _ = w.Write([]byte("\n\n" + `{"resultCount":1,"results":[` + results[r.FormValue("id")] + `]}`))
	}))
	defer directory.Close()
	client := web.New(web.Options{Timeout: time.Minute, MaxSize: 1 << 20, PerHost: 1})
	defer client.Close()
	finder := Finder{Client: client, Request: web.Request{Home: directory.URL}}
	address, err := finder.Podcast(t.Context(), directory.URL+"/lookup?id=123")
	if address != "https://show.example/rss" {
		t.Errorf("%q, %v", address, err)
	}
	_, err = finder.Podcast(t.Context(), directory.URL+"/lookup?id=9")
	if err == nil || !strings.Contains(err.Error(), "no public feed") {
		t.Errorf("a show that is not listed: %v", err)
	}
}

func advertise(title, href string) string {
	return `<link rel="alternate" type="application/rss+xml" title="` + title + `" href="` + href + `">`
}

func TestLeads(t *testing.T) {
	const site = "https://site.example"
	whole := advertise("Site", "/feed/")
	for name, test := range map[string]struct{ page, html, header, want string }{
		"a base": {
			"/", `<base href="/site/"><link rel=alternate type=application/json href=/wp-json/1>
			<link rel=stylesheet href=a.css>
			<body><LINK REL="Alternate" TYPE="application/atom+xml" HREF="feed?a=1&amp;b=2">`, "", "/site/feed?a=1&b=2",
		},
		"a tag": {"/tag/go/page/2/", whole + advertise("Go", "/tag/go/feed/"), "",
			"/tag/go/feed/ /feed/"},
		"a tag's file": {"/tags/go.html", whole + advertise("Go", "/feeds/go.atom.xml"), "",
			"/feeds/go.atom.xml /feed/"},
		"a category's number": {"/?cat=3", whole + advertise("Go", "/?feed=rss2&cat=3"), "",
			"/?feed=rss2&cat=3 /feed/"},
		"a post's comments": {"/post/", advertise("Flux des commentaires", "/post/feed/") + whole, "",
			"/feed/ /post/feed/"},
		"the Link header": {
			"/", "", `</a.css>; rel=preload, </f?a,b>; rel="alternate"; type="application/atom+xml"`, "/f?a,b",
		},
		"links": {
			"/", `<a href=/why>Why I still like RSS so much</a><a href=/s><b>RSS</b></a><a href=/posts.atom><img></a>
			<a href=/sitemap.xml>Map</a>`, "", "/s /posts.atom",
		},
		"a feed service": {"/", `<a href="https://host.example/ada">RSS</a>`, "", "https://host.example/ada"},
		"a blogroll": {"/", `<a href="https://a.example/feed">Ada</a><a href="https://b.example/rss">Bo</a>`, "",
			""},
		"a refresh": {"/", `<meta http-equiv="Refresh" content="0; URL='/en/?a=b'">`, "", "/en/?a=b"},
		"a reload":  {"/", `<meta http-equiv="refresh" content="600; url=/">`, "", ""},
	} {
		found := readLeads(test.html, site+test.page, http.Header{"Link": {test.header}})
		all := slices.Concat(found.advertised, found.linked, found.comments, []string{found.refresh})
		got := strings.TrimSpace(strings.ReplaceAll(strings.Join(all, " "), site, ""))
		if got != test.want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func FuzzLeads(f *testing.F) {
	f.Add(advertise("Go", "/feed")+`<a href=x>RSS</a><meta http-equiv=refresh content="0;url=y">`,
		`</f>; rel=feed; type=text/xml`)
	f.Fuzz(func(t *testing.T, page, header string) {
		KnownFeed("https://" + header)
		PodcastLookup("https://podcasts.apple.com/" + header)
		found := readLeads(page, "https://site.example/tag/go", http.Header{"Link": {header}})
		for _, address := range slices.Concat(found.advertised, found.linked, found.comments) {
			if !link.IsHTTP(address) {
				t.Errorf("%q", address)
			}
		}
	})
}

func TestTheNearestPlacesAreGuessedFirst(t *testing.T) {
	for page, want := range map[string]string{
		"/":                    "/feed",
		"/blog/2027/post.html": "/blog/2027/feed /blog/feed /feed",
		"/@ada":                "/@ada.rss /@ada/feed /feed",
	} {
		guesses := slices.DeleteFunc(usualPaths("https://site.example"+page), func(guess string) bool {
			return !strings.HasSuffix(guess, "/feed") && !strings.HasSuffix(guess, ".rss")
		})
		if got := strings.ReplaceAll(strings.Join(guesses, " "), "https://site.example", ""); got != want {
			t.Errorf("%s: got %s", page, got)
		}
	}
}
