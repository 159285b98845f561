// Package digest chooses the stories of a briefing and lays it out, as Markdown
// or HTML. Every text it is given is untrusted, and is escaped here.
package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Section says why a story is in the digest.
type Section string

// The sections, in the order in which they are shown.
const (
	ForYou     Section = "for_you"     // it matches an interest, a page, or what the owner has kept
	WidelyTold Section = "widely_told" // several outlets tell it
	Other      Section = "other"
	Skipped    Section = "skipped" // the agent read it and recorded nothing
)

// Digest is a briefing, ready to be written.
type Digest struct {
	Day       string       `json:"day"`
	Since     string       `json:"since,omitempty"` // the first day of a digest that covers several
	Items     int          `json:"item_count"`      // stories, shown or not
	Sources   int          `json:"source_count"`
	Waiting   int          `json:"waiting_count,omitempty"` // newer items, which tomorrow's digest will have
	PageCount int          `json:"page_count,omitempty"`    // that gained something, shown or not
	Pages     []NotedPage  `json:"vault_changes,omitempty"`
	Summary   string       `json:"summary"` // a line for each paragraph
	Stories   []ShownStory `json:"items"`   // section by section
	Methods   []string     `json:"methods"`
	Failed    []string     `json:"failed_feeds"`
	File      string       `json:"file,omitempty"`
}

// ShownStory is one numbered item.
type ShownStory struct {
	ID         string       `json:"id"`
	Title      string       `json:"title"`
	SourceLink              // of the report that stands for the story
	Published  time.Time    `json:"published,omitzero"`
	Sentence   string       `json:"sentence"`
	AlsoIn     []SourceLink `json:"also_in"`             // one for each other feed or site
	RepeatOf   string       `json:"repeat_of,omitempty"` // the feed that had the story on an earlier day
	Outlets    int          `json:"outlets"`
	Section    Section      `json:"section"`
	Interest   string       `json:"interest,omitempty"`
	Pages      []string     `json:"recorded_in,omitempty"` // the vault pages that cite it
}

// SourceLink is an outlet's report of a story.
type SourceLink struct {
	Feed string `json:"feed"`
	Link string `json:"link"`
}

const (
	maxOutlets     = 12
	maxFailedFeeds = 10
	maxTitleChars  = 200
	openingChars   = 80 // of a post that has no title
)

// RemoveLinks leaves no URL in the digest, also none that its text spells out.
func (d *Digest) RemoveLinks() {
	points := strings.Split(d.Summary, "\n")
	for i, point := range points {
		points[i] = link.Remove(point)
	}
	d.Summary = strings.Join(points, "\n")
	for i := range d.Stories {
		story := &d.Stories[i]
		story.Title = link.Remove(story.Title)
		story.Sentence = link.Remove(story.Sentence)
		story.Link = ""
		for j := range story.AlsoIn {
			story.AlsoIn[j].Link = ""
		}
	}
	for i := range d.Pages {
		page := &d.Pages[i]
		page.Now = link.Remove(page.Now)
		page.Latest = link.Remove(page.Latest)
		for j := range page.Notes {
			note := &page.Notes[j]
			note.Text = link.Remove(note.Text)
			for k := range note.Sources {
				note.Sources[k].Link = ""
			}
		}
	}
}

// The functions below give plain text, which Markdown and HTML each escape in their own way.

func (d *Digest) title(words *labels) string {
	if d.Since == "" || d.Since == d.Day {
		return words.title + titleDash + d.Day
	}
	return words.title + titleDash + fmt.Sprintf(words.period, d.Since, d.Day)
}

func (d *Digest) counts(words *labels) string {
	counts := words.empty
	if d.Items > 0 {
		counts = fmt.Sprintf(words.counts, words.items(d.Items), words.sources(d.Sources))
	}
	if d.Waiting > 0 {
		counts += " " + words.waiting(d.Waiting)
	}
	return counts
}

// headingBefore returns the heading of the section that a story opens, or "".
func (d *Digest) headingBefore(index int, words *labels) string {
	section := d.Stories[index].Section
	switch {
	case index > 0 && d.Stories[index-1].Section == section:
		return ""
	case section == ForYou:
		return words.forYou
	case section == WidelyTold:
		return words.widelyTold
	case section == Skipped:
		return words.skipped
	case index == 0 && len(d.Pages) == 0:
		return words.onlyItems
	}
	return words.otherItems
}

func (d *Digest) storiesLeftOut(words *labels) string {
	if d.Items <= len(d.Stories) {
		return ""
	}
	return words.moreItems(d.Items - len(d.Stories))
}

func (d *Digest) footer(words *labels) string {
	var sentences []string
	if d.Items > 0 {
		sentences = append(sentences, fmt.Sprintf(words.method, strings.Join(d.Methods, ", ")))
	}
	if len(d.Failed) > 0 {
		sentences = append(sentences, fmt.Sprintf(words.failed, prose.Some(d.Failed, maxFailedFeeds)))
	}
	return strings.Join(sentences, " ")
}

// headline gives a post with no title, as on Mastodon, its opening words.
// One whose title is only those words, cut short, gets the whole sentence.
func (s *ShownStory) headline(words *labels) string {
	title := s.Title
	if opening, isCut := strings.CutSuffix(title, "…"); isCut && strings.HasPrefix(s.Sentence, opening) {
		title = s.Sentence
	}
	return cmp.Or(prose.Truncate(title, maxTitleChars), prose.Truncate(s.Sentence, openingChars), words.untitled)
}

func (s *ShownStory) byline(words *labels) string {
	date := words.undated
	if !s.Published.IsZero() {
		date = s.Published.Format(time.DateOnly)
	}
	byline := s.Feed + ", " + date
	if s.Interest != "" {
		byline += " · " + s.Interest
	}
	return byline
}

// bodyOf is the line under a story's headline, or "" if it would only repeat that or a note.
func (d *Digest) bodyOf(s *ShownStory, words *labels) string {
	if s.RepeatOf != "" {
		return fmt.Sprintf(words.repeat, s.RepeatOf)
	}
	if s.Sentence == s.Title || s.Sentence == s.headline(words) || d.hasNoteOn(s) {
		return ""
	}
	return s.Sentence
}

// otherOutlets lists the outlets with the given function, and counts those that are too many.
func (s *ShownStory) otherOutlets(write func(SourceLink) string) string {
	names := make([]string, len(s.AlsoIn))
	for i, other := range s.AlsoIn {
		names[i] = write(other)
	}
	return prose.Some(names, maxOutlets)
}

// isAt reports whether one of the story's reports has this address, tracking parameters aside.
func (s *ShownStory) isAt(address string) bool {
	address = link.Canonical(address)
	isSame := func(report SourceLink) bool { return report.Link != "" && link.Canonical(report.Link) == address }
	return isSame(s.SourceLink) || slices.ContainsFunc(s.AlsoIn, isSame)
}
