package digest

import (
	"slices"

	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// maxItems bounds the items that one digest weighs, so that --since all ends in seconds on any archive.
const maxItems = 20_000

// plan is what a digest is to show.
type plan struct {
	chosen  []chosenStory
	total   int // stories, chosen or not
	sources int

	interests  []lists.Interest
	period     period
	isNarrowed bool // to some feeds
}

type chosenStory struct {
	*triage.RankedStory
	section  document.Section
	repeatOf *state.Copy // the same report, as an earlier day's digest showed it
}

// shownItems is the ids of the items that daily digests have shown.
type shownItems struct{ today, otherDays map[string]bool }

func (e *editor) planDay(items []*state.Item, log *state.DigestLog, today *state.DigestDay) (*plan, error) {
	var otherDays [][]string
	for _, day := range log.Days {
		if day.Day != today.Day {
			otherDays = append(otherDays, day.Shown, day.Told)
		}
	}
	plan, err := e.choose(items, shownItems{today: sets.Of(today.Shown, today.Told), otherDays: sets.Of(otherDays...)})
	if err != nil {
		return nil, err
	}
	plan.period = period{recordedSince: today.ChangesSince(e.Now())}
	return plan, nil
}

func (e *editor) planReview(window state.Window) (*plan, error) {
	items, err := e.DB.Items.In(window, state.Place{}, -1)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return item.Status == state.StatusFiltered })
	// Backlog was never compared, so its copies are found now.
	err = e.Poller.FindCopies(items[max(0, len(items)-maxItems):], 0)
	if err != nil {
		return nil, err
	}
	plan, err := e.choose(items, shownItems{})
	if err != nil {
		return nil, err
	}
	plan.period = period{recordedSince: window.Start, isReview: true}
	if !window.Start.IsZero() {
		plan.period.firstDay = e.dayOf(window.Start)
	}
	plan.isNarrowed = len(window.Feeds) > 0
	return plan, nil
}

// choose groups and ranks items, which come oldest first, and chooses the stories to show.
func (e *editor) choose(items []*state.Item, memory shownItems) (*plan, error) {
	tooMany := max(0, len(items)-maxItems)
	if tooMany > 0 {
		e.Warn.Printf("a digest weighs the newest %d items, and only counts the other %d", maxItems, tooMany)
	}
	ranker := triage.NewRanker(e.Workspace)
	ranker.UseCatalog(e.catalog)
	ranking, err := ranker.Rank(items[tooMany:])
	if err != nil {
		return nil, err
	}
	outcomes, err := e.outcomesOf(items[tooMany:])
	if err != nil {
		return nil, err
	}

	candidates := make([]document.Candidate, len(ranking.Stories))
	for i, story := range ranking.Stories {
		isAdvert := document.IsAdvert(story.Items[0].Title, story.Items[0].Categories)
		candidates[i] = document.Candidate{
			Feed:     story.Items[0].Outlet(),
			When:     story.Items[0].When(),
			Feeds:    countFeeds(story.Items),
			Outlets:  story.Outlets,
			ForYou:   story.ForYou,
			Interest: interestOf(story),
			Skipped:  isSkipped(story, outcomes),
			Unwanted: story.Sunk || isAdvert || memory.repeatOf(story) != nil,
			Kept:     slices.ContainsFunc(story.Items, func(item *state.Item) bool { return memory.today[item.ID] }),
		}
	}

	plan := &plan{total: len(candidates) + tooMany, sources: countFeeds(items), interests: ranking.Interests}
	for _, i := range document.Choose(candidates, e.Settings.Digest.MaxItems) {
		story := ranking.Stories[i]
		plan.chosen = append(plan.chosen, chosenStory{story, candidates[i].Section(), memory.repeatOf(story)})
	}
	return plan, nil
}

// outcomesOf tells what became of items in the queue. It is empty
// while the vault cannot say what it cites, as what was recorded would pass for skipped.
func (e *editor) outcomesOf(items []*state.Item) (map[int64]state.Outcome, error) {
	cited, err := e.DB.Items.Cited(1)
	if err != nil {
		return nil, err
	}
	catalog, vaultErr := e.catalog()
	if vaultErr == nil && (!catalog.Absent || len(cited) == 0) {
		return e.DB.History.Outcomes(items)
	}
	return nil, nil
}

// isSkipped reports whether the agent has judged each report of a story that it was given, and recorded none.
func isSkipped(story *triage.RankedStory, outcomes map[int64]state.Outcome) bool {
	judged := false
	for _, item := range story.Items {
		outcome, wasQueued := outcomes[item.Number]
		if !wasQueued {
			continue
		}
		if outcome != state.OutcomeAcked {
			return false
		}
		judged = true
	}
	return judged && len(story.RecordedIn) == 0
}

// hasStoryOn reports whether a page cites one of the chosen stories.
func (p *plan) hasStoryOn(page string) bool {
	return slices.ContainsFunc(p.chosen, func(story chosenStory) bool { return slices.Contains(story.RecordedIn, page) })
}

// repeatOf returns nil unless all of a story's reports are copies of what another day's digest showed.
func (m shownItems) repeatOf(story *triage.RankedStory) *state.Copy {
	for _, item := range story.Items {
		if item.First == nil || !m.otherDays[item.First.ID] {
			return nil
		}
	}
	return story.Items[0].First
}

// markShown records the chosen stories in the day's digest.
func (p *plan) markShown(day *state.DigestDay) {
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

func interestOf(story *triage.RankedStory) string {
	if story.Interest == nil {
		return ""
	}
	return story.Interest.Text
}

func countFeeds(items []*state.Item) int {
	return len(sets.DistinctBy(items, (*state.Item).Outlet))
}
