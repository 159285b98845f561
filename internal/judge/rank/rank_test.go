package rank

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/story"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

func item(feed, title, lead string) Candidate {
	return Candidate{Text: tfidf.Text{Title: title, Lead: lead, Outlet: tfidf.Outlet{Feed: feed}}}
}

func leads(stories []Placing) []int {
	var order []int
	for _, s := range stories {
		order = append(order, s.Members[0])
	}
	return order
}

func TestWhichItemsHoldAnInterestsWords(t *testing.T) {
	for _, c := range []struct {
		interest StatedInterest
		title    string
		want     bool
	}{
		{StatedInterest{Text: "databases"}, "A database loses rows", true},
		{StatedInterest{Text: "databases", Words: []string{"SQLite"}}, "sqlite 3.50 is out", true},
		{StatedInterest{Text: "storage", Words: []string{"write-ahead log"}}, "How to write a log", false},
		{StatedInterest{Text: "Iran nuclear talks"}, "US and Iran end a second round of talks", true},
		{StatedInterest{Text: "Iran nuclear talks"}, "Korea leaves the nuclear talks", false},
		{StatedInterest{Text: "machine learning"}, "A washing machine", false},
		{StatedInterest{Text: "anything about Mars"}, "A rover stalls on Mars", true},
		{StatedInterest{Text: "Rust and compilers"}, "A small compiler", true},
		{StatedInterest{Text: "PostgreSQL releases and bugs"}, "Bugs in the garden", false},
		{StatedInterest{Text: "PostgreSQL releases and bugs"}, "A bug in PostgreSQL", true},
		{StatedInterest{Text: "sport: tennis, rowing"}, "Tennis ends early", true},
		{StatedInterest{Text: "animation"}, "Animals wake", false},
		{StatedInterest{Text: "batteries"}, "A better battery", true},
		{StatedInterest{Text: "Go"}, "Where to go next", false},
		{StatedInterest{Text: "go"}, "Generics in Go", true},
		{StatedInterest{Text: "LLM"}, "Why LLMs guess", true},
		{StatedInterest{Text: "IT"}, "It is late", false},
		{StatedInterest{Text: "IT"}, "Hospital IT fails", true},
		{StatedInterest{Text: "US"}, "Talks with the U.S. end", true},
		{StatedInterest{Text: "C++"}, "C is enough", false},
		{StatedInterest{Text: "数据库"}, "新的数据库发布", true},
		{StatedInterest{Text: "AI"}, "用AI写代码", true},
		{StatedInterest{Text: "I'm interested in electric cars, and I love cycling."}, "Cycling to work", true},
		{StatedInterest{Text: "I want to keep up with politics, and I care about it a lot"}, "Politics is stuck", true},
		{StatedInterest{Text: "I want to keep up with politics, and I care about it a lot"}, "A lot of care", false},
		{StatedInterest{Text: "AI news"}, "An AI writes a play", true},
		{StatedInterest{Text: "user experience"}, "My experience in Rome", false},
		{StatedInterest{Text: "care homes"}, "Homes for sale", false},
		{StatedInterest{Text: "AI, but not crypto"}, "Crypto falls", false},
		{StatedInterest{Text: "我对人工智能和芯片感兴趣"}, "芯片出口管制", true},
		{StatedInterest{Text: "共和国"}, "国家公园", false},
		{StatedInterest{Text: "東京の天気"}, "東京は晴れ、天気が回復", true},
		{StatedInterest{Text: "猫"}, "小猫走失了", true},
		{StatedInterest{Text: "猫"}, "小狗走失了", false},
		{StatedInterest{Text: "the"}, "The end", false},
	} {
		stories := Stories([]Candidate{item("a", c.title, "")}, Owner{Interests: []StatedInterest{c.interest}})
		if (len(stories[0].Matches) > 0) != c.want {
			t.Errorf("%v in %q is not %v", c.interest, c.title, c.want)
		}
	}
}

func TestInterestsRaiseAndSink(t *testing.T) {
	items := []Candidate{
		item("a", "Sport: a cup final", ""),
		item("a", "Otters return", ""),
		item("a", "A database for sport results", ""),
	}
	stories := Stories(items, Owner{Interests: []StatedInterest{{Text: "sport", Not: true}, {Text: "databases"}}})
	if !slices.Equal(leads(stories), []int{2, 1, 0}) || stories[0].Sunk || !stories[2].Sunk {
		t.Errorf("got %+v", stories)
	}
}

func TestACapitalThatOnlyOpensAnInterestIsNoName(t *testing.T) {
	items := []Candidate{item("a", "Otters return", "The climate suits them."), item("a", "Pollution chokes Delhi", "")}
	stories := Stories(items, Owner{Interests: []StatedInterest{{Text: "Climate change and pollution"}}})
	if stories[0].Members[0] != 1 || len(stories[0].Matches) != 1 {
		t.Errorf("got %+v", stories)
	}
}

func TestAMatchingReportLeadsItsStory(t *testing.T) {
	items := []Candidate{
		item("a", "Airline cancels flights after outage", "Thousands are stranded."),
		item("b", "Outage makes airline cancel flights", "Thousands are stranded."),
		item("c", "Database outage cancels airline flights", ""),
	}
	stories := Stories(items, Owner{Interests: []StatedInterest{{Text: "databases"}}})
	if !slices.Equal(leads(stories), []int{2}) {
		t.Errorf("got %+v", stories)
	}
}

func choices(outcome Outcome, days int, feed string, titles ...string) []Choice {
	var made []Choice
	for _, title := range titles {
		choice := Choice{item(feed, title, ""), outcome, time.Duration(days) * 24 * time.Hour}
		choice.Time = choice.Time.Add(-2 * story.Memory)
		made = append(made, choice)
	}
	return made
}

func TestChoicesTeach(t *testing.T) {
	tides := []string{"Tide tables change", "A tide gauge fails", "Spring tide floods a road"}
	chess := []string{"Chess club opens", "A chess prodigy wins", "Chess clocks compared"}
	byTopic := []Candidate{item("a", "Chess by post", ""), item("a", "Otters return", ""), item("a", "The tide turns", "")}
	byFeed := []Candidate{item("poor", "Owls", ""), item("new", "Otters", ""), item("good", "Oaks", "")}
	for name, c := range map[string]struct {
		items   []Candidate
		choices []Choice
	}{
		"a new topic comes between the kept and the skipped": {
			byTopic, slices.Concat(choices(Kept, 1, "a", tides...), choices(Skipped, 1, "a", chess...)),
		},
		"recent choices count most": {byTopic, slices.Concat(
			choices(Kept, 1, "a", tides...), choices(Skipped, 1, "a", chess...),
			choices(Skipped, 80, "a", tides...), choices(Kept, 80, "a", chess...), choices(Kept, 80, "a", chess...),
		)},
		"a new feed comes between the good and the poor": {
			byFeed, slices.Concat(choices(Kept, 1, "good", tides...), choices(Skipped, 1, "poor", chess...)),
		},
	} {
		got := leads(Stories(c.items, Owner{Choices: c.choices}))
		if !slices.Equal(got, []int{2, 1, 0}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestCitationsTeachWithoutSkips(t *testing.T) {
	cited := item("b", "Electoral rolls are revised", "")
	cited.Cited = true
	items := []Candidate{item("a", "Otters return", ""), item("a", "An election is called", "")}
	for name, stories := range map[string][]Placing{
		"earlier":      Stories(items, Owner{Choices: choices(Kept, 1, "b", cited.Title)}),
		"still queued": Stories(append(slices.Clone(items), cited), Owner{}),
	} {
		got := leads(stories)
		if slices.Index(got, 1) > slices.Index(got, 0) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestWithNothingKnownFeedsTakeTurns(t *testing.T) {
	items := []Candidate{item("a", "Owls", ""), item("a", "Oaks", ""), item("a", "Otters", ""), item("b", "Tides", "")}
	got := leads(Stories(items, Owner{Choices: choices(Unjudged, 1, "a", "Otters again")}))
	if !slices.Equal(got, []int{0, 3, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

// randomItems draws words by Zipf's law, as a language does.
func randomItems(random *rand.Rand, count int) []Candidate {
	zipf := rand.NewZipf(random, 1.1, 20, 50_000)
	words := func(n int) string {
		drawn := make([]string, n)
		for i := range drawn {
			drawn[i] = fmt.Sprintf("w%dx", zipf.Uint64())
		}
		return strings.Join(drawn, " ")
	}
	items := make([]Candidate, count)
	for i := range items {
		items[i] = item(fmt.Sprint(random.IntN(50)), words(8), words(45))
		if i > 0 && random.IntN(4) == 0 {
			copied := items[random.IntN(i)]
			items[i] = item(items[i].Feed, copied.Title, copied.Lead)
		}
	}
	return items
}

func TestEveryItemIsInOneStoryAndTheOrderRepeats(t *testing.T) {
	items := randomItems(rand.New(rand.NewPCG(1, 2)), 300)
	owner := Owner{Interests: []StatedInterest{{Text: "w30x"}, {Text: "w40x", Not: true}}}
	var members []int
	for _, s := range Stories(items, owner) {
		members = append(members, s.Members...)
	}
	slices.Sort(members)
	if len(members) != len(items) || len(slices.Compact(members)) != len(items) {
		t.Errorf("the stories hold %d of %d items", len(members), len(items))
	}
	first := leads(Stories(items, owner))
	if !slices.Equal(first, leads(Stories(items, owner))) {
		t.Error("two runs gave different orders")
	}
}

func BenchmarkStories(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	owner := Owner{Interests: []StatedInterest{{Text: "w300x w20x"}, {Text: "w400x", Not: true}}}
	for i, earlier := range randomItems(random, 1500) {
		owner.Choices = append(owner.Choices, Choice{Candidate: earlier, Outcome: Skipped - Outcome(min(1, i%10/9))})
	}
	for _, page := range randomItems(random, 10_000) {
		name := strings.Join(strings.Fields(page.Title)[:2], " ")
		owner.Pages = append(owner.Pages, PageNames{Names: []string{name}})
	}
	for _, count := range []int{100, 5000} {
		items := randomItems(random, count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Stories(items, owner)
			}
		})
	}
}
