package digest

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
)

const (
	// inSight is how many stories a reader sees right below the summary.
	inSight = 3
	// minSummarized is the fewest stories that are slower to scan than a summary of them.
	minSummarized     = 7
	maxInterestPoints = 3
	// minHeadlineChars is the least that a title needs to say what happened. "v2.3" has less.
	minHeadlineChars = 30
	maxPointChars    = 260
)

// Overview is the summary that needs no model. It brings up what the reader would have to scroll
// to: the leading story of each further interest, and what the most outlets tell. It has a line for
// each and at most maxChars characters, and is empty if the notes and the first stories have all that.
func (d *Digest) Overview(maxChars int, lang string) string {
	if len(d.Stories) < minSummarized {
		return ""
	}
	words := labelsFor(lang)
	var points []string
	isTold := map[string]bool{} // by interest
	isOutOfSight := func(i int) bool { return i >= inSight && !d.hasNoteOn(&d.Stories[i]) }
	mostTold := 0
	for i, story := range d.Stories {
		if story.Section != ForYou && story.Section != WidelyTold {
			break
		}
		if story.Outlets > d.Stories[mostTold].Outlets {
			mostTold = i
		}
		if story.Interest == "" || isTold[story.Interest] {
			continue
		}
		isTold[story.Interest] = true
		if isOutOfSight(i) && len(points) < maxInterestPoints {
			points = append(points, fmt.Sprintf(words.onInterest, story.Interest, story.gist()))
		}
	}
	if story := d.Stories[mostTold]; story.Section == WidelyTold && isOutOfSight(mostTold) {
		points = append(points, fmt.Sprintf(words.fromOutlets, story.Outlets, story.gist()))
	}

	for len(points) > 1 && utf8.RuneCountInString(strings.Join(points, "\n")) > maxChars {
		points = points[:len(points)-1]
	}
	return sentence.Cut(strings.Join(points, "\n"), maxChars)
}

// gist says what happened: the headline, with the story's sentence if the headline is too short to tell.
func (s *ShownStory) gist() string {
	gist := sentence.Join(s.Title)
	if utf8.RuneCountInString(s.Title) < minHeadlineChars && s.Sentence != s.Title {
		gist = sentence.Join(s.Title, s.Sentence)
	}
	return cmp.Or(sentence.Cut(gist, maxPointChars), s.Feed)
}

// SetSummary takes a model's summary, without the sentences that only repeat the story right below it.
func (d *Digest) SetSummary(text string) {
	d.Summary = summary.WithoutRepeats(text, d.Stories[0].Title+" "+d.Stories[0].Sentence)
}
