package dedupe

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	headline = "Harbour council approves ferry terminal after lengthy public inquiry into costs"
	report   = "Councillors voted late in the session to fund a terminal on the eastern quay, ending a dispute " +
		"between fishing crews, shopkeepers and the operator over berths, parking and who pays for dredging."
	day     = 24
	undated = -1
)

func item(feed, title, link, body string, hour int) Post {
	it := Post{Feed: feed, Title: title, Link: link, Text: func() string { return body }}
	if link != "" && !strings.Contains(link, "://") {
		it.Link = "https://" + link
	}
	if body != "" {
		it.TextSum = xxhash.Sum64String(body)
	}
	if hour != undated {
		it.Published = time.Date(2026, 3, 2, hour, 0, 0, 0, time.UTC)
	}
	return it
}

func inTwoFeeds(a, b string) []Post {
	return []Post{item("a", a, "a.test/1", "ours", 0), item("b", b, "b.test/1", "theirs", 1)}
}

func expect(t *testing.T, name string, items []Post, o Options, want ...int) {
	t.Helper()
	if got := Group(items, o); !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestCopiesMerge(t *testing.T) {
	for name, items := range map[string][]Post{
		"link spelled two ways": {
			item("a", "Ferry", "http://www.a.test/1/?utm_source=x", "", 0),
			item("b", headline, "a.test/1", "x", 90*day),
		},
		"untitled, one link": {
			item("a", "", "a.test/1", "hi", 0),
			item("b", "", "a.test/1", "hi", 0),
		},
		"short title and body": {
			item("a", "Ferry", "a.test/1", report, 0),
			item("b", "Ferry", "b.test/1", report, 3),
		},
		"reprinted weeks later": {
			item("a", headline, "a.test/1", report, 0),
			item("b", headline, "b.test/1", report, 20*day),
		},
		"undated": {
			item("a", headline, "a.test/1", "", undated),
			item("b", headline, "", "", undated),
		},
		"posted twice": {
			item("a", "Ferry", "a.test/1", report, 0),
			item("a", "Ferry", "a.test/2", report, 2),
		},
		"posted twice, no body": {
			item("a", headline, "a.test/1", "", 0),
			item("a", headline, "a.test/2", "", 2),
		},
		"posted twice, edited": {
			item("a", headline, "a.test/1", "draft", 0),
			item("a", headline, "a.test/1", report, 2),
		},
		"posted twice, retitled": {
			item("a", headline, "a.test/1", report, 0),
			item("a", "Breaking: "+headline, "a.test/2", report, 2),
		},
		"case and punctuation": inTwoFeeds(headline, "“"+strings.ToUpper(headline)+"!”"),
		"source appended":      inTwoFeeds(headline, headline+" - Gazette"),
		"source moved":         inTwoFeeds("Gazette: "+headline, headline+" | Gazette"),
		"name and version":     inTwoFeeds("Go 1.26 is released today", "Go 1.26 is released today"),
		"five words": inTwoFeeds(
			"Council approves new ferry terminal",
			"Council approves new ferry terminal",
		),
		"home page, one title": {
			item("a", "Ghostty", "ghostty.test/", "ours", 0),
			item("b", "Ghostty", "ghostty.test", "theirs", 9*day),
		},
		"Chinese": inTwoFeeds("港口委员会批准建设新的渡轮码头项目", "港口委员会批准建设新的渡轮码头项目（图）"),
	} {
		expect(t, name, items, Options{}, 0, 0)
	}
}

func TestLookalikesStayApart(t *testing.T) {
	const bump = "Bump parser library from 3.1 to 3.2"
	for name, items := range map[string][]Post{
		"weekly links": {
			item("a", "Weekly links", "a.test/1", "Enjoy.", 0),
			item("a", "Weekly links", "a.test/2", "Enjoy.", 7*day),
		},
		"weekly links, mirrored": {
			item("a", "Weekly links", "a.test/1", "Enjoy.", 0),
			item("b", "Weekly links", "b.test/2", "Enjoy.", 7*day),
		},
		"daily page": {
			item("a", headline, "a.test/now", report, 0),
			item("a", headline, "a.test/now", report, day),
		},
		"v2.0, no body": {
			item("a", "v2.0", "a.test/2", "", 0),
			item("b", "v2.0", "b.test/2", "", 0),
		},
		"v2.0, stock body": {
			item("a", "v2.0", "a.test/2", "No content.", 0),
			item("b", "v2.0", "b.test/2", "No content.", 0),
		},
		"untitled": {
			item("a", "", "a.test/1", "Photo", 0),
			item("a", "", "a.test/2", "Photo", 0),
		},
		"called untitled": {
			item("a", "(untitled)", "a.test/1", "Photo", 0),
			item("b", "(untitled)", "b.test/1", "Photo", 0),
		},
		"nothing at all": {
			item("a", "", "", "", undated),
			item("b", "", "", "", undated),
		},
		"anchors": {
			item("a", "Changes", "a.test/log#one", "", 0),
			item("b", "Changes", "a.test/log#two", "", 0),
		},
		"home page": {
			item("a", "Ferry", "a.test/", "", 0),
			item("b", "Bridge", "a.test", "", 0),
		},
		"home page, untitled": {
			item("a", "", "a.test/", "x", 0),
			item("b", "", "a.test", "y", 0),
		},
		"short title, no body": {
			item("a", "Elevated API error rates", "a.test/1", "", 0),
			item("a", "Elevated API error rates", "a.test/2", "", 1),
		},
		"stock release": {
			item("a", "Version 2 is here", "a.test/2", "Fixes.", 0),
			item("b", "Version 2 is here", "b.test/2", "Fixes.", 0),
		},
		"latest release page": {
			item("a", "v1.2.3 released", "a.test/latest", "", 0),
			item("b", "v1.2.4 released", "a.test/latest", "", 0),
		},
		"commits of two repos": {
			item("a", bump, "git.test/a/commit/1", bump, 0),
			item("b", bump, "git.test/b/commit/2", bump, 0),
		},
		"a headline, a year on": {
			item("a", headline, "a.test/1", "", 0),
			item("b", headline, "b.test/1", "", 365*day),
		},
		"two alerts in one feed": {
			item("a", headline, "a.test/1", "north", 0),
			item("a", headline, "a.test/2", "south", 1),
		},
		"template in one feed": {
			item("a", report+" Kent", "a.test/1", "Alert", 0),
			item("a", report+" Essex", "a.test/2", "Alert", 0),
		},
	} {
		expect(t, name, items, Options{CompareBodies: true}, 0, 1)
	}
}

func TestGenericTitlesStayApart(t *testing.T) {
	for _, title := range []string{
		"Hello world", "On gardening", "Version 2.0 is now available", "My 2026 year in review",
		"What I read this week", "Bug fixes and performance improvements", "我的2026年终总结",
		"Elevated API error rates", "Senior Backend Software Engineer", "Senior Full-Stack Engineer - Remote",
		"高级后端软件工程师",
	} {
		expect(t, title, inTwoFeeds(title, title), Options{}, 0, 1)
	}
}

func TestOneFactKeepsTitlesApart(t *testing.T) {
	for _, pair := range [][2]string{
		{"v1.2.3 released", "v1.2.4 released"}, {"v1.2", "v2.1"}, {"v1.1", "v1.1.1"}, {"2.0", "2.0 beta"},
		{"on Monday", "on Tuesday"}, {"in March", "in April"}, {"part II", "part III"}, {"plan B", "plan C"},
		{"is safe", "is not safe"}, {"can sail", "can't sail"}, {"lawful", "unlawful"}, {"two dead", "three dead"},
		{"wins 2-1", "wins 1-2"}, {"Rovers 2-1 Town", "Town 2-1 Rovers"}, {"Rovers beat Town", "Town beat Rovers"},
		{"at -5", "at 5"}, {"$5", "€5"}, {"C++", "C#"}, {"支持", "不支持"}, {"第三期", "第四期"},
		{"raises rates", "cuts rates"}, {"loses", "wins"}, {"guilty", "innocent"}, {"股价大涨", "股价大跌"},
	} {
		expect(t, pair[1], inTwoFeeds(headline+" "+pair[0], headline+" "+pair[1]), Options{Threshold: 0.5}, 0, 1)
	}
}

func TestSharedLinkJoinsNothing(t *testing.T) {
	expect(t, "news page", []Post{
		item("b", "From the harbour", "a.test/news", "", 0),
		item("a", "Ferry", "a.test/news", "", 0),
		item("a", "Bridge", "a.test/news", "", 0),
		item("c", "Bridge", "a.test/news", "", 0),
	}, Options{}, 0, 1, 2, 2)
}

func TestAnotherFeedDoesNotJoinWhatOneFeedTellsApart(t *testing.T) {
	expect(t, "two alerts", []Post{
		item("b", headline, "b.test/1", "", 0),
		item("a", headline, "a.test/1", "north", 0),
		item("a", headline, "a.test/2", "south", 1),
	}, Options{}, 0, 0, 2)
}

func TestEpisodesOfASeriesPairUpByTime(t *testing.T) {
	expect(t, "bulletins", []Post{
		item("a", headline, "a.test/1", "Listen.", 0),
		item("a", headline, "a.test/2", "Listen.", 1),
		item("a", headline, "a.test/3", "Listen.", day),
		item("b", headline, "b.test/2", "Listen.", 1),
	}, Options{}, 0, 1, 2, 1)
}

func TestNearMatchesDoNotChain(t *testing.T) {
	expect(t, "growing title", []Post{
		item("a", headline, "a.test/1", "", 0),
		item("b", headline+" again", "b.test/1", "", 0),
		item("c", headline+" again soon", "c.test/1", "", 0),
		item("d", "Ferry", "b.test/1", "", 0),
	}, Options{}, 0, 0, 2, 0)
}

func TestThreshold(t *testing.T) {
	items := inTwoFeeds(headline, strings.Replace(headline, "approves", "backs", 1))
	expect(t, "default", items, Options{}, 0, 1)
	expect(t, "lowered", items, Options{Threshold: 0.8}, 0, 0)
}

func TestCompareBodies(t *testing.T) {
	items := []Post{
		item("a", headline, "a.test/1", report, 0),
		item("b", "Quay gets its ferry", "b.test/1", report+" (Gazette)", 5),
	}
	expect(t, "off", items, Options{}, 0, 1)
	expect(t, "on", items, Options{CompareBodies: true}, 0, 0)
	items = append(items, item("a", "Bridge closed", "a.test/2", report, 0))
	expect(t, "boilerplate", items, Options{CompareBodies: true}, 0, 1, 2)
}

func TestOneLinkInTwoFeeds(t *testing.T) {
	for want, pairs := range [][][2]string{{
		{"How SQLite stores JSON on disk (2019)", "How SQLite stores JSON on disk"},
		{"10 things to see", "Ten things to see"},
		{"Go 1.26 is out", "Go v1.26.0 (2026)"}, {"Storm injures 3", "Storm injures 5"},
		{"Notes, March 2nd", "Notes 2026-03-02"},
	}, {
		{"Tool v1.2.3 is out", "v1.2.4 released"}, {"Firefox 120", "Firefox 121"}, {"2.0-rc1", "2.0-rc2"},
		{"周刊第3期", "周刊第4期"},
		{"Menu for March 2", "Menu for March 3"}, {"Log 2026-03-02", "Log 2026-03-09"}, {"Monday menu", "Tuesday menu"},
		{"Report 2025", "Report 2026"}, {"3月2日菜单", "3月3日菜单"},
	}} {
		for _, pair := range pairs {
			items := []Post{item("a", pair[0], "a.test/1", "ours", 0), item("b", pair[1], "a.test/1", "theirs", 1)}
			expect(t, pair[0], items, Options{}, 0, want)
		}
	}
}

func TestSameTitleAndBodyInTwoFeeds(t *testing.T) {
	for _, title := range []string{"Ferry", "Elevated API error rates", headline} {
		for _, hour := range []int{undated, day, 2 * day} {
			items := []Post{item("a", title, "a.test/1", report, 0), item("b", title, "b.test/1", report, hour)}
			expect(t, title, items, Options{}, 0, 0)
		}
	}
}

func TestAGenericTitleWithTheSameBodyMergesOnlyOnOneDay(t *testing.T) {
	for hour, want := range map[int]int{undated: 0, 1: 0, day: 1} {
		items := []Post{
			item("a", "Weekly links", "a.test/1", report, 0),
			item("b", "Weekly links", "b.test/1", report, hour),
		}
		expect(t, "generic", items, Options{}, 0, want)
	}
}

func TestOppositeVerdictsStayApart(t *testing.T) {
	items := inTwoFeeds(headline, strings.Replace(headline, "approves", "rejects", 1))
	expect(t, "rejects", items, Options{Threshold: 0.8}, 0, 1)
}

func TestTwoVendorsNoticesStayApart(t *testing.T) {
	for _, title := range []string{
		"Increased error rates and latency for API requests", "Delayed webhook delivery for some customers",
		"Scheduled database maintenance in the Frankfurt region", "Important changes to our subscription plans",
	} {
		expect(t, title, inTwoFeeds(title, title), Options{}, 0, 1)
		mirrored := []Post{item("a", title, "a.test/1", report, 0), item("b", title, "b.test/1", report, 1)}
		expect(t, title+", mirrored", mirrored, Options{}, 0, 0)
	}
	const unusual = "Video calls drop when screen sharing starts"
	expect(t, "status pages", []Post{
		item("a", unusual, "status.a.test/1", "ours", 0), item("b", unusual, "b.test/incidents/1", "theirs", 0),
	}, Options{}, 0, 1)
	for _, news := range []string{
		"Cloudflare outage takes down websites across Europe", "Astronomers find a new black hole in our galaxy",
		"Distant comet is the oldest ever seen in our solar system",
	} {
		expect(t, news, inTwoFeeds(news, news), Options{}, 0, 0)
	}
}

func TestARedirectorsLinkIsItsTarget(t *testing.T) {
	expect(t, "redirector", []Post{
		item("a", "Ferry", "a.test/1", "ours", 0),
		item("b", headline, "google.com/url?url=https://a.test/1", "theirs", 1),
	}, Options{}, 0, 0)
}

func TestOneTitleOverUnrelatedBodiesIsTwoStories(t *testing.T) {
	const title = "Town centre closed after overnight flooding"
	for body, want := range map[string]int{
		"Shopkeepers on the eastern quay blame late dredging, while fishing crews help the operator clear berths.":   0,
		"Heavy rain burst a Victorian sewer under Market Street, and schools will stay shut until engineers finish.": 1,
	} {
		items := []Post{item("a", title, "a.test/1", report, 0), item("b", title, "b.test/1", body, 1)}
		expect(t, body, items, Options{}, 0, want)
	}
}
