// Package rank orders stories by how much they matter to the owner. It judges from
// the interests that the owner stated, from what was kept and skipped before, from
// the pages of the vault, and from how many outlets tell a story. It reads no files.
package rank

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/story"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// Candidate is a feed item as it is ranked.
type Candidate struct {
	tfidf.Text
	story.Report
	Category string // the first that its feed gave it

	// Cited is for an item that is ranked although a page cites it already. It teaches as a kept one does.
	Cited bool
	// Wanted is for one that the owner saved or starred. It teaches too, and leads a story that comes early.
	Wanted bool
	// Alerted is for one that matches an alert. Its story comes first.
	Alerted bool
}

// Outcome is what became of an earlier item.
type Outcome int

// An Unjudged item counts only in its feed's record, and a story can continue it.
const (
	Unjudged Outcome = iota
	Kept
	Skipped
)

// Choice is an earlier item, and what became of it.
type Choice struct {
	Candidate
	Outcome Outcome
	Age     time.Duration // of the outcome
}

// Owner is all that is known of what the owner wants. Any part may be empty.
type Owner struct {
	Interests []StatedInterest
	Choices   []Choice
	// Unused counts, by feed, the items before Choices that were not kept. Kept items are remembered for
	// longer than others, so without this a feed that has lately been quiet would seem to be all kept.
	Unused map[string]int
	Pages  []PageNames
	// Unseen are items that the owner was never shown. They only tell which words go together.
	Unseen []Candidate
}

// Placing is one story and the reasons for its place. Its numbers are indexes into what Stories was given.
type Placing struct {
	Members []int // of the items; the first leads
	Outlets int
	Earlier []int // of the choices: earlier reports of this event, the closest first
	Score   float64

	Matches []Match // the interests whose words it holds, best first; with Sunk, the unwanted ones
	Sunk    bool
	Near    []int // the one interest that it resembles, if it holds the words of none
	Pages   []int // those that it mentions, best first

	Follows  bool // an earlier report of it was kept
	LikeKept bool
	GoodFeed bool // much more of its feed was kept than of others
}

// Stories groups the items and returns their stories, best first. Each item is in exactly one.
func Stories(items []Candidate, owner Owner) []Placing {
	if len(items) == 0 {
		return nil
	}
	texts, reports := split(items)
	for _, choice := range owner.Choices {
		texts = append(texts, choice.Text)
		reports = append(reports, choice.Report)
	}
	for _, unseen := range owner.Unseen {
		texts = append(texts, unseen.Text)
	}
	c := newCollection(texts, len(items))

	e := evidence{collection: c, items: items, choices: owner.Choices}
	var groups []story.Cluster
	var work sync.WaitGroup
	work.Go(func() { groups = story.Group(c.corpus, reports, len(items)) })
	work.Go(func() { e.byInterests = c.judgeInterests(items, owner.Interests) })
	work.Go(func() { e.byChoices = c.judgeChoices(items, owner) })
	work.Go(func() { e.mentions = c.mentions(owner.Pages) })
	work.Wait()

	stories := make([]Placing, 0, len(groups))
	for _, group := range groups {
		for _, part := range e.separate(group) {
			stories = append(stories, e.weigh(part))
		}
	}
	sortStories(stories, items)
	return stories
}

// SameStory returns the indexes of the items that tell of the first one's event, itself included.
func SameStory(items []Candidate) []int {
	texts, reports := split(items)
	return story.Group(tfidf.New(texts), reports, len(items))[0].Members
}

func split(items []Candidate) (texts []tfidf.Text, reports []story.Report) {
	texts = make([]tfidf.Text, len(items))
	reports = make([]story.Report, len(items))
	for i, item := range items {
		texts[i] = item.Text
		reports[i] = item.Report
	}
	return texts, reports
}

// sortStories orders by score. Among equals, as on the first day, the feeds take turns with their newest.
func sortStories(stories []Placing, items []Candidate) {
	slices.SortFunc(stories, func(a, b Placing) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		leadA, leadB := a.Members[0], b.Members[0]
		return cmp.Or(items[leadB].Time.Compare(items[leadA].Time), leadA-leadB)
	})
	turns := make([]int, len(items))
	taken := map[string]int{}
	for _, s := range stories {
		lead := s.Members[0]
		turns[lead] = taken[items[lead].Feed]
		taken[items[lead].Feed]++
	}
	slices.SortStableFunc(stories, func(a, b Placing) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), turns[a.Members[0]]-turns[b.Members[0]])
	})
}
