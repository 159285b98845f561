package skill

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/state"
)

// maxRanked keeps a triage of any backlog within its deadline. Older items wait until these are handled.
const maxRanked = 8000

// Triaged is what waits for the agent, as stories, best first. It all stays queued until its batch is acknowledged.
type Triaged struct {
	// Fetched has the counts and the problems, and makes the batch. It lists no items.
	Fetched
	Interests []state.Interest
	Stories   []TriagedStory
	Changes   []Change
	Brief     bool
}

// TriagedStory is a story with its items as the agent gets them, in the order of Story.Items.
type TriagedStory struct {
	*Story
	Members []Item
}

// Triage polls as Fetch does, and ranks the queue.
func (s *Skill) Triage(ctx context.Context, request FetchRequest) (*Triaged, error) {
	ctx, cancel := withDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return inWorkspace(ctx, s, func(w *workspace) (*Triaged, error) { return w.triage(ctx, request, chooseLatest) })
}

// A chooser says which of the new items in the queue to rank.
type chooser func(q queue, fresh []*state.Item) []*state.Item

func chooseLatest(_ queue, fresh []*state.Item) []*state.Item {
	return fresh[max(0, len(fresh)-maxRanked):]
}

func (w *workspace) triage(ctx context.Context, request FetchRequest, choose chooser) (*Triaged, error) {
	selection, outcomes, err := w.pollForQueue(ctx, request)
	if err != nil {
		return nil, err
	}
	t := &Triaged{Brief: request.Brief}
	t.skill = w.Skill
	t.unlock = func() {}
	t.view = state.View{Feeds: selection.names, Brief: request.Brief, MaxPerFeed: request.MaxPerFeed, Triage: true}
	t.Problems = w.report(outcomes)
	t.Unprinted, err = w.readUnprinted(selection)
	if err != nil {
		return nil, err
	}
	t.queue, err = w.readQueue(selection)
	if err != nil {
		return nil, err
	}

	fresh := slices.DeleteFunc(slices.Clone(t.queue.items), func(item *state.Item) bool {
		return t.queue.isUpdate(item.ID)
	})
	ranking, err := w.rankStories(choose(t.queue, fresh))
	if err != nil {
		return nil, err
	}
	t.Interests = ranking.Interests
	for _, story := range atMostPerFeed(ranking.Stories, cmp.Or(request.MaxPerFeed, w.Settings.MaxPerFeed)) {
		t.Stories = append(t.Stories, TriagedStory{Story: story, Members: w.membersOf(story, ranking, request.Brief)})
	}
	// Past the deadline the ranking is still printed, so what it found is saved too.
	ctx = context.WithoutCancel(ctx)
	t.Changes, err = w.readChanges(ctx, &t.queue, selection, ranking.pages)
	if err != nil {
		return nil, err
	}
	t.Total = len(fresh) + len(t.Changes)
	t.Keep = t.Total > 0
	t.Unreachable = t.Total == 0 && reachedNone(outcomes)
	return t, w.remember(ctx, ranking)
}

// atMostPerFeed keeps the best limit stories that each feed leads. A limit of 0 is none.
func atMostPerFeed(stories []*Story, limit int) []*Story {
	var kept []*Story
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

func (w *workspace) membersOf(story *Story, ranking *Ranking, brief bool) []Item {
	members := make([]Item, len(story.Items))
	for i, archived := range story.Items {
		item := w.newItem(archived)
		item.AlsoIn = []state.Copy{}
		item.Pages = story.Pages
		item.RecordedIn = []string{}
		if len(story.RecordedIn) > 0 {
			item.RecordedIn = ranking.pages.citing(citedAs(archived))
		}
		item.Opening = ranking.openings[archived.ID]
		if !brief {
			item.Excerpt = item.Opening
		}
		members[i] = item
	}
	return members
}

// remember saves which story each item is in, the openings of the history, and which items proved to be cited.
func (w *workspace) remember(ctx context.Context, ranking *Ranking) error {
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
	return w.db.Write(ctx, func(tx *state.Tx) error {
		if err := tx.SaveStories(changed); err != nil {
			return err
		}
		if err := tx.SaveOpenings(ranking.history.newOpenings, ranking.history.unusedOpenings); err != nil {
			return err
		}
		return tx.KeepCited(ranking.history.unmarked)
	})
}
