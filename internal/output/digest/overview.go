package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
)

const (
	maxInterestPoints = 3
	minPoints         = 3
	maxPointChars     = 260
)

// Overview is the summary that needs no model: what the leading story of each
// interest says, then what the most outlets say. It has a line for each, and at most maxChars characters.
func Overview(stories []Story, maxChars int, lang string) string {
	words := labelsFor(lang)
	var points []string
	seen := map[string]bool{}
	for _, story := range stories {
		if story.Interest != "" && !seen[story.Interest] && len(points) < maxInterestPoints {
			seen[story.Interest] = true
			points = append(points, fmt.Sprintf(words.onInterest, story.Interest, story.gist()))
		}
	}

	rest := slices.DeleteFunc(slices.Clone(stories), func(story Story) bool {
		return story.Interest != "" || story.RepeatOf != "" || story.gist() == ""
	})
	slices.SortStableFunc(rest, func(a, b Story) int {
		return cmp.Or(b.Outlets-a.Outlets, b.clarity()-a.clarity())
	})
	for i, story := range rest {
		isMostTold := i == 0 && story.Outlets > 1
		switch {
		case len(points) >= minPoints && !isMostTold:
		case story.Outlets > 1:
			points = append(points, fmt.Sprintf(words.fromOutlets, story.Outlets, story.gist()))
		default:
			points = append(points, fmt.Sprintf(words.fromFeed, story.Feed, story.gist()))
		}
	}

	for len(points) > 1 && utf8.RuneCountInString(strings.Join(points, "\n")) > maxChars {
		points = points[:len(points)-1]
	}
	return summary.CutAtSentence(strings.Join(points, "\n"), maxChars)
}

// How well a story's sentence tells the story without its title.
const (
	noSentence = iota
	needsTitle
	standsAlone
)

// clarity takes a whole sentence that repeats two of the title's words to be about the same thing.
func (s *Story) clarity() int {
	isCutOff := strings.HasSuffix(s.Sentence, "…") || strings.HasSuffix(s.Sentence, "...")
	isTooLong := utf8.RuneCountInString(s.Sentence) > maxPointChars
	if s.Sentence == "" || s.Sentence == s.Title || s.Title != "" && (isCutOff || isTooLong) {
		return noSentence
	}
	inSentence := text.Terms(s.Sentence)
	shared := 0
	for _, word := range text.Words(s.Title) {
		if !text.IsStopWord(word) && slices.Contains(inSentence, text.Stem(word)) {
			shared++
		}
	}
	if shared < 2 {
		return needsTitle
	}
	return standsAlone
}

// gist says what happened, in whole sentences.
func (s *Story) gist() string {
	switch s.clarity() {
	case standsAlone:
		return summary.Join(s.Sentence)
	case needsTitle:
		return summary.Join(s.Title, s.Sentence)
	}
	return summary.Join(s.Title)
}
