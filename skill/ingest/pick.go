package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxJudged is how many stories one run puts to the model, the best first. It leaves tokens for writing the notes.
const maxJudged = 8 * notetaker.LinesPerCall

// pickable is a story or a changed item that the model may pick.
type pickable struct {
	line  notetaker.Line
	items []skill.Item
	was   string
}

// pickWithModel has the model choose among the triage's lines, and acknowledges those that it passes over.
func (in *ingestion) pickWithModel(ctx context.Context) error {
	candidates := in.candidates()
	owner := in.describeOwner()
	judged := 0
	for chunk := range slices.Chunk(candidates, notetaker.LinesPerCall) {
		in.Core.ShowProgress("judging stories", judged, len(candidates))
		judged += len(chunk)
		lines := make([]notetaker.Line, len(chunk))
		for i := range chunk {
			lines[i] = chunk[i].line
		}
		picks, err := notetaker.Pick(ctx, in.model, owner, lines)
		if err != nil {
			in.failures = append(in.failures, fmt.Errorf("picking stories: %w", err))
			continue
		}
		if err := in.takePicks(ctx, chunk, picks); err != nil {
			return err
		}
	}
	in.Core.ShowProgress("", 0, 0)
	return nil
}

func (in *ingestion) takePicks(ctx context.Context, candidates []pickable, picks notetaker.Picks) error {
	var passed []skill.Item
	for _, candidate := range candidates {
		page, isPicked := picks.Pages[candidate.line.ID]
		if isPicked {
			pick := in.newPick(page, candidate.items)
			pick.Was = candidate.was
			in.picks = append(in.picks, pick)
		} else if picks.Whole {
			passed = append(passed, candidate.items...)
		}
	}
	if !picks.Whole {
		in.failures = append(in.failures, fmt.Errorf("picking stories: %w", errPartlyUnusable))
	}
	in.Skipped += len(passed)
	return in.save(ctx, in.triaged.Batch(passed).Positions)
}

// candidates returns the changes, of which a page may need correcting, and then the stories.
// The model is told of no page but its own, not even by name.
func (in *ingestion) candidates() []pickable {
	var candidates []pickable
	for _, change := range in.triaged.Changes {
		line := notetaker.Line{
			ID:       change.ID,
			Headline: change.Title + ": " + change.Excerpt,
			Feed:     change.Feed,
			Page:     in.firstOwnPage(change.RecordedIn),
			Remark:   "an earlier report that has been changed",
		}
		candidates = append(candidates, pickable{line: line, items: []skill.Item{change.Item}, was: change.Was})
	}
	for _, story := range in.triaged.Stories {
		candidates = append(candidates, pickable{line: in.lineOf(story), items: story.Members})
	}
	candidates = slices.DeleteFunc(candidates, func(c pickable) bool { return in.isPicked(c.items) })
	return candidates[:min(len(candidates), maxJudged)]
}

func (in *ingestion) lineOf(story triage.QueuedStory) notetaker.Line {
	lead := story.Members[0]
	line := notetaker.Line{ID: lead.ID, Headline: cmp.Or(lead.Title, story.Excerpt), Feed: lead.Feed, Outlets: story.Outlets}
	if story.Interest != nil {
		line.Interest = story.Interest.Text
	}
	if story.Page != nil {
		line.Page = story.Page.Name
	}
	switch {
	case story.Sunk:
		line.Remark = "a topic that is not wanted"
	case in.firstOwnPage(story.RecordedIn) != "":
		line.Remark = "already recorded"
	case story.Continues != nil && in.firstOwnPage(story.Continues.Pages) != "":
		line.Remark = "continues a recorded story"
	}
	return line
}

func (in *ingestion) firstOwnPage(names []string) string {
	for _, name := range names {
		if page, found := in.pages.Catalog.Find(name); found && page.Writable {
			return page.Name
		}
	}
	return ""
}

func (in *ingestion) describeOwner() notetaker.Owner {
	var owner notetaker.Owner
	for _, interest := range in.triaged.Interests {
		switch {
		case interest.Not:
			owner.NotWanted = append(owner.NotWanted, interest.Text)
		case interest.Page != "":
			owner.Interests = append(owner.Interests, interest.Text+" (page: "+interest.Page+")")
		default:
			owner.Interests = append(owner.Interests, interest.Text)
		}
	}

	own := slices.DeleteFunc(slices.Clone(in.pages.All), func(page vault.PageInfo) bool { return !page.Writable })
	slices.SortStableFunc(own, func(a, b vault.PageInfo) int { return strings.Compare(b.LastNoted, a.LastNoted) })
	for _, page := range own {
		owner.Pages = append(owner.Pages, page.Name)
	}
	return owner
}
