// Package rank orders stories by how much they matter to the owner. It judges from
// the interests that the owner stated, from what was kept and skipped before, from
// the pages of the vault, and from how many outlets tell a story. It reads no files.
package rank

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/story"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// Item is a feed item as it is ranked.
type Item struct {
	tfidf.Text
	story.Report
	// Cited is for an item that is ranked although a page cites it already. It teaches as a kept one does.
	Cited bool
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
	Item
	Outcome Outcome
	Age     time.Duration // of the outcome
}

// Owner is all that is known of what the owner wants.
type Owner struct {
	Interests []Interest
	Choices   []Choice
	Pages     []Page
	// Unseen are items that the owner was never shown. They only tell which words go together.
	Unseen []Item
}

// Story is one event and the reasons for its place. Its numbers are indexes into what Stories was given.
type Story struct {
	Members []int // of the items; the first leads
	Outlets int
	Earlier []int // of the choices: earlier reports of this event, the closest first
	Score   float64

	Interests []int // those whose words it holds, best first; with Sunk, the unwanted ones
	Sunk      bool
	Near      []int // the one interest that it resembles, if it holds the words of none
	Pages     []int // those that it mentions, best first

	Follows  bool // an earlier report of it was kept
	LikeKept bool
	GoodFeed bool // much more of its feed was kept than of others
}

// What each kind of evidence adds to a score. Likeness to interests and to what was kept adds
// up to about 3 each, so a stated interest outweighs any guess.
const (
	interestBonus = 6.0
	sunkPenalty   = 20.0
	followBonus   = 1.0
	repeatPenalty = 0.5 // an earlier report was skipped
	pageBonus     = 1.0
	outletsBonus  = 0.1 // for each doubling of the outlets; it decides while little else is known
)

// Stories groups the items and returns their stories, best first. Each item is in exactly one.
func Stories(items []Item, owner Owner) []Story {
	if len(items) == 0 {
		return nil
	}
	all := slices.Clone(items)
	for _, choice := range owner.Choices {
		all = append(all, choice.Item)
	}
	texts, reports := split(append(all, owner.Unseen...))
	space := newSpace(texts, len(items))

	evidence := evidence{choices: owner.Choices}
	var groups []story.Story
	var work sync.WaitGroup
	work.Go(func() { groups = story.Group(space.corpus, reports[:len(all)], len(items)) })
	work.Go(func() { evidence.interests = space.judgeInterests(owner.Interests) })
	work.Go(func() { evidence.habits = space.judgeHabits(items, owner.Choices) })
	work.Go(func() { evidence.mentions = space.mentions(owner.Pages) })
	work.Wait()

	var stories []Story
	for _, group := range groups {
		stories = append(stories, evidence.weigh(group))
	}
	sortStories(stories, items)
	return stories
}

// SameStory returns the indexes of the items that tell of the first one's event, itself included.
func SameStory(items []Item) []int {
	texts, reports := split(items)
	return story.Group(tfidf.New(texts), reports, len(items))[0].Members
}

func split(items []Item) (texts []tfidf.Text, reports []story.Report) {
	for _, item := range items {
		texts = append(texts, item.Text)
		reports = append(reports, item.Report)
	}
	return texts, reports
}

// evidence holds what is known for and against each item.
type evidence struct {
	choices   []Choice
	interests []interestVerdict
	habits    []habitVerdict
	mentions  [][]mention
}

func (e *evidence) weigh(group story.Story) Story {
	s := Story{Members: group.Members, Outlets: group.Outlets}
	e.chooseLead(&s)
	lead := s.Members[0]
	s.Pages = bestPages(e.mentions, s.Members)
	s.LikeKept = e.habits[lead].likeKept
	s.GoodFeed = e.habits[lead].goodFeed

	for _, member := range s.Members {
		s.Score += (e.interests[member].score + e.habits[member].score) / float64(len(s.Members))
	}
	s.Score += outletsBonus * math.Log2(float64(s.Outlets))
	if len(s.Pages) > 0 {
		s.Score += pageBonus
	}
	switch {
	case s.Sunk:
		s.Score -= sunkPenalty
	case len(s.Interests) > 0:
		s.Score += interestBonus
	default:
		s.Near = e.interests[lead].near
	}

	wasSkipped := false
	for _, report := range group.Earlier {
		choice := report - len(e.interests)
		s.Earlier = append(s.Earlier, choice)
		s.Follows = s.Follows || e.choices[choice].Outcome == Kept
		wasSkipped = wasSkipped || e.choices[choice].Outcome == Skipped
	}
	if s.Follows {
		s.Score += followBonus
	} else if wasSkipped {
		s.Score -= repeatPenalty
	}
	return s
}

// chooseLead puts a report that matches an interest first, so that it is never folded
// under one that does not. Without one, the story sinks if most of its reports are unwanted.
func (e *evidence) chooseLead(s *Story) {
	var wanted, others, unwantedTopics []int
	unwanted := 0
	for _, member := range s.Members {
		verdict := e.interests[member]
		if len(verdict.wanted) > 0 {
			wanted = append(wanted, member)
		} else {
			others = append(others, member)
		}
		if len(verdict.unwanted) > 0 {
			unwanted++
		}
		s.Interests = appendNew(s.Interests, verdict.wanted)
		unwantedTopics = appendNew(unwantedTopics, verdict.unwanted)
	}
	s.Members = slices.Concat(wanted, others)
	if len(wanted) == 0 && 2*unwanted >= len(s.Members) {
		s.Sunk = true
		s.Interests = unwantedTopics
	}
}

func appendNew(list, more []int) []int {
	for _, n := range more {
		if !slices.Contains(list, n) {
			list = append(list, n)
		}
	}
	return list
}

// sortStories orders by score. Among equals, as on the first day, the feeds take turns with their newest.
func sortStories(stories []Story, items []Item) {
	slices.SortStableFunc(stories, func(a, b Story) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), items[b.Members[0]].Time.Compare(items[a.Members[0]].Time))
	})
	turns := make([]int, len(items))
	taken := map[string]int{}
	for _, s := range stories {
		lead := s.Members[0]
		turns[lead] = taken[items[lead].Feed]
		taken[items[lead].Feed]++
	}
	slices.SortStableFunc(stories, func(a, b Story) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), turns[a.Members[0]]-turns[b.Members[0]])
	})
}
