package story

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

type sample struct {
	feed, title, lead string
	hour              int
}

func groupSamples(fresh int, samples ...sample) []Cluster {
	var texts []tfidf.Text
	var reports []Report
	for _, s := range samples {
		texts = append(texts, tfidf.Text{Title: s.title, Lead: s.lead, Outlet: tfidf.Outlet{Feed: s.feed}})
		reports = append(reports, Report{Time: time.Unix(int64(s.hour)*3600, 0)})
	}
	return Group(tfidf.New(texts), reports, fresh)
}

func memberLists(stories []Cluster) string {
	var lists []string
	for _, s := range stories {
		lists = append(lists, fmt.Sprint(slices.Sorted(slices.Values(s.Members))))
	}
	return strings.Join(lists, " ")
}

var (
	ferryA = sample{"a", "Ferry runs aground off Skye", "All 140 passengers were taken off the ferry by lifeboat.", 0}
	ferryB = sample{"b", "Lifeboats rescue passengers from grounded Skye ferry", "The ferry ran aground in fog.", 2}
	ferryC = sample{"c", "Skye ferry passengers safe after rescue", "A lifeboat brought 140 people ashore.", 3}
	budget = sample{"b", "Council agrees its budget", "Libraries stay open, and ferry fares rise.", 1}
)

func (s sample) from(feed string, hour int) sample {
	s.feed = feed
	s.hour = hour
	return s
}

func TestReportsOfOneEventFormAStory(t *testing.T) {
	const footer = "This post first appeared in our newsletter; subscribe to support local journalism."
	for name, c := range map[string]struct {
		samples []sample
		want    string
	}{
		"three outlets": {[]sample{ferryA, budget, ferryB, ferryC}, "[0 2 3] [1]"},
		"one outlet":    {[]sample{ferryA, ferryB.from("a", 2)}, "[0] [1]"},
		"a week apart":  {[]sample{ferryA, ferryB.from("b", 7*24)}, "[0] [1]"},
		"one outlet twice, beside others": {
			[]sample{ferryA, ferryB, ferryC, ferryC.from("a", 4)}, "[0 1 2 3]",
		},
		"only boilerplate in common": {
			[]sample{{"a", "Otters return", footer, 0}, {"b", "Library reopens", footer, 0}}, "[0] [1]",
		},
		"only the small words of another language in common": {
			[]sample{
				{"a", "Il conto di una cena e la coda al museo", "La coda e il conto di un turista.", 0},
				{"b", "Il gol di un difensore e la festa al porto", "La festa e il gol di una squadra.", 0},
			}, "[0] [1]",
		},
		"Chinese": {
			[]sample{{"a", "渡轮在舟山搁浅，乘客全部获救", "", 0}, {"b", "舟山一渡轮搁浅 140名乘客获救", "", 0}, {"c", "图书馆重新开放", "", 0}},
			"[0 1] [2]",
		},
	} {
		got := memberLists(groupSamples(len(c.samples), c.samples...))
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnAggregatorsSitesAreOutlets(t *testing.T) {
	var texts []tfidf.Text
	for _, s := range []sample{ferryA, budget, ferryB, ferryC} {
		outlet := tfidf.Outlet{Feed: "planet", Site: s.feed}
		texts = append(texts, tfidf.Text{Title: s.title, Lead: s.lead, Outlet: outlet})
	}
	got := memberLists(Group(tfidf.New(texts), make([]Report, len(texts)), len(texts)))
	if got != "[0 2 3] [1]" {
		t.Errorf("got %s", got)
	}
}

func TestEditionsNeverFold(t *testing.T) {
	const lead = "The maintainers urge everybody to upgrade the database server, which mends a flaw in replication."
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Tarn 3.5.0 released", "Tarn 3.4.7 released", false},
		{"tarn 3.5 released", "tarn 3.4 released", false},
		{"Released: tarn v3.5", "Released: tarn v3.4", false},
		{"Tarn 18 is out", "Tarn 18.1 is out", false},
		{"Tarn 120 Is Out", "Tarn 121 Is Out", false},
		{"Tarn 3.5 RC1 released", "Tarn 3.5 RC2 released", false},
		{"Tarn 3.5 beta released", "Tarn 3.5 released", false},
		{"CVE-2026-1234: flaw in Tarn", "CVE-2026-1235: flaw in Tarn", false},
		{"DSA-5801-1 tarn security update", "DSA-5802-1 tarn security update", false},
		{"GHSA-abcd-efgh-ijkl in Tarn", "GHSA-abcd-efgh-mnop in Tarn", false},
		{"Tarn talk, episode 12", "Tarn talk #13", false},
		{"Tarn talk S01E02", "Tarn talk S01E03", false},
		{"Inside Tarn, part 1", "Inside Tarn, part 2", false},
		{"Inside Tarn, Part II", "Inside Tarn, part three", false},
		{"数据库周刊第12期", "数据库周刊第13期", false},
		{"数据库周刊第十二期", "数据库周刊第十三期", false},
		{"Tarn 1.1.1k released", "Tarn releases 1.1.1m", false},
		{"Tarn 3.13.0a1 released", "Tarn 3.13.0a2 is released", false},
		{"Tarn.js 22 released", "Tarn.js 23 is released", false},
		{"Tarn ３.５ released", "Tarn 3.6 is released", false},
		{"cve-2026-1234 in Tarn", "Tarn has CVE\u20112026\u20111235", false},
		{"tarn 8 released", "tarn 9 released", false},
		{"412: Inside Tarn", "413: Inside Tarn", false},
		{"Inside Tarn (1/3)", "Inside Tarn (2/3)", false},
		{"Подкаст Tarn, выпуск 12", "Подкаст Tarn, выпуск 13", false},
		{"Tarn 17.2 and 16.6 released", "Tarn 17.2 and 16.7 released", false},
		{"Tarn 3.5.0 released", "Tarn 3.5 released", true},
		{"Tarn 3.5.0 released", "Tarn v3.5 is released", true},
		{"Tarn 3.5.1 and 3.4.7 released", "Tarn 3.5.1 released", true},
		{"Tarn raises $2.5 million", "Tarn raises $2.4 million", true},
		{"Tarn flaw hits 25 firms", "Tarn flaw hits 33 firms", true},
	} {
		stories := groupSamples(2, sample{"a", c.a, lead, 0}, sample{"b", c.b, lead, 0})
		if (len(stories) == 1) != c.same {
			t.Errorf("%q and %q gave %s", c.a, c.b, memberLists(stories))
		}
	}
}

func TestAReportWithNoVersionDoesNotBridgeTwo(t *testing.T) {
	const title = "Security update for the Tarn database server"
	stories := groupSamples(3, sample{"a", title, "It mends CVE-2026-1234.", 0}, sample{"b", title, "", 0},
		sample{"c", title, "It mends CVE-2026-9876.", 0})
	got := memberLists(stories)
	if got != "[0 1] [2]" && got != "[0] [1 2]" {
		t.Errorf("got %s", got)
	}
}

func TestAStoryContinuesEarlierReports(t *testing.T) {
	stories := groupSamples(2, ferryC.from("c", 48), budget.from("d", 48), ferryA, ferryB.from("b", -400))
	if !slices.Equal(stories[0].Earlier, []int{2}) || len(stories[1].Earlier) > 0 {
		t.Errorf("got %+v", stories)
	}
}

func TestASharedNameIsNoContinuation(t *testing.T) {
	trial := sample{"a", "Hong Kong publisher goes on trial", "A Hong Kong court heard the sedition case.", 0}
	for later, continues := range map[sample]bool{
		{"b", "A Hong Kong hotel with a view", "The best breakfast in Hong Kong.", 30}:          false,
		{"b", "Hong Kong publisher convicted", "The court ended the sedition trial today.", 30}: true,
	} {
		if got := groupSamples(1, later, trial, ferryA, budget)[0].Earlier; (len(got) > 0) != continues {
			t.Errorf("%q continues %v", later.title, got)
		}
	}
}

func TestKnownCopiesShareAStory(t *testing.T) {
	texts := []tfidf.Text{{Title: "Otters"}, {Title: "A surprise"}, {Title: "Back again"}}
	texts[0].Feed = "a"
	corpus := tfidf.New(texts)
	stories := Group(corpus, []Report{{Original: "x"}, {Original: "x"}, {Original: "x"}}, 2)
	if len(stories) != 1 || len(stories[0].Members) != 2 || !slices.Equal(stories[0].Earlier, []int{2}) {
		t.Errorf("got %+v", stories)
	}
}
