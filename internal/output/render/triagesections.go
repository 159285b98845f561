package render

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// What the agent reads is the cost of a heartbeat. So only the best stories
// of a triage get a card, which has several lines, and the others get one line.
const (
	maxCards = 10
	// maxGuessCards is how far down the cards go for stories that hold no interest's words.
	maxGuessCards = 4
)

// storySection is the stories under one heading.
type storySection struct {
	heading      string
	page         *vault.PageInfo // that all its stories belong on, or nil
	cards, lines []triage.QueuedStory
	titleLength  int // of a line's headline
}

// storySections is a triage's stories, sorted under their headings.
type storySections struct {
	alerts, wanted *storySection
	forYou         []*storySection // in the order of their best stories
	rest, sunk     *storySection

	// nowGiven has the pages whose Now has been written.
	nowGiven map[string]bool
}

func sortIntoSections(stories []triage.QueuedStory) *storySections {
	s := &storySections{
		alerts:   &storySection{heading: "Alerts", titleLength: lineTitleLength},
		wanted:   &storySection{heading: "Saved or starred", titleLength: lineTitleLength},
		rest:     &storySection{heading: "The rest", titleLength: lineTitleLength},
		sunk:     &storySection{heading: "Not wanted", titleLength: sunkTitleLength},
		nowGiven: map[string]bool{},
	}
	cards := 0
	cardsOf := map[*lists.Interest]int{}
	share := cardsForEach(stories)
	for _, story := range stories {
		isGuess := story.Interest == nil && !continuesRecorded(story)
		limit := maxCards
		if isGuess {
			limit = maxGuessCards
		}
		switch {
		case story.Alert:
			s.alerts.add(story, story.ForYou && len(s.alerts.cards) < maxCards)
		case story.Members[0].Wanted:
			s.wanted.add(story, story.ForYou && len(s.wanted.cards) < maxCards)
		case story.Sunk:
			s.sunk.add(story, false)
		case story.ForYou && cards < limit && cardsOf[story.Interest] < share:
			s.sectionFor(story).add(story, true)
			cards++
			cardsOf[story.Interest]++
		case story.ForYou && !isGuess:
			s.sectionFor(story).add(story, false)
		default:
			s.rest.add(story, false)
		}
	}
	return s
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

// sectionFor returns the section of a story's page or, if it has none, of its interest.
func (s *storySections) sectionFor(story triage.QueuedStory) *storySection {
	heading := "For you"
	if story.Page != nil {
		heading += ": " + pageLink(story.Page)
	} else if story.Interest != nil {
		heading += ": " + prose.Escape(prose.Truncate(story.Interest.Text, nameLength))
	}
	for _, section := range s.forYou {
		if section.heading == heading {
			return section
		}
	}
	section := &storySection{heading: heading, page: story.Page, titleLength: lineTitleLength}
	s.forYou = append(s.forYou, section)
	return section
}

func (section *storySection) add(story triage.QueuedStory, asCard bool) {
	if asCard {
		section.cards = append(section.cards, story)
	} else {
		section.lines = append(section.lines, story)
	}
}

// draw writes some sections, of which those with no story take no room.
func (s *storySections) draw(sections ...*storySection) string {
	var out strings.Builder
	for _, part := range sections {
		entries := s.nowOnce(part.page, "now: ")
		for _, story := range part.cards {
			var page []string
			if part.page == nil && story.Page != nil {
				page = append([]string{"- page: " + pageLink(story.Page) + "\n"}, s.nowOnce(story.Page, "- now: ")...)
			}
			entries = append(entries, storyCard(story, page))
		}
		for _, story := range part.lines {
			entries = append(entries, storyLine(story, part))
		}
		out.WriteString(section(part.heading, entries))
	}
	return out.String()
}

// nowOnce returns the line that gives a page's Now, unless it has none or that has been written.
// It spares the agent reading the page before it writes there.
func (s *storySections) nowOnce(page *vault.PageInfo, label string) []string {
	if page == nil || page.Now == "" || s.nowGiven[page.Name] {
		return nil
	}
	s.nowGiven[page.Name] = true
	if page.NowDate == "" {
		return []string{label + page.Now + "\n"}
	}
	return []string{label + page.Now + " (as of " + page.NowDate + ")\n"}
}
