package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// What the agent reads is the cost of a heartbeat. So only the best stories
// of a page get a card, which has several lines, and the others get one line.
const (
	maxCards = 10
	// maxGuessCards is how far down the cards go for stories that hold no interest's words.
	maxGuessCards = 4

	// These lengths are in characters.
	cardTitleLength   = 160
	cardExcerptLength = 240
	lastNoteLength    = 100
	lineTitleLength   = 90
	sunkTitleLength   = 50
	shortNameLength   = 30
)

func storySections(stories []triage.QueuedStory) string {
	var cards, rest, sunk []string
	var alsoForYou []triage.QueuedStory
	cardsOf := map[*lists.Interest]int{}
	share := cardsForEach(stories)
	for _, story := range stories {
		limit := maxGuessCards
		if story.Interest != nil || story.Continues != nil && len(story.Continues.Pages) > 0 {
			limit = maxCards
		}
		switch {
		case story.Sunk:
			sunk = append(sunk, storyLine(story, sunkTitleLength)+"\n")
		case story.ForYou && len(cards) < limit && cardsOf[story.Interest] < share:
			cards = append(cards, storyCard(story))
			cardsOf[story.Interest]++
		case story.Interest != nil:
			alsoForYou = append(alsoForYou, story)
		default:
			rest = append(rest, storyLine(story, lineTitleLength)+lineRemark(story, "")+"\n")
		}
	}
	return section("For you", cards) + interestSections(alsoForYou) +
		section("The rest", rest) + section("Not wanted", sunk)
}

// cardsForEach returns the most cards that one interest may have, so that a busy one leaves some for the others.
func cardsForEach(stories []triage.QueuedStory) int {
	counts := map[*lists.Interest]int{}
	for _, story := range stories {
		if story.Interest != nil {
			counts[story.Interest]++
		}
	}
	for share := 1; share < maxCards; share++ {
		total := 0
		for _, count := range counts {
			total += min(count, share)
		}
		if total >= maxCards {
			return share
		}
	}
	return maxCards
}

// interestSections gives a line to each story, under a heading that names its interest and its page only once.
func interestSections(stories []triage.QueuedStory) string {
	var interests []*lists.Interest
	lines := map[*lists.Interest][]string{}
	pages := map[*lists.Interest]string{}
	for _, story := range stories {
		interest := story.Interest
		if lines[interest] == nil {
			interests = append(interests, interest)
			if interest.Page != "" && story.Page != nil {
				pages[interest] = story.Page.Name
			}
		}
		line := storyLine(story, lineTitleLength) + lineRemark(story, pages[interest])
		lines[interest] = append(lines[interest], line+"\n")
	}
	var sections strings.Builder
	for _, interest := range interests {
		heading := "More on " + prose.Escape(prose.Truncate(interest.Text, 2*shortNameLength))
		if pages[interest] != "" {
			heading += ", for " + wikiLinks([]string{pages[interest]})
		}
		sections.WriteString(section(heading, lines[interest]))
	}
	return sections.String()
}

// headline is an item's title or, for an untitled post, its opening words.
func headline(item skill.Item, length int) string {
	return prose.Escape(prose.Truncate(cmp.Or(item.Title, item.Opening, "(untitled)"), length))
}

// storyCard ends with a blank line.
func storyCard(story triage.QueuedStory) string {
	lead := story.Members[0]
	source := prose.Escape(prose.Truncate(lead.Feed, 2*shortNameLength))
	if story.Outlets > 1 {
		source += ", and " + prose.Count(story.Outlets-1, "more outlet")
	}
	if lead.Published != nil {
		source = lead.Published.Format(time.DateOnly) + " — " + source
	}
	why := story.Why
	if story.Outlets > 1 {
		why = why[:len(why)-1] // the outlets are counted above
	}

	lines := []string{
		"### " + headline(lead, cardTitleLength),
		"- " + source + " — id: " + lead.ID,
		"- why: " + prose.Escape(strings.Join(why, "; ")),
	}
	if story.Page != nil {
		lines = append(lines, "- page: "+describePage(story.Page))
	}
	if story.OtherPage != nil {
		lines = append(lines, "- or page: "+describePage(story.OtherPage))
	}
	if len(story.RecordedIn) > 0 {
		lines = append(lines, "- recorded in: "+wikiLinks(story.RecordedIn))
	}
	if story.Continues != nil {
		lines = append(lines, "- "+continuation(story.Continues))
	}
	isAllInHeadline := lead.Excerpt == cmp.Or(lead.Title, prose.Truncate(lead.Opening, cardTitleLength))
	if lead.Excerpt != "" && !isAllInHeadline {
		lines = append(lines, "> "+prose.Escape(prose.Truncate(lead.Excerpt, cardExcerptLength)))
	}
	return strings.Join(lines, "\n") + "\n\n"
}

func describePage(page *vault.PageInfo) string {
	link := wikiLinks([]string{page.Name})
	switch {
	case page.Path == "":
		return link + ", not started yet"
	case page.LastNoted != "":
		note := prose.Truncate(prose.Clean(page.LastNote), lastNoteLength)
		return link + ", last noted " + page.LastNoted + ": " + note
	}
	return link
}

func continuation(earlier *triage.Continuation) string {
	text := "continues " + earlier.Item.ID
	switch {
	case len(earlier.Pages) > 0:
		return text + ", recorded in " + wikiLinks(earlier.Pages[:1])
	case earlier.Skipped:
		return text + ", skipped"
	}
	return text
}

// storyLine is the id and the headline of a story's lead, and the number of its other reports.
func storyLine(story triage.QueuedStory, length int) string {
	lead := story.Members[0]
	line := lead.ID + " "
	if skill.NeedsFeedName(lead.Title) {
		line += prose.Escape(prose.Truncate(lead.Feed, shortNameLength)) + ": "
	}
	line += headline(lead, length)
	if len(story.Members) > 1 {
		line += fmt.Sprintf(" (+%d)", len(story.Members)-1)
	}
	return line
}

// lineRemark is the one thing most worth knowing of a story that gets only a line.
// It leaves out a page that the heading has named.
func lineRemark(story triage.QueuedStory, namedPage string) string {
	switch {
	case len(story.RecordedIn) > 0:
		return " — recorded in " + wikiLinks(story.RecordedIn[:1])
	case story.Continues != nil:
		return " — " + continuation(story.Continues)
	case story.Page != nil && story.Page.Name != namedPage:
		return " — " + wikiLinks([]string{story.Page.Name})
	case story.OtherPage != nil:
		return " — " + wikiLinks([]string{story.OtherPage.Name})
	}
	return ""
}
