package ingest

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	// maxExcerpts is how many of the best stories are picked by more than a headline.
	maxExcerpts = 100
	// maxDissenters is how many contradicting reports go with a story. Any more wait for the next run.
	maxDissenters = 3
)

// candidate is a story, or a changed item, that the model may pick.
type candidate struct {
	line       notetaker.Line
	items      []*state.Item // the first leads
	dissenting []*state.Item // those of them that contradict the rest
	required   []*state.Item // those that are recorded whatever the model thinks
	was        string        // what a changed item used to say
	// page is the model's choice. It is set beforehand for what must be read even if it is not picked.
	page string
}

// candidatesIn returns the changes, for which a page may need correcting, and then the stories.
//
// It also returns the new items that a page already cites. A run that was killed after
// writing leaves such items, and a model would word their notes anew.
func candidatesIn(triaged *triage.Result, r *recorder) (candidates []*candidate, recorded []*state.Item, err error) {
	for _, change := range triaged.Changes {
		item, err := r.db.Items.ByID(change.ID)
		if err != nil {
			return nil, nil, err
		}
		line := notetaker.Line{
			ID:       change.ID,
			Date:     dateOf(item),
			Headline: change.Title,
			Excerpt:  change.Excerpt,
			Feed:     change.Feed,
			Page:     r.firstPageCiting(item),
			Remark:   "an earlier report that has been changed",
		}
		// Only beside the page's notes can the model tell whether a change matters.
		c := &candidate{line: line, items: []*state.Item{item}, was: change.Was, page: line.Page}
		candidates = append(candidates, c)
	}

	for i, story := range triaged.Stories {
		var cited []*state.Item
		if len(story.RecordedIn) > 0 {
			cited = slices.DeleteFunc(slices.Clone(story.Items), func(item *state.Item) bool {
				return r.firstPageCiting(item) == ""
			})
		}
		recorded = append(recorded, cited...)
		if len(cited) == len(story.Items) {
			continue
		}
		c := newCandidate(story, cited, r)
		if i >= maxExcerpts || story.Sunk {
			c.line.Excerpt = ""
		}
		candidates = append(candidates, c)
	}
	return candidates, recorded, nil
}

// newCandidate makes one of a story's items that are not yet cited.
func newCandidate(story triage.QueuedStory, cited []*state.Item, r *recorder) *candidate {
	isCited := func(item *state.Item) bool { return slices.Contains(cited, item) }
	agreeing, dissenting := grouping.SplitSides(story.Items)
	agreeing = slices.DeleteFunc(agreeing, isCited)
	dissenting = slices.DeleteFunc(dissenting, isCited)
	c := &candidate{dissenting: dissenting[:min(len(dissenting), maxDissenters)]}
	c.items = slices.Concat(agreeing, c.dissenting)
	c.line = lineOf(story, c.items[0])
	if len(agreeing) > 0 && len(dissenting) > 0 {
		c.line.Dissent = dissenting[0].Title
	}

	// A page that tells one side of a story must get the other.
	citingPage := ""
	if len(cited) > 0 {
		citingPage = r.firstPageCiting(cited[0])
	} else if story.Continues != nil {
		citingPage = r.firstPageCiting(story.Continues.Item)
		if citingPage != "" && contradicts(c.items[0].Title, story.Continues.Item.Title) {
			c.required = append(c.required, c.items[0])
		}
	}
	if citingPage != "" {
		c.required = append(c.required, c.dissenting...)
		c.line.Remark = "continues a recorded story"
	}
	for _, item := range c.items {
		if item.Wanted {
			c.required = append(c.required, item)
			c.line.Remark = "the owner saved it, so pick it"
		}
	}
	if len(c.required) > 0 {
		c.page = cmp.Or(citingPage, c.line.Page, savedPage)
	}
	return c
}

func lineOf(story triage.QueuedStory, lead *state.Item) notetaker.Line {
	member := story.Members[slices.Index(story.Items, lead)]
	line := notetaker.Line{
		ID:       lead.ID,
		Date:     dateOf(lead),
		Headline: notetaker.Headline(lead.Title, member.Opening),
		Excerpt:  member.Opening,
		Feed:     member.Feed,
		Outlets:  story.Outlets,
	}
	if story.Interest != nil {
		line.Interest = story.Interest.Text
	}
	if story.Page != nil {
		line.Page = story.Page.Name
	}
	if story.Sunk {
		line.Remark = "a topic that is not wanted"
	}
	return line
}

func dateOf(item *state.Item) string { return item.When().Format(time.DateOnly) }
