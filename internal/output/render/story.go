package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/vault"
)

// These lengths are in characters.
const (
	cardTitleLength   = 160
	cardExcerptLength = 160
	lineTitleLength   = 90
	sunkTitleLength   = 50
	nameLength        = 60
	shortNameLength   = 30
)

// headline is an item's title or, for an untitled post, its opening words.
func headline(item skill.ShownItem, length int) string {
	return prose.Escape(prose.Truncate(cmp.Or(item.Title, item.Opening, "(untitled)"), length))
}

// storyCard ends with a blank line. pageLines name the story's page where its heading does not.
func storyCard(story triage.QueuedStory, pageLines []string) string {
	lead := story.Members[0]
	source := prose.Escape(prose.Truncate(lead.Feed, nameLength))
	why := story.Why
	if story.Outlets > 1 {
		source += ", and " + prose.Count(story.Outlets-1, "more outlet")
		why = why[:len(why)-1] // the last reason counts the outlets too
	}
	if lead.Published != nil {
		source = lead.Published.Format(time.DateOnly) + " — " + source
	}

	var card strings.Builder
	card.WriteString("### " + headline(lead, cardTitleLength) + "\n")
	card.WriteString("- " + source + " — id: " + lead.ID + "\n")
	card.WriteString("- why: " + prose.Escape(strings.Join(why, "; ")) + "\n")
	card.WriteString(strings.Join(pageLines, ""))
	if story.OtherPage != nil {
		card.WriteString("- or page: " + pageLink(story.OtherPage) + "\n")
	}
	if len(story.RecordedIn) > 0 {
		card.WriteString("- recorded in: " + wikiLinks(story.RecordedIn) + "\n")
	}
	if continuesRecorded(story) {
		card.WriteString("- " + continuation(story.Continues) + "\n")
	}
	card.WriteString(dissentLines(story, "- "))
	isAllInHeadline := lead.Excerpt == cmp.Or(lead.Title, prose.Truncate(lead.Opening, cardTitleLength))
	if lead.Excerpt != "" && !isAllInHeadline {
		card.WriteString("> " + prose.Escape(prose.Truncate(lead.Excerpt, cardExcerptLength)) + "\n")
	}
	return card.String() + "\n"
}

func pageLink(page *vault.PageInfo) string {
	link := wikiLinks([]string{page.Name})
	if page.Path == "" {
		return link + ", not started yet"
	}
	return link
}

// continuesRecorded reports whether a page has an earlier report of a story.
// An earlier report that was skipped is not worth telling the agent of.
func continuesRecorded(story triage.QueuedStory) bool {
	return story.Continues != nil && len(story.Continues.Pages) > 0
}

func continuation(earlier *triage.Continuation) string {
	return "continues " + earlier.Item.ID + ", recorded in " + wikiLinks(earlier.Pages[:1])
}

// dissentLines gives the headlines that disagree with a story's lead, which its count of reports would hide.
func dissentLines(story triage.QueuedStory, indent string) string {
	var lines strings.Builder
	for _, item := range story.Dissenters {
		lines.WriteString(indent + "differs: " + item.ID + " " + headline(item, cardTitleLength) + "\n")
	}
	return lines.String()
}

// storyLine is the id and the headline of a story's lead, and the number of its other reports.
func storyLine(story triage.QueuedStory, in *storySection) string {
	lead := story.Members[0]
	line := lead.ID + " "
	if grouping.NeedsFeedName(lead.Title) && !strings.Contains(lead.Title, lead.Feed) {
		line += prose.Escape(prose.Truncate(lead.Feed, shortNameLength)) + ": "
	}
	if len(story.Dissenters) > 0 {
		line += headline(lead, cardTitleLength) // the word that they disagree on may come late
	} else {
		line += headline(lead, in.titleLength)
	}
	if len(story.Members) > 1 {
		line += fmt.Sprintf(" (+%d)", len(story.Members)-1)
	}
	if !story.Sunk {
		line += lineRemark(story, in.page != nil)
	}
	return line + "\n" + dissentLines(story, "  ")
}

// lineRemark is the one thing most worth knowing of a story that gets only a line.
func lineRemark(story triage.QueuedStory, headingNamesPage bool) string {
	switch {
	case len(story.RecordedIn) > 0:
		return " — recorded in " + wikiLinks(story.RecordedIn[:1])
	case continuesRecorded(story):
		return " — " + continuation(story.Continues)
	case story.Page != nil && !headingNamesPage:
		return " — " + wikiLinks([]string{story.Page.Name})
	case story.OtherPage != nil:
		return " — or " + wikiLinks([]string{story.OtherPage.Name})
	}
	return ""
}
