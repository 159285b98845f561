package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachChangeOfAWatchedLineIsTold(t *testing.T) {
	t.Parallel()
	for name, design := range map[string]string{
		"a line":           `<p class="state">%s</p>`,
		"a link":           `<p class="state"><a href="/tickets">%s</a></p>`,
		"one of two lines": `<p class="state">%s</p><p class="state">Doors open at eight</p>`,
		"under a heading":  `<div class="state"><h2>Concert</h2><p>%s</p></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			w := newWorkspace(t, s.URL+"/concert #page: .state")
			for _, state := range []string{"Sold out", "On sale", "Sold out", "On sale"} {
				s.page("/concert", fmt.Sprintf(design, state))
				holds(t, w.ok("--force"), state)
				holds(t, w.ok("--force"), "(no new items)")
			}
		})
	}
}

func TestASessionInTheLinksOfAPageMakesNothingNew(t *testing.T) {
	t.Parallel()
	for _, session := range []string{";jsessionid=%032X", "?visit=%032x"} {
		s := newSite(t)
		w := newWorkspace(t, s.URL+"/news #page")
		visit := func(number int, titles ...string) string {
			var page strings.Builder
			for _, title := range titles {
				address := "/news/" + title + fmt.Sprintf(session, number)
				fmt.Fprintf(&page, `<li><h3><a href=%q>Notice about the %s</a></h3>`, address, title)
			}
			s.page("/news", "<ul>"+page.String())
			return w.ok("--force")
		}
		known := []string{"pier", "ferry", "quay", "tides"}
		lacks(t, visit(1, known...), "jsessionid")
		holds(t, visit(2, known...), "(no new items)")
		printed := visit(3, append([]string{"lighthouse"}, known...)...)
		same(t, headings(printed), []string{"Notice about the lighthouse"})
	}
}

func TestAddSaysThatAPageAdvertisesAFeed(t *testing.T) {
	t.Parallel()
	s, w := newSite(t), newWorkspace(t)
	list := index(cardDesign, headlines("Report", 4, day)...)
	advert := `<link rel="alternate" type="application/rss+xml" href="/feed.xml">`
	holds(t, w.ok("add", "--page", s.page("/news", advert+list)), "advertises a feed", "add "+s.URL+"/feed.xml\n")
	lacks(t, w.ok("add", "--page", s.page("/plain", list)), "advertises")
}

func TestAPageThatFreshRSSScrapedIsFollowedAsOne(t *testing.T) {
	t.Parallel()
	s, w := newSite(t), newWorkspace(t)
	posts := append(headlines("Report", 3, 5*day), today("The pier reopens"))
	w.write("export.opml", `<opml xmlns:frss="https://freshrss.org/opml"><body><outline text="News" type="HTML+XPath" `+
		`xmlUrl="`+s.page("/news", index(cardDesign, posts...))+`" frss:xPathItem="//article"/></body></opml>`)
	w.ok("import", "export.opml")
	equal(t, w.prints("The pier reopens").stderr, "")
}
