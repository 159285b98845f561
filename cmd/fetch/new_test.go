package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestFirstSightPrintsTheLastDayOnce(t *testing.T) {
	recent := aged("Recent", 2*time.Hour)
	w, _ := oneFeed(t, recent, aged("Old", 3*day))
	output := regexp.MustCompile(`id: [a-z0-9]{8}\n`).ReplaceAllString(w.ok(), "id: ID\n")
	equal(t, output, "## Blog\n\n### Recent\n- "+recent.date.Format(time.DateOnly)+
		" — https://blog.example/recent\n- id: ID\n\n> About Recent.\n")
	equal(t, w.ok(), "(no new items)\n")
}

func TestFirstSightCanBeLonger(t *testing.T) {
	w, _ := oneFeed(t, aged("Recent", time.Hour), aged("Old", 3*day), aged("Older", 9*day))
	same(t, headings(w.ok("--first-sight", "1w")), []string{"Old", "Recent"})
}

func TestFirstSightCountsFromTheFirstTry(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusBadGateway, "")
	w.exits(1)
	w.backdate("first_tried", 5*day)
	s.publish("/feed", aged("During the outage", 4*day), aged("Before", 7*day))
	w.prints("During the outage")
}

// backdate moves a time in state.json, as if the runs so far had been that long ago.
func (w *workspace) backdate(field string, age time.Duration) {
	w.Helper()
	before := w.read(stateFile("state.json"))
	holds(w, before, field)
	w.write(stateFile("state.json"), regexp.MustCompile(`"`+field+`":"[^"]*"`).ReplaceAllString(before,
		fmt.Sprintf(`"%s":%q`, field, started.Add(-age).Format(time.RFC3339))))
}

func TestWhatIsNew(t *testing.T) {
	t.Parallel()
	edited := func(posts []post, edit func(int, *post)) []post {
		posts = append([]post{}, posts...)
		for i := range posts {
			edit(i, &posts[i])
		}
		return posts
	}
	byPosition := func(i int, p *post) { p.guid = fmt.Sprint(i) }
	alert := func(guid, text string) post {
		return post{guid: guid, title: "Alert", link: "https://blog.example/status", text: text, date: started.Truncate(day)}
	}
	three := series("Post", 3, nil)
	oneGUID := series("Post", 11, func(_ int, p *post) { p.guid = "same" })
	oneLink := series("Post", 4, func(_ int, p *post) { p.link = "https://blog.example/" })
	noGUID := series("Post", 4, func(_ int, p *post) { p.guid = "" })
	onlyTitles := series("Post", 4, func(_ int, p *post) { p.guid, p.link, p.date = "", "https://blog.example/", started })
	onlyText := series("Post", 4, func(_ int, p *post) { p.guid, p.link, p.title, p.date = "", "", "Alert", started })
	for name, test := range map[string]struct {
		before, after []post
		want          []string
	}{
		"a post dated three days ago": {three, append([]post{aged("Late", 3*day)}, three...), []string{"Late"}},
		"a post dated last year":      {three, append([]post{aged("Late", 400*day)}, three...), []string{"Late"}},
		"after a post dated next year": {[]post{aged("Future", -400*day)},
			[]post{aged("Future", -400*day), fresh("Now")}, []string{"Now"}},
		"every guid changes":             {three, edited(three, func(_ int, p *post) { p.guid += "-v2" }), nil},
		"items share one guid":           {oneGUID[:10], oneGUID[1:], []string{"Post 10"}},
		"one guid is reused":             {oneGUID[:1], oneGUID[1:2], []string{"Post 1"}},
		"items share one link":           {oneLink[:3], oneLink[1:], []string{"Post 3"}},
		"no guid":                        {noGUID[:3], noGUID[1:], []string{"Post 3"}},
		"no guid, and the title edited":  {noGUID, edited(noGUID, func(_ int, p *post) { p.title += "!" }), nil},
		"no guid, and one link":          {onlyTitles[:3], onlyTitles[1:], []string{"Post 3"}},
		"no guid, no link and one title": {onlyText[:3], onlyText[1:], []string{"Alert"}},
		"the title and date are edited": {three, edited(three, func(_ int, p *post) {
			p.title += "!"
			p.date = started
		}), nil},
		"the link gains tracking": {three, edited(three, func(_ int, p *post) {
			p.link = strings.Replace(p.link, "https", "http", 1) + "?utm_source=x"
		}), nil},
		"the link moves": {three, edited(three, func(_ int, p *post) { p.link += "/moved" }), nil},
		"a new title gives a new link": {three, edited(three, func(_ int, p *post) {
			p.link += "-2"
			p.title += " again"
		}), nil},
		"an item is listed twice": {three, append(three[:3:3], fresh("Twice"), fresh("Twice")), []string{"Twice"}},
		"every build renews guids and dates": {three, edited(three, func(_ int, p *post) {
			p.guid += "-v2"
			p.date = started
		}), nil},
		"the site moves": {three, edited(three, func(_ int, p *post) {
			p.guid += "-v2"
			p.link += "?sid=2"
		}), nil},
		"a guid is reused among others": {three, []post{three[1], {guid: three[0].guid, title: "Other",
			link: "https://blog.example/other", text: three[0].text, date: started}}, []string{"Other"}},
		"a link is reused among others": {noGUID,
			[]post{noGUID[1], {title: "Other", link: noGUID[0].link, text: "Other", date: started}}, []string{"Other"}},
		"undated, and guid and text change": {edited(three, func(_ int, p *post) {
			p.date = time.Time{}
		}), edited(three, func(_ int, p *post) {
			p.guid += "-v2"
			p.text = "2 comments"
			p.date = time.Time{}
		}), nil},
		"guids are positions": {edited(three, byPosition),
			edited([]post{fresh("Top"), three[0], three[1]}, byPosition), []string{"Top"}},
		"another alert on the same day": {[]post{alert("1", "db down")}, []post{alert("2", "api down")},
			[]string{"Alert"}},
		"one guid, and the same day": {[]post{alert("1", "db down")}, []post{{guid: "1", title: "Other",
			link: "https://blog.example/2", date: started.Truncate(day)}}, []string{"Other"}},
		"a fixed link to the latest release": {[]post{{title: "v1", link: "https://blog.example/latest", text: "1",
			date: three[0].date}},
			[]post{{title: "v2", link: "https://blog.example/latest", text: "2", date: started}}, []string{"v2"}},
		"two listings with a view counter": {[]post{alert("1", "1 view")},
			[]post{alert("1", "2 views"), alert("1", "3 views")}, nil},
		"the feed is empty and then full": {nil, []post{aged("Late", 3*day)}, []string{"Late"}},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := oneFeed(t, test.before...)
			sameSet(t, headings(w.ok()), titlesOf(test.before...))
			s.publish("/feed", test.after...)
			w.prints(test.want...)
			s.publish("/feed")
			w.prints()
			s.publish("/feed", test.after...)
			w.prints()
		})
	}
}

func TestUndatedBacklogIsCountedAndNeverRepeats(t *testing.T) {
	posts := series("Post", 250, func(_ int, p *post) { p.date = time.Time{} })
	w, s := oneFeed(t, posts...)
	output := w.prints("Post 2", "Post 1", "Post 0").stdout
	holds(t, output, "- (no date) — ", "247 older items", "fetch.sh --since all --feed ")
	s.publish("/feed", append(posts, post{title: "Another", guid: "another"})...)
	lacks(t, w.prints("Another").stdout, "247")
	equal(t, len(w.fetch("--since", "all").Items), 251)
}

func TestAnEmptyFirstReplyDoesNotUseUpFirstSight(t *testing.T) {
	w, s := oneFeed(t)
	w.prints()
	s.publish("/feed", series("Post", 250, func(_ int, p *post) { p.date = time.Time{} })...)
	holds(t, w.prints("Post 2", "Post 1", "Post 0").stdout, "247 older items")
}

func TestAFeedThatIsAlwaysCutOffStillGetsPastFirstSight(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusOK, strings.TrimSuffix(rss(fresh("First")), "</rss>\n"))
	w.prints("First")
	s.reply("/feed", http.StatusOK, strings.TrimSuffix(rss(aged("Late", 3*day), fresh("First")), "</rss>\n"))
	w.prints("Late")
}

func TestAPythonCursorInTheFutureLosesNothing(t *testing.T) {
	w, s := oneFeed(t, aged("Future", -400*day), aged("Unread", 3*day), aged("Read", 5*day), aged("Backlog", 9*day))
	w.write(stateFile("state.json"),
		fmt.Sprintf(`{%q: {"last_published": %q, "seen_guids": ["guid-future", "guid-read"]}}`, s.URL+"/feed",
			started.Add(400*day).Format(time.RFC3339)))
	w.prints("Unread")
}

func TestIdentityIsScopedToTheFeed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	one, two := fresh("One"), fresh("Two")
	one.guid, two.guid = "1", "1"
	newWorkspace(t, s.publish("/a", one), s.publish("/b", two)).prints("One", "Two")
}

func TestAnErrorPageBetweenGoodPollsChangesNothing(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	for _, body := range []string{"<html><body><h1>Oops</h1></body></html>", `{"error":"rate limited"}`, ""} {
		s.reply("/feed", http.StatusOK, body, "ETag", `"bad"`)
		holds(t, w.exits(1).stderr, "warning: Blog: not a feed")
	}
	s.publish("/feed", fresh("Second"), fresh("First"))
	w.prints("Second")
}

func TestAFeedThatOutlivesTheRetentionRepeatsNothing(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	w.backdate("changed", 400*day)
	w.ageDatabase(9000 * day)
	w.prints()
	equal(t, w.archiveText(), "")
	s.publish("/feed", fresh("Second"), fresh("First"))
	w.prints("Second")
}

func TestQueuedItemsOutliveTheRetention(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.ok("--keep")
	w.ageDatabase(9000 * day)
	w.ok("--keep")
	holds(t, w.prints("First").stdout, "About First.")
}

func TestAFloodOfHistoryIsOneLine(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	history := series("Old", 500, func(i int, p *post) { p.date = started.AddDate(-1, 0, -i) })
	s.publish("/feed", append(history, fresh("First"), fresh("Second"))...)
	output := w.prints("Second").stdout
	holds(t, output, "500 older items of Blog")
	s.publish("/feed", fresh("Second"))
	_, command, _ := strings.Cut(output, "To read: fetch.sh ")
	all, _ := w.pages(24000, strings.Fields(command)...)
	equal(t, len(headings(all)), 502)
	equal(t, w.ok(), "(no new items)\n")
}

func TestThePythonSkillsStateIsTakenOver(t *testing.T) {
	undated, listedByLink := post{guid: "undated", title: "Undated"}, aged("By link", 4*day)
	listedByLink.guid = ""
	w, s := oneFeed(t, aged("Unread", 3*day), aged("Same second", 4*day), listedByLink, aged("Read", 4*day),
		aged("Backlog", 9*day),
		undated, post{guid: "undated-2", title: "Undated and unread"}, post{guid: "id-1", title: "Resolved"})
	old := fmt.Sprintf(`{%q: {"last_published": %q, "seen_guids": ["guid-read", "undated", %q, %q]}, `+
		`"https://other.example/feed": {"last_published": null, "seen_guids": []}}`,
		s.URL+"/feed", started.Add(-4*day).Format("2006-01-02T15:04:05+00:00"), listedByLink.link, s.URL+"/id-1")
	w.write(stateFile("state.json"), old)
	w.ok("--since", "7d")
	equal(t, w.read(stateFile("state.json")), old)
	w.prints("Same second", "Unread", "Undated and unread")
	w.prints()
	holds(t, w.read(stateFile("state.json")), `"version":2`, "other.example")
}
