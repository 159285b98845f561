package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Two designs of one site's index. Each is given a post's address, its title and its date, if it has one.
const (
	cardDesign = `<article><h2><a href="/posts/%s">%s</a></h2>%s
		<p>What this post is about, in a sentence.</p></article>`
	listDesign = `<li><a href="/blog/%s.html">%s</a> %s</li>`
)

// index returns a page that lists posts, the first on top.
func index(design string, posts ...post) string {
	var list strings.Builder
	for _, p := range posts {
		date := ""
		if !p.date.IsZero() {
			date = "<time>" + p.date.Format("January 2, 2006") + "</time>"
		}
		fmt.Fprintf(&list, design, p.guid, p.title, date)
	}
	return `<!doctype html><title>Harbour news</title><nav><a href="/">Home</a> <a href="/about">About</a></nav>
		<main>` +
		list.String() + `</main><footer><a href="/privacy">Privacy policy</a></footer>`
}

// headlines returns posts with distinct titles, the newest first. With an age of 0 they have no dates.
func headlines(subject string, count int, age time.Duration) []post {
	posts := make([]post, count)
	for i := range posts {
		posts[i] = aged(fmt.Sprintf("%s number %d of the harbour", subject, i), age+time.Duration(i)*day)
		if age == 0 {
			posts[i].date = time.Time{}
		}
	}
	return posts
}

func today(title string) post { return aged(title, 0) }

// onePage starts a parallel test with a workspace that follows a site's /news, and has polled it once.
func onePage(t *testing.T, posts ...post) (*workspace, *site) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, "News|"+s.page("/news", index(cardDesign, posts...))+" #page")
	w.ok()
	return w, s
}

var askedTime = regexp.MustCompile(`"asked": ?"[^"]+"`)

// anHourLater makes it an hour since each page was asked for.
func (w *workspace) anHourLater() *workspace {
	earlier := `"asked": "` + time.Now().Add(-time.Hour).Format(time.RFC3339) + `"`
	w.write(stateFile("state.json"), askedTime.ReplaceAllString(w.read(stateFile("state.json")), earlier))
	return w
}

func TestAddOffersToFollowAPageAndThenDoes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	old := headlines("Report", 7, 5*day)
	address := s.page("/news", index(cardDesign, append([]post{today("The pier reopens")}, old...)...))

	refusal := w.exits(1, "add", address).stderr
	holds(t, refusal, "no feed found", "lists 8 items", "run: fetch.sh add --page "+address+"\n")
	added := w.ok(nextArgs(refusal)...)
	holds(t, added, "added: Harbour news — "+address, "Found 8 items:\n", "… and 3 more\n",
		"- The pier reopens — "+started.Format(time.DateOnly)+" — "+s.URL+"/posts/guid-the-pier-reopens\n")
	equal(t, w.read(stateFile("feeds.txt")), "Harbour news|"+address+" #page\n")
	holds(t, w.ok("list"), address+" (page)\n")
	holds(t, w.ok("add", "--page", address), "already subscribed", "Found 8 items")

	holds(t, w.prints("The pier reopens").stdout, "> What this post is about, in a sentence.")
	w.anHourLater().prints()
	s.page("/news", index(cardDesign, today("A new ferry"), today("The pier reopens"), old[0]))
	w.anHourLater().prints("A new ferry")
	w.anHourLater().prints()
	holds(t, w.ok("search", "report"), old[6].title)
}

func TestAddRefusesWhatCannotBeFollowed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	app := s.page("/app", `<html><div id="root"></div><script src="/app.js"></script></html>`)
	news := s.page("/news", index(cardDesign, headlines("Report", 3, day)...))
	holds(t, w.exits(1, "add", "--page", app).stderr, "needs JavaScript")
	holds(t, w.exits(1, "add", app).stderr, "no feed found", "needs JavaScript")
	holds(t, w.exits(1, "add", "--page", s.page("/about", "<p>Hello.")).stderr, "no list of items", "--selector")
	holds(t, w.exits(1, "add", news, "--selector", ".gone").stderr, `".gone" matches no text`)
	holds(t, w.exits(2, "add", news, "--selector", "main >").stderr, "not a CSS selector")
	holds(t, w.exits(1, "add", "--page", s.page("/huge", strings.Repeat("<br>", 300_000))).stderr, "limit")
	holds(t, w.exits(1, "add", "--page", s.URL+"/missing").stderr, "HTTP 404", "nothing was added")
	holds(t, w.ok("list"), "(no feeds)")

	holds(t, w.exits(0, "add", "--page", s.publish("/feed", fresh("First"))).stderr, "is a feed")
	lacks(t, w.read(stateFile("feeds.txt")), "#page")
}

func TestASelectorOverridesTheGuessAndCanBeChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	notices := `<div id="notices"><a href="/n/1">Dredging</a> <a href="/n/2">Fog</a></div>`
	address := s.handle("/news", withETag(index(cardDesign, today("One post"), today("Another post"))+notices, "same"))
	w := newWorkspace(t, "Mine | "+address+" # from Ada")

	holds(t, w.ok("add", address, "--selector", "#notices > a"), "changed: Mine", "- Dredging", "- Fog")
	equal(t, w.read(stateFile("feeds.txt")), "Mine | "+address+" #page: #notices > a # from Ada\n")
	w.prints("Fog", "Dredging")
	w.write(stateFile("feeds.txt"), "Mine|"+address+"\t#Page  article\r\n")
	equal(t, w.prints("Another post", "One post").stderr, "")
}

func TestEachHeadingOfAChangelogIsAnItem(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	release := func(version string, age time.Duration, change string) string {
		return fmt.Sprintf(`<h2>%s (%s)</h2><h3>Fixed</h3><ul><li>%s</li></ul>`, version,
			started.Add(-age).Format(time.DateOnly), change)
	}
	earlier := release("1.1.0", 30*day, "A leak.") + release("1.0.0", 90*day, "A crash.")
	w := newWorkspace(t, s.page("/changes", "<h2>Unreleased</h2><p>Plans.</p>"+earlier)+" #page")
	w.prints()

	s.page("/changes", release("1.2.1", 0, "A typo.")+release("1.2.0", 0, "The <b>export</b> command.")+earlier)
	items := w.anHourLater().fetch().Items
	same(t, []string{items[0].Title[:5], items[1].Title[:5]}, []string{"1.2.0", "1.2.1"})
	shown := w.exits(0, "show", "--full", items[0].ID)
	holds(t, shown.stdout, "The **export** command.")
	lacks(t, shown.stdout+shown.stderr, "A typo", "warning")
	equal(t, len(s.requestsFor("/changes")), 2)
}

func TestAPageIsPolledAtMostHourlyAndConditionally(t *testing.T) {
	w, s := onePage(t, headlines("Report", 3, 5*day)...)
	posts := append([]post{today("Fresh")}, headlines("Report", 3, 5*day)...)
	s.handle("/news", withETag(index(cardDesign, posts...), "v2"))
	equal(t, w.prints().stderr, "")
	w.ok("--since", "1d")
	w.ok("digest")
	equal(t, len(s.requestsFor("/news")), 1)
	equal(t, len(s.requestsFor("/robots.txt")), 1)

	w.anHourLater().prints("Fresh")
	w.anHourLater().prints()
	equal(t, s.lastRequest("/news").Header.Get("If-None-Match"), `"v2"`)
	w.ok("--force")
	equal(t, len(s.requestsFor("/news")), 4)
}

func TestRobotsTxtIsHonoured(t *testing.T) {
	w, s := onePage(t, headlines("Report", 3, 5*day)...)
	robots := func(status int, rules string) { s.reply("/robots.txt", status, rules, "Content-Type", "text/plain") }
	w.write(stateFile("feeds.txt"), w.read(stateFile("feeds.txt"))+s.publish("/feed", fresh("From the feed")))

	robots(http.StatusOK, "User-agent: *\nDisallow: /\nAllow: /moved\n")
	holds(t, w.anHourLater().prints("From the feed").stderr, "News: the site's robots.txt does not allow")
	holds(t, w.exits(0, "--force").stderr, "robots.txt")
	holds(t, w.ok("status"), "News: failing", "robots.txt")
	holds(t, w.exits(1, "add", "--page", s.URL+"/other").stderr, "robots.txt", "nothing was added")
	robots(http.StatusServiceUnavailable, "")
	holds(t, w.anHourLater().prints().stderr, "robots.txt could not be read: HTTP 503")
	equal(t, len(s.requestsFor("/news"))+len(s.requestsFor("/other")), 1)

	robots(http.StatusOK, "User-agent: rss-ingest\nDisallow: /news\n")
	holds(t, w.exits(1, "add", "--page", s.reply("/moved", http.StatusFound, "", "Location", "/news")).stderr,
		"robots.txt")
	robots(http.StatusOK, "User-agent: *\nDisallow: /private\n")
	equal(t, w.anHourLater().prints().stderr, "")
}

func TestAPageThatStopsYieldingIsNeverSilent(t *testing.T) {
	posts := headlines("Report", 3, 5*day)
	w, s := onePage(t, posts...)
	w.write(stateFile("feeds.txt"), w.read(stateFile("feeds.txt"))+s.publish("/feed"))
	s.page("/news", index(cardDesign))
	holds(t, w.anHourLater().prints().stderr, "News: no list of items was found")
	holds(t, w.prints().stderr, "News: no list of items was found")
	equal(t, len(s.requestsFor("/news")), 2)
	s.page("/news", `<div id="app"></div><script src="/app.js"></script>`)
	holds(t, w.anHourLater().prints().stderr, "needs JavaScript")
	holds(t, w.ok("status"), "News: failing", "needs JavaScript")

	s.page("/news", index(cardDesign, append([]post{today("Back again")}, posts...)...))
	equal(t, w.anHourLater().prints("Back again").stderr, "")
	holds(t, w.ok("status"), "No feed needs attention")
}

func TestARedesignDoesNotFloodTheQueue(t *testing.T) {
	retitled := func(posts []post) []post {
		changed := append([]post(nil), posts...)
		for i := range changed {
			changed[i].title = fmt.Sprintf("Nachricht %c aus dem Hafen", 'A'+i)
		}
		return changed
	}
	dated := headlines("Report", 25, 5*day)
	undated := headlines("Report", 25, 0)
	news := today("We have a new look")
	undatedNews := post{guid: "look", title: news.title}
	for name, test := range map[string]struct {
		before  []post
		design  string
		after   []post
		printed int
	}{
		"new addresses":                    {dated[:10], listDesign, append([]post{news}, dated[:10]...), 1},
		"new addresses and a longer list":  {dated[:10], listDesign, append([]post{news}, dated...), 1},
		"the same without dates":           {undated[:10], listDesign, append([]post{undatedNews}, undated...), 1},
		"dates that were not shown before": {undated[:10], listDesign, append([]post{news}, dated[:10]...), 1},
		"only a longer list":               {undated[:10], cardDesign, append([]post{undatedNews}, undated...), 1},
		"only new addresses": {
			undated[:10], strings.Replace(cardDesign, "/posts/", "/p/", 1),
			append([]post{undatedNews}, undated[:10]...), 1,
		},
		"new titles at the old addresses": {
			undated[:10], strings.Replace(listDesign, "/blog/%s.html", "/posts/%s", 1),
			append([]post{undatedNews}, retitled(undated[:10])...), 1,
		},
		"nothing the same":           {dated[:10], listDesign, append([]post{news}, retitled(dated)...), 1},
		"nothing the same, no dates": {undated[:10], listDesign, append([]post{undatedNews}, retitled(undated)...), 3},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := onePage(t, test.before...)
			s.page("/news", index(test.design, test.after...))
			output := w.anHourLater().ok()
			holds(t, output, "### "+news.title)
			lacks(t, output, "updated")
			equal(t, len(headings(output)), test.printed)
			holds(t, w.ok("--since", "all", "--no-fetch"), test.after[len(test.after)-1].title)

			s.page("/news", index(test.design, append([]post{today("Business as usual")}, test.after...)...))
			equal(t, w.anHourLater().prints("Business as usual").stderr, "")
		})
	}
}

func TestABusyPageLosesNothing(t *testing.T) {
	w, s := onePage(t, headlines("Report", 10, 0)...)
	s.page("/news", index(cardDesign, headlines("Arrival", 30, 0)...))
	equal(t, len(w.anHourLater().fetch().Items), 30)
}

func TestNewPostsMayRepeatOldTitles(t *testing.T) {
	column := func(slug, title string) post { return post{guid: slug, title: title} }
	old := append([]post{column("a1", "Morning report"), column("b1", "Evening report")}, headlines("Notice", 4, 0)...)
	w, s := onePage(t, old...)
	page := index(cardDesign, append([]post{column("a2", "Morning report"), column("b2", "Evening report")}, old...)...)
	s.page("/news", strings.Replace(page, "What this post is about", "Another day's weather", 2))
	w.anHourLater().prints("Evening report", "Morning report")
}

func TestAPageSurvivesExportAndImport(t *testing.T) {
	t.Parallel()
	list := "News|https://a.example/news #page\n" +
		"#disabled Notes|https://b.example/ #page: main a[href^=\"/n\"] > b, #x\n"
	w := newWorkspace(t, strings.TrimSpace(list))
	w.write("feeds.opml", w.ok("export"))
	w.ok("--workspace", "copy", "import", "feeds.opml")
	equal(t, w.read("copy/"+stateFile("feeds.txt")), list)
}

func TestAPageIsUnderTheGuardAndKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	other := newSiteAt(t, "127.0.0.2")
	w := newWorkspace(t)
	page := index(cardDesign, today("One post"), today("Another post"))
	leaving := s.reply("/leaving", http.StatusFound, "", "Location", other.page("/news", page))
	holds(t, w.exits(1, "add", "--page", leaving).stderr, "private address")
	equal(t, len(other.requestsFor("/news"))+len(other.requestsFor("/robots.txt")), 0)

	private := s.page("/members", strings.ReplaceAll(page, `-post"`, `-post?token=s3cr3t99"`)) + "?token=s3cr3t99"
	refusal := w.exits(1, "add", private).stderr
	holds(t, refusal, "add --page URL")
	all := refusal + w.ok("add", "--page", private) + w.prints("Another post", "One post").stdout
	lacks(t, all+w.archiveText()+w.read(stateFile("state.json")), "s3cr3t99")
}

func TestAPageCanBeAddedThroughMCP(t *testing.T) {
	t.Parallel()
	address := newSite(t).page("/news", index(cardDesign, today("One post"), today("Another post")))
	client := newWorkspace(t).connect()
	holds(t, client.call("rss_add", `{"url":"`+address+`"}`, true), `rss_add {"url":"`+address+`","page":true}`)
	holds(t, client.use("rss_add", `{"url":"`+address+`","page":true}`), "Found 2 items")
	holds(t, client.use("rss_add", `{"url":"`+address+`","selector":"article:first-child"}`), "changed: ",
		"Found 1 item:")
	same(t, headings(client.use("rss_fetch", `{}`)), []string{"One post"})
}
