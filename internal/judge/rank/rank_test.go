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

func item(feed, title, lead string) Item {
	return Item{Text: tfidf.Text{Title: title, Lead: lead, Outlet: tfidf.Outlet{Feed: feed}}}
}

func leads(stories []Story) []int {
	var order []int
	for _, s := range stories {
		order = append(order, s.Members[0])
	}
	return order
}

func TestWhichItemsHoldAnInterestsWords(t *testing.T) {
	for _, c := range []struct {
		interest Interest
		title    string
		want     bool
	}{
		{Interest{Text: "databases"}, "A database loses rows", true},
		{Interest{Text: "databases", Words: []string{"SQLite"}}, "sqlite 3.50 is out", true},
		{Interest{Text: "storage", Words: []string{"write-ahead log"}}, "How to write a log", false},
		{Interest{Text: "Iran nuclear talks"}, "US and Iran end a second round of talks", true},
		{Interest{Text: "Iran nuclear talks"}, "Korea leaves the nuclear talks", false},
		{Interest{Text: "machine learning"}, "A washing machine", false},
		{Interest{Text: "anything about Mars"}, "A rover stalls on Mars", true},
		{Interest{Text: "Rust and compilers"}, "A small compiler", true},
		{Interest{Text: "PostgreSQL releases and bugs"}, "Bugs in the garden", false},
		{Interest{Text: "PostgreSQL releases and bugs"}, "A bug in PostgreSQL", true},
		{Interest{Text: "sport: tennis, rowing"}, "Tennis ends early", true},
		{Interest{Text: "animation"}, "Animals wake", false},
		{Interest{Text: "batteries"}, "A better battery", true},
		{Interest{Text: "Go"}, "Where to go next", false},
		{Interest{Text: "go"}, "Generics in Go", true},
		{Interest{Text: "LLM"}, "Why LLMs guess", true},
		{Interest{Text: "IT"}, "It is late", false},
		{Interest{Text: "IT"}, "Hospital IT fails", true},
		{Interest{Text: "C++"}, "C is enough", false},
		{Interest{Text: "数据库"}, "新的数据库发布", true},
		{Interest{Text: "AI"}, "用AI写代码", true},
		{Interest{Text: "I'm interested in electric cars, and I love cycling."}, "Cycling to work", true},
		{Interest{Text: "I want to keep up with politics, and I care about it a lot"}, "Politics is stuck", true},
		{Interest{Text: "I want to keep up with politics, and I care about it a lot"}, "A lot of care", false},
		{Interest{Text: "user experience"}, "My experience in Rome", false},
		{Interest{Text: "care homes"}, "Homes for sale", false},
		{Interest{Text: "AI, but not crypto"}, "Crypto falls", false},
		{Interest{Text: "我对人工智能和芯片感兴趣"}, "芯片出口管制", true},
		{Interest{Text: "共和国"}, "国家公园", false},
		{Interest{Text: "東京の天気"}, "東京は晴れ、天気が回復", true},
		{Interest{Text: "猫"}, "小猫走失了", true},
		{Interest{Text: "猫"}, "小狗走失了", false},
		{Interest{Text: "the"}, "The end", false},
	} {
		stories := Stories([]Item{item("a", c.title, "")}, Owner{Interests: []Interest{c.interest}})
		if (len(stories[0].Interests) > 0) != c.want {
			t.Errorf("%v in %q is not %v", c.interest, c.title, c.want)
		}
	}
}

func TestInterestsRaiseAndSink(t *testing.T) {
	items := []Item{
		item("a", "Sport: a cup final", ""),
		item("a", "Otters return", ""),
		item("a", "A database for sport results", ""),
	}
	stories := Stories(items, Owner{Interests: []Interest{{Text: "sport", Not: true}, {Text: "databases"}}})
	if !slices.Equal(leads(stories), []int{2, 1, 0}) || stories[0].Sunk || !stories[2].Sunk {
		t.Errorf("got %+v", stories)
	}
}

func TestACapitalThatOnlyOpensAnInterestIsNoName(t *testing.T) {
	items := []Item{item("a", "Otters return", "The climate suits them."), item("a", "Pollution chokes Delhi", "")}
	stories := Stories(items, Owner{Interests: []Interest{{Text: "Climate change and pollution"}}})
	if stories[0].Members[0] != 1 || len(stories[0].Interests) != 1 {
		t.Errorf("got %+v", stories)
	}
}

func TestAnotherFormOfAnInterestsWordRises(t *testing.T) {
	items := []Item{item("a", "Die Otter kommen wieder", ""), item("a", "Eine Datenbank verliert Zeilen", "")}
	got := leads(Stories(items, Owner{Interests: []Interest{{Text: "Datenbanken"}}}))
	if !slices.Equal(got, []int{1, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestAMatchingReportLeadsItsStory(t *testing.T) {
	items := []Item{
		item("a", "Airline cancels flights after outage", "Thousands are stranded."),
		item("b", "Outage makes airline cancel flights", "Thousands are stranded."),
		item("c", "Database outage cancels airline flights", ""),
	}
	stories := Stories(items, Owner{Interests: []Interest{{Text: "databases"}}})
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
	byTopic := []Item{item("a", "Chess by post", ""), item("a", "Otters return", ""), item("a", "The tide turns", "")}
	byFeed := []Item{item("poor", "Owls", ""), item("new", "Otters", ""), item("good", "Oaks", "")}
	for name, c := range map[string]struct {
		items   []Item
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
	items := []Item{item("a", "Otters return", ""), item("a", "An election is called", "")}
	for name, stories := range map[string][]Story{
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
	items := []Item{item("a", "Owls", ""), item("a", "Oaks", ""), item("a", "Otters", ""), item("b", "Tides", "")}
	got := leads(Stories(items, Owner{Choices: choices(Unjudged, 1, "a", "Otters again")}))
	if !slices.Equal(got, []int{0, 3, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

// randomItems draws words by Zipf's law, as a language does.
func randomItems(random *rand.Rand, count int) []Item {
	zipf := rand.NewZipf(random, 1.1, 20, 50_000)
	words := func(n int) string {
		drawn := make([]string, n)
		for i := range drawn {
			drawn[i] = fmt.Sprintf("w%dx", zipf.Uint64())
		}
		return strings.Join(drawn, " ")
	}
	items := make([]Item, count)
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
	owner := Owner{Interests: []Interest{{Text: "w30x"}, {Text: "w40x", Not: true}}}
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
	owner := Owner{Interests: []Interest{{Text: "w300x w20x"}, {Text: "w400x", Not: true}}}
	for i, earlier := range randomItems(random, 1500) {
		owner.Choices = append(owner.Choices, Choice{Item: earlier, Outcome: Skipped - Outcome(min(1, i%10/9))})
	}
	for _, page := range randomItems(random, 10_000) {
		name := strings.Join(strings.Fields(page.Title)[:2], " ")
		owner.Pages = append(owner.Pages, Page{Names: []string{name}, About: page.Lead[:150]})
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
