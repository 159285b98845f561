package robots

import (
	"net/url"
	"strings"
	"testing"
)

// check takes paths that are allowed, and with a leading "!" those that are not.
func check(t *testing.T, file, agent, paths string) {
	t.Helper()
	for path := range strings.FieldsSeq(paths) {
		path, forbidden := strings.CutPrefix(path, "!")
		page, err := url.Parse("https://a.example" + path)
		if err != nil {
			t.Fatal(err)
		}
		if parse(file, agent).allow(page) == forbidden {
			t.Errorf("%s: %s should be forbidden: %v, by\n%s", agent, path, forbidden, file)
		}
	}
}

func TestTheExamplesOfRFC9309(t *testing.T) {
	const simple = `User-Agent: *
Disallow: *.gif$
Disallow: /example/
Allow: /publications/

User-Agent: foobot
Disallow:/
Allow:/example/page.html
Allow:/example/allowed.gif

User-Agent: barbot
User-Agent: bazbot
Disallow: /example/page.html

User-Agent: quxbot
`
	check(t, simple, "other", "/ /publications/ /publications/a.gif !/example/a !/a.gif /a.gifs")
	check(t, simple, "foobot", "!/ !/example/ /example/page.html /example/allowed.gif /robots.txt")
	check(t, simple, "barbot", "!/example/page.html /example/other.html /a.gif")
	check(t, simple, "bazbot", "!/example/page.html /example/other.html")
	check(t, simple, "quxbot", "/example/page.html /a.gif")

	check(t, "User-Agent: foobot\nAllow: /example/page/\nDisallow: /example/page/disallowed.gif", "foobot",
		"/example/page/a.gif !/example/page/disallowed.gif")
	check(t, "user-agent: ExampleBot\ndisallow: /foo\ndisallow: /bar\n\nuser-agent: ExampleBot\ndisallow: /baz",
		"examplebot", "!/foo !/bar !/baz /qux")
	check(t, "user-agent: *\ndisallow: /foo\ndisallow: /bar\n\nuser-agent: BazBot\ndisallow: /baz",
		"examplebot", "!/foo !/bar /baz")

	for pattern, paths := range map[string]string{
		"/foo/bar?baz=quz":             "!/foo/bar?baz=quz /foo/bar",
		"/foo/bar?baz=https://foo.bar": "!/foo/bar?baz=https%3A%2F%2Ffoo.bar",
		"/foo/bar/ツ":                   "!/foo/bar/%E3%83%84",
		"/foo/bar/%E3%83%84":           "!/foo/bar/ツ",
		"/foo/bar/%62%61%7A":           "!/foo/bar/baz",
		"/ # a comment":                "!/any",
		"/this/path/exactly$":          "!/this/path/exactly /this/path/exactly/not",
		"/this/*/exactly":              "!/this/a/b/exactly /this/exactly",
		"/path/file-with-a-%2A.html":   "!/path/file-with-a-*.html /path/file-with-a-b.html",
		"/path/foo-%24":                "!/path/foo-$ /path/foo-",
	} {
		check(t, "User-agent: *\nDisallow: "+pattern, agent, paths)
	}
}

func TestRulesAsSitesWriteThem(t *testing.T) {
	for file, paths := range map[string]string{
		"":                                      "/ /news",
		"User-agent: *\nDisallow:":              "/ /news",
		"User-agent: *\nAllow: /$\nDisallow: /": "/ !/news !/?page=2",
		"User-agent: *\nDisallow: /*.php\nAllow: /news/index.php":       "/news/index.php !/news/old.php",
		"User-agent: *\nDisallow: /news\nAllow: /news":                  "/news",
		"User-agent: *\nDisallow: /a%2Fb\nDisallow: /*x*x$":             "/a/b !/a%2fb !/xax /xaxa /x",
		"User-agent: RSS Scanner\nDisallow: /":                          "/news",
		"User-agent: rss-ingest-other\nDisallow: /":                     "/news",
		"User-agent: RSS-Ingest/1.0\nDisallow: /\nUser-agent: *":        "!/news",
		"Disallow: /a\nUser-agent: *\nCrawl-delay: slow\nDisallow: /b":  "/a !/b",
		"User-agent: *\nDisallow: /*?sort=":                             "/news !/news?sort=new",
		"User-agent: *\nDisallow: /\nUser-agent: rss-ingest\nDisallow:": "/news",
		"\uFEFFuser-agent : *\rSitemap: /map.xml\rDISALLOW : /News":     "!/News /news",
		"<html><body>Not found</body></html>":                           "/news",
	} {
		check(t, file, agent, paths)
	}
}

func FuzzRules(f *testing.F) {
	f.Add("Allow: /*a$\nDisallow: /%e3%", "/a?b=%2f")
	f.Fuzz(func(t *testing.T, lines, path string) {
		page := &url.URL{Path: "/" + path}
		parse("User-agent: *\n"+lines, agent).allow(page)
		if !matches("/*$", normalised(page.RequestURI())) {
			t.Errorf("the wildcard does not match %q", path)
		}
	})
}
