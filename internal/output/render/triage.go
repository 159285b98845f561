package render

import (
	"context"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
)

// triagePage is the output of one triage.
type triagePage struct {
	BatchID string        `json:"batch"` // present even when it is empty
	Stories []storyObject `json:"stories"`
	queueReport

	batch   state.Batch
	stories []triage.QueuedStory
}

// storyObject is a story in JSON.
type storyObject struct {
	Why         string            `json:"why"`
	ForYou      bool              `json:"for_you"`
	Alert       bool              `json:"alert,omitempty"`
	Outlets     int               `json:"outlets"`
	Interest    string            `json:"interest,omitempty"`
	Page        string            `json:"page,omitempty"`
	OtherPage   string            `json:"other_page,omitempty"`
	Continues   *continuedObject  `json:"continues,omitempty"`
	Disagreeing []string          `json:"disagreeing,omitempty"` // ids
	Items       []skill.ShownItem `json:"items"`
}

type continuedObject struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	RecordedIn []string `json:"recorded_in"`
	Skipped    bool     `json:"skipped"`
}

// Triaged prints the changes and the best stories that fit, and keeps them as a batch.
func (p Printer) Triaged(ctx context.Context, triaged *triage.Result) error {
	problems := fitAside(p, triaged.Problems)
	pageOf := func(shown int) *triagePage {
		page := p.newTriagePage(triaged, shown)
		page.Errors = problems
		return page
	}
	if triaged.Unreachable {
		return p.unreachable(pageOf(0))
	}
	draw := func(shown int) string { return p.drawTriage(pageOf(shown), triaged) }
	count := len(triaged.Changes) + len(triaged.Stories)
	shown, err := p.fitShrinking(count, draw, func() bool { return shrinkTriage(triaged) })
	if err != nil {
		return err
	}
	page := pageOf(shown)
	return triaged.HandOver(ctx, page.batch, func() error { return p.write(p.drawTriage(page, triaged)) })
}

// newTriagePage takes the changes first, and then the stories.
func (p Printer) newTriagePage(triaged *triage.Result, shown int) *triagePage {
	changes := min(shown, len(triaged.Changes))
	page := &triagePage{Stories: []storyObject{}, stories: triaged.Stories[:shown-changes]}
	page.Updated = triaged.Changes[:changes]
	page.Unprinted = triaged.Unprinted
	page.Notes = p.unprintedNotes(triaged.Unprinted)
	printed := slices.Clone(page.Updated)
	for _, story := range page.stories {
		printed = append(printed, story.Members...)
		page.Stories = append(page.Stories, newStoryObject(story))
	}
	page.Waiting = triaged.Total - len(printed)
	page.batch = triaged.Batch(printed)
	if triaged.Keep {
		page.Batch = page.batch.ID
		page.BatchID = page.batch.ID
		page.Next = p.Voice.Say(ackCall(page.Batch))
	}
	return page
}

func newStoryObject(story triage.QueuedStory) storyObject {
	object := storyObject{
		Why:     strings.Join(story.Why, "; "),
		ForYou:  story.ForYou,
		Alert:   story.Alert,
		Outlets: story.Outlets,
		Items:   story.Members,
	}
	for _, item := range story.Dissenters {
		object.Disagreeing = append(object.Disagreeing, item.ID)
	}
	if story.Interest != nil {
		object.Interest = story.Interest.Text
	}
	if story.Page != nil {
		object.Page = story.Page.Name
	}
	if story.OtherPage != nil {
		object.OtherPage = story.OtherPage.Name
	}
	if earlier := story.Continues; earlier != nil {
		object.Continues = &continuedObject{earlier.Item.ID, earlier.Item.Title, earlier.Pages, earlier.Skipped}
	}
	return object
}

// shrinkTriage makes room for the first entry. It reports false when it cannot.
func shrinkTriage(triaged *triage.Result) bool {
	if len(triaged.Interests) > 0 {
		triaged.Interests = nil
		return true
	}
	if len(triaged.Changes) > 0 {
		return shrink(&triaged.Changes[0])
	}
	story := &triaged.Stories[0]
	shrunk := story.ForYou || len(story.Dissenters) > 0
	story.Dissenters = nil
	story.ForYou = false
	story.Interest = nil
	for i := range story.Members {
		shrunk = shrunk || story.Members[i].Excerpt != ""
		story.Members[i].Excerpt = ""
	}
	if !shrunk && len(story.Members) > 1 {
		// The other reports stay queued.
		story.Members = story.Members[:len(story.Members)/2]
		return true
	}
	return shrunk || shrink(&story.Members[0])
}

func (p Printer) drawTriage(page *triagePage, triaged *triage.Result) string {
	if p.JSON {
		return jsonLine(page)
	}
	var out strings.Builder
	if triaged.Total == 0 {
		out.WriteString("(no new items)\n")
	} else {
		out.WriteString(interestsLine(triaged.Interests))
	}
	var changes []string
	for _, change := range page.Updated {
		changes = append(changes, updateLine(change))
	}
	sections := sortIntoSections(page.stories)
	out.WriteString(sections.draw(sections.alerts, sections.wanted))
	out.WriteString(section("Changed", changes))
	out.WriteString(sections.draw(sections.forYou...))
	out.WriteString(sections.draw(sections.rest, sections.sunk))
	return out.String() + page.ending()
}

// section is empty when it has no entries, and otherwise ends with a blank line.
func section(heading string, entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	return "## " + heading + "\n" + strings.TrimRight(strings.Join(entries, ""), "\n") + "\n\n"
}
