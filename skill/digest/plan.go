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

// plan is what a digest covers. The fields from chosen on are filled in by editor.choose.
type plan struct {
	items      []*state.Item // the oldest first
	period     period
	isNarrowed bool // to some feeds
	// These have the ids of the items that daily digests have shown.
	shownToday, shownOtherDays map[string]bool

	chosen    []chosenStory
	total     int // stories, chosen or not
	interests []lists.Interest
}

type chosenStory struct {
	*triage.RankedStory
	section  document.Section
	repeatOf *state.Copy // the same report, as an earlier day's digest showed it
}

func (e *editor) planDay(items []*state.Item, log *state.DigestLog, today *state.DigestDay) *plan {
	var otherDays [][]string
	for _, day := range log.Days {
		if day.Day != today.Day {
			otherDays = append(otherDays, day.Shown, day.Told)
		}
	}
	return &plan{
		items: items, period: period{recordedSince: today.ChangesSince(e.now())},
		shownToday: sets.Of(today.Shown, today.Told), shownOtherDays: sets.Of(otherDays...),
	}
}

// weighed returns the newest items, as many as a digest weighs.
func (p *plan) weighed() []*state.Item { return p.items[max(0, len(p.items)-maxItems):] }

// choose groups and ranks a plan's items, and chooses the stories to show.
func (e *editor) choose(p *plan) error {
	tooMany := len(p.items) - len(p.weighed())
	if tooMany > 0 {
		e.warn.Printf("a digest weighs the newest %d items, and only counts the other %d", maxItems, tooMany)
	}
	ranking, err := e.ranker.Rank(p.weighed())
	if err != nil {
		return err
	}
	outcomes, err := e.outcomesOf(p.weighed())
	if err != nil {
		return err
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
			Unwanted: story.Sunk || isAdvert || p.repeatOf(story) != nil,
			Kept:     slices.ContainsFunc(story.Items, func(item *state.Item) bool { return p.shownToday[item.ID] }),
		}
	}

	p.total = len(candidates) + tooMany
	p.interests = ranking.Interests
	for _, i := range document.Choose(candidates, e.settings.Digest.MaxItems) {
		story := ranking.Stories[i]
		p.chosen = append(p.chosen, chosenStory{story, candidates[i].Section(), p.repeatOf(story)})
	}
	return nil
}

// outcomesOf tells what became of items in the queue. It is empty
// while the vault cannot say what it cites, as what was recorded would pass for skipped.
func (e *editor) outcomesOf(items []*state.Item) (map[int64]state.Outcome, error) {
	isMissing, err := e.pages().AreMissing(e.db)
	if err != nil {
		return nil, err
	}
	if isMissing {
		return nil, nil
	}
	return e.db.History.Outcomes(items)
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
	isCited := func(story chosenStory) bool { return slices.Contains(story.RecordedIn, page) }
	return slices.ContainsFunc(p.chosen, isCited)
}

// repeatOf returns nil unless all of a story's reports are copies of what another day's digest showed.
func (p *plan) repeatOf(story *triage.RankedStory) *state.Copy {
	for _, item := range story.Items {
		if item.First == nil || !p.shownOtherDays[item.First.ID] {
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
