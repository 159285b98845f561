package ingest

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// maxCitedReports keeps a story that sixty outlets tell from taking a page of citations.
const maxCitedReports = 3

// followInterests puts each story on the page of every interest whose words it holds.
// These picks cost nothing, so they are not saved: each run follows the interests as they are then.
func (in *ingestion) followInterests(ctx context.Context) error {
	hasPage := func(interest lists.Interest) bool { return interest.Page != "" }
	in.FollowsNothing = !slices.ContainsFunc(in.triaged.Interests, hasPage)

	var picks []*state.Pick
	for _, story := range in.triaged.Stories {
		if in.isPicked(story.Members) {
			continue
		}
		for _, page := range in.followingPages(story) {
			pick, err := in.headlinePick(story, page)
			if err != nil {
				return err
			}
			picks = append(picks, pick)
		}
	}

	// A story waits until all of its pages have it.
	failed := map[string]bool{}
	for _, pick := range in.putOnPages(ctx, picks) {
		failed[pick.IDs[0]] = true
		in.compareAgain(pick)
	}
	picks = slices.DeleteFunc(picks, func(pick *state.Pick) bool { return failed[pick.IDs[0]] })
	picks = slices.CompactFunc(picks, func(a, b *state.Pick) bool { return a.IDs[0] == b.IDs[0] })
	return in.acknowledge(ctx, picks)
}

// followingPages returns the names of the pages that take the notes of a story's interests.
func (in *ingestion) followingPages(story triage.QueuedStory) []string {
	var names []string
	for _, interest := range story.Interests {
		if interest.Page == "" {
			continue
		}
		name := in.pageFor(interest.Page).Name
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// headlinePick cites a story on a page, with its headline unless the page has that news.
func (in *ingestion) headlinePick(story triage.QueuedStory, page string) (*state.Pick, error) {
	pick := in.newPick(page, story.Members)
	pick.Note = &state.Note{IDs: pick.IDs[:min(len(pick.IDs), maxCitedReports)]}
	isCited := func(item *state.Item) bool {
		return in.pages.Cites(skill.CitedAs(item)) && slices.Contains(in.pages.Catalog.Citing(skill.CitedAs(item)), page)
	}
	if slices.ContainsFunc(story.Items, isCited) {
		return pick, nil
	}

	title := story.Members[0].Title
	if story.Continues != nil && isCited(story.Continues.Item) {
		earlier, err := in.SourceOf(story.Continues.Item)
		if err != nil || notetaker.Retells(title, earlier.Text) {
			return pick, err
		}
	}
	pick.Note.Text = headlineOf(title, story.Excerpt)
	return pick, nil
}

// headlineOf returns an item's title, or else its opening words, as a note.
func headlineOf(title, opening string) string {
	const longestOpening = 200
	if title == "" {
		title = prose.Truncate(opening, longestOpening)
	}
	return prose.Escape(prose.WithoutAddresses(title))
}
