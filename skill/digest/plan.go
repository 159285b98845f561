package digest

import (
	"slices"
	"time"

	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
)

// maxDigestItems bounds the items that one digest weighs, so that --since all ends in seconds on any archive.
const maxDigestItems = 20_000

// digestPlan is what a digest is to show.
type digestPlan struct {
	chosen  []chosenStory
	total   int // stories, chosen or not
	sources int
	// isShorter is set when a story that the day's digest has shown is not among the chosen.
	isShorter bool

	changesSince time.Time // in the vault
	isNarrowed   bool      // to some feeds
}

type chosenStory struct {
	*triage.Story
	section  document.Section
	repeatOf *state.Copy // the same report, as an earlier day's digest showed it
}

// digestMemory is the ids of the items that daily digests have shown.
type digestMemory struct{ today, otherDays map[string]bool }

func (e *Editor) planDay(log *state.DigestLog, today *state.DigestDay, feeds skill.Selection) (*digestPlan, error) {
	items, err := e.db.DigestItems(today)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return !feeds.Includes(item.Feed) })

	memory := digestMemory{today: map[string]bool{}, otherDays: map[string]bool{}}
	for _, day := range log.Days {
		for _, id := range slices.Concat(day.Shown, day.Told) {
			if day.Day == today.Day {
				memory.today[id] = true
			} else {
				memory.otherDays[id] = true
			}
		}
	}
	plan, err := e.planDigest(items, memory)
	if err != nil {
		return nil, err
	}
	plan.changesSince = today.ChangesSince(e.now())
	plan.isNarrowed = len(feeds.IDs) > 0
	return plan, nil
}

func (e *Editor) planReview(window state.Window) (*digestPlan, error) {
	items, err := e.db.ItemsIn(window, state.Place{}, -1)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return item.Status == state.StatusFiltered })
	// Backlog was never compared, so its copies are found now.
	err = e.poller.FindCopies(items[max(0, len(items)-maxDigestItems):], 0)
	if err != nil {
		return nil, err
	}
	plan, err := e.planDigest(items, digestMemory{})
	if err != nil {
		return nil, err
	}
	plan.changesSince = window.Start
	plan.isNarrowed = len(window.Feeds) > 0
	return plan, nil
}

// planDigest groups and ranks items, which come oldest first, and chooses the stories to show.
func (e *Editor) planDigest(items []*state.Item, memory digestMemory) (*digestPlan, error) {
	tooMany := max(0, len(items)-maxDigestItems)
	if tooMany > 0 {
		e.warn.Printf("a digest weighs the newest %d items, and only counts the other %d", maxDigestItems, tooMany)
	}
	ranking, err := e.ranker.Rank(items[tooMany:])
	if err != nil {
		return nil, err
	}

	candidates := make([]document.Candidate, len(ranking.Stories))
	for i, story := range ranking.Stories {
		isAdvert := document.IsAdvert(story.Items[0].Title, story.Items[0].Categories)
		candidates[i] = document.Candidate{
			Feed:     story.Items[0].Feed,
			When:     story.Items[0].When(),
			Feeds:    countFeeds(story.Items),
			Outlets:  story.Outlets,
			ForYou:   story.ForYou,
			Interest: interestOf(story),
			Last:     story.Sunk || isAdvert || memory.repeatOf(story) != nil,
			Kept:     slices.ContainsFunc(story.Items, func(item *state.Item) bool { return memory.today[item.ID] }),
		}
	}

	plan := &digestPlan{total: len(candidates) + tooMany, sources: countFeeds(items)}
	for _, i := range document.Choose(candidates, e.settings.Digest.MaxItems) {
		story := ranking.Stories[i]
		plan.chosen = append(plan.chosen, chosenStory{story, candidates[i].Section(), memory.repeatOf(story)})
		candidates[i].Kept = false // which leaves those that were shown and are now left out
	}
	plan.isShorter = slices.ContainsFunc(candidates, func(candidate document.Candidate) bool { return candidate.Kept })
	return plan, nil
}

// repeatOf returns nil unless all of a story's reports are copies of what another day's digest showed.
func (m digestMemory) repeatOf(story *triage.Story) *state.Copy {
	for _, item := range story.Items {
		if item.First == nil || !m.otherDays[item.First.ID] {
			return nil
		}
	}
	return story.Items[0].First
}

// markShown records the chosen stories in the day's digest.
func (p *digestPlan) markShown(day *state.DigestDay) {
	for _, story := range p.chosen {
		day.Shown = append(day.Shown, story.Items[0].ID)
		for _, item := range story.Items {
			day.Told = append(day.Told, item.ID)
			if item.First != nil && story.repeatOf == nil {
				day.Told = append(day.Told, item.First.ID)
			}
		}
	}
	day.Shown = slices.Compact(slices.Sorted(slices.Values(day.Shown)))
	day.Told = slices.Compact(slices.Sorted(slices.Values(day.Told)))
}

func interestOf(story *triage.Story) string {
	if story.Interest == nil {
		return ""
	}
	return story.Interest.Text
}

func countFeeds(items []*state.Item) int {
	feeds := map[string]bool{}
	for _, item := range items {
		feeds[item.Feed] = true
	}
	return len(feeds)
}
