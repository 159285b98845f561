// Package triage groups the items that wait into stories, and puts first what matters to the owner.
package triage

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// MaxRanked keeps a triage of any backlog within its deadline. Older items wait until these are handled.
const MaxRanked = 8000

// Result is what waits for the agent, as stories, best first. It all stays queued until its batch is acknowledged.
type Result struct {
	// Fetched has the counts and the problems, and makes the batch. It lists no items.
	queue.Fetched
	Interests []lists.Interest
	Stories   []QueuedStory
	Changes   []skill.ShownItem // that the agent has had, and that now say something else
}

// QueuedStory is a story with its items as the agent gets them, in the order of Items.
type QueuedStory struct {
	*RankedStory
	Members []skill.ShownItem
	// Dissenters are those of Members whose headlines disagree with the lead's.
	Dissenters []skill.ShownItem
}

// indexedBesides is how many older items each triage adds to the search index.
const indexedBesides = 200

// Run polls as a fetch does, and ranks the queue.
func Run(ctx context.Context, s *skill.Skill, request queue.Request) (*Result, error) {
	return skill.Operate(ctx, s, request, run)
}

func run(ctx context.Context, w *skill.Workspace, request queue.Request) (*Result, error) {
	return RunIn(ctx, w, request, ChooseLatest)
}

// A Chooser says which of the new items in the queue to rank.
type Chooser func(q queue.Waiting, fresh []*state.Item) []*state.Item

// ChooseLatest takes as many of the latest items as can be ranked.
func ChooseLatest(_ queue.Waiting, fresh []*state.Item) []*state.Item {
	return fresh[max(0, len(fresh)-MaxRanked):]
}

// RunIn is Run in a workspace that is open.
func RunIn(ctx context.Context, w *skill.Workspace, request queue.Request, choose Chooser) (*Result, error) {
	request.Triage = true
	request.Keep = true
	fetched, err := queue.PollAndRead(ctx, w, request)
	if err != nil {
		return nil, err
	}
	t := &Result{Fetched: *fetched}

	fresh := slices.DeleteFunc(slices.Clone(t.Queue.Items), func(item *state.Item) bool {
		return t.Queue.IsUpdate(item.ID)
	})
	ranker := NewRanker(w)
	ranker.forQueue = true
	ranking, err := ranker.Rank(choose(t.Queue, fresh))
	if err != nil {
		return nil, err
	}
	t.Interests = ranking.Interests
	for _, story := range atMostPerFeed(ranking.Stories, cmp.Or(request.MaxPerFeed, w.Settings.MaxPerFeed)) {
		queued := QueuedStory{RankedStory: story, Members: membersOf(w, story, request.Brief)}
		for _, dissenter := range dissenters(story.Items) {
			queued.Dissenters = append(queued.Dissenters, queued.Members[slices.Index(story.Items, dissenter)])
		}
		t.Stories = append(t.Stories, queued)
	}
	// Past the deadline the ranking is still printed, so what it found is saved too.
	hasTimeLeft := ctx.Err() == nil
	ctx = context.WithoutCancel(ctx)
	t.Changes, err = describeChanges(w, t.Queue)
	if err != nil {
		return nil, err
	}
	if err := ranker.remember(ctx, ranking); err != nil {
		return nil, err
	}
	if !hasTimeLeft {
		return t, nil
	}
	// A heartbeat indexes a few more items than it brings, so that a question between two is answered at once.
	err = w.DB.Index.AddSome(ctx, min(len(fresh)+indexedBesides, state.SliceItems))
	return t, err
}

// atMostPerFeed keeps the best limit stories that each feed leads. A limit of 0 is none.
func atMostPerFeed(stories []*RankedStory, limit int) []*RankedStory {
	var kept []*RankedStory
	taken := map[string]int{}
	for _, story := range stories {
		feedID := story.Items[0].Feed
		taken[feedID]++
		if limit == 0 || taken[feedID] <= limit {
			kept = append(kept, story)
		}
	}
	return kept
}

func membersOf(w *skill.Workspace, story *RankedStory, brief bool) []skill.ShownItem {
	members := make([]skill.ShownItem, len(story.Items))
	for i, archived := range story.Items {
		item := w.Feeds.NewItem(archived)
		item.AlsoIn = []state.Copy{}
		item.Pages = story.Pages
		item.RecordedIn = []string{}
		if len(story.RecordedIn) > 0 {
			item.RecordedIn = w.Pages().Citing(skill.CitedAs(archived))
		}
		item.Opening = story.Openings[i]
		if !brief {
			item.Excerpt = item.Opening
		}
		members[i] = item
	}
	return members
}

// describeChanges returns the changed items of a queue, the cited first.
func describeChanges(w *skill.Workspace, q queue.Waiting) ([]skill.ShownItem, error) {
	var cited, others []skill.ShownItem
	for _, item := range q.Items {
		if !q.IsUpdate(item.ID) {
			continue
		}
		change := w.Feeds.NewItem(item)
		if err := queue.DescribeChange(w, &change, item); err != nil {
			return nil, err
		}
		if len(change.RecordedIn) > 0 {
			cited = append(cited, change)
		} else {
			others = append(others, change)
		}
	}
	return slices.Concat(cited, others), nil
}

// remember saves which story each item is in, and which items proved to be cited.
func (r *Ranker) remember(ctx context.Context, ranking *Ranking) error {
	if len(ranking.Stories) == 0 {
		return nil
	}
	known := ranking.history.stories
	changed := map[int64]string{}
	for _, story := range ranking.Stories {
		name := story.Items[0].ID
		if story.Continues != nil {
			earlier := story.Continues.Item
			name = cmp.Or(known[earlier.Number], earlier.ID)
			changed[earlier.Number] = name
		}
		for _, item := range story.Items {
			if known[item.Number] != name {
				changed[item.Number] = name
			}
		}
	}
	return r.db.Write(ctx, func(tx *state.Tx) error {
		if err := tx.SaveStories(changed); err != nil {
			return err
		}
		return tx.KeepCited(ranking.history.unmarked)
	})
}
