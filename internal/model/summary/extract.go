// Package summary summarises feed items: by their leading sentences, which is
// free and deterministic, or with a chat model that falls back to them.
package summary

import (
	"cmp"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
)

const (
	maxSentenceChars = 400
	minProseWords    = 9 // anything shorter that has no full stop is a label
)

// Extract returns the leading sentences of an HTML body as one line of plain
// text, or the title when it has none. Each is at most 400 characters long.
func Extract(title, html string, count int) string {
	title = prose.Clean(title)
	count = max(1, count)
	sentences, labels := readOpening(title, html, maxChatter+count)
	if len(sentences) == 0 {
		sentences = labels
	} else {
		sentences = withoutChatter(sentences, title)
	}
	line := ""
	for _, next := range sentences[:min(len(sentences), count)] {
		line = sentence.Append(line, prose.Truncate(next, maxSentenceChars))
	}
	return cmp.Or(line, prose.Truncate(title, maxSentenceChars))
}

// Lead is the first sentence, with the second if the first is too short to say much.
func Lead(title, html string) string {
	first := Extract(title, html, 1)
	if countWords(first) < minProseWords {
		return Extract(title, html, 2)
	}
	return first
}

// readOpening returns the first sentences of a body's prose, at least so many if it has them.
// It also returns the labels among them, such as "Fix the build", in case there is nothing better.
func readOpening(title, html string, enough int) (sentences, labels []string) {
	for passage := range passages(html) {
		if len(sentences) >= enough {
			break
		}
		line := passage.Text
		switch {
		case passage.Kind == prose.Heading || strings.EqualFold(line, title):
		case isPointer(line):
			if title == "" || countWords(line) >= minProseWords {
				labels = append(labels, line)
			}
		case sentence.IsClosed(line) || countWords(line) >= minProseWords:
			sentences = appendProse(sentences, line, enough)
		case title == "" || countWords(line) > 1:
			labels = append(labels, line)
		}
	}
	return sentences, labels
}

// appendProse adds a passage's sentences until there are enough.
func appendProse(sentences []string, passage string, enough int) []string {
	for next := range sentence.Split(passage) {
		if len(sentences) >= enough {
			break
		}
		isLast := strings.HasSuffix(passage, next)
		next = strings.TrimSpace(next)
		isTeasersTail := isLast && isCutOff(next) && countWords(next) < minProseWords && len(sentences) > 0
		if countWords(next) > 0 && !isTeasersTail {
			sentences = append(sentences, next)
		}
	}
	return sentences
}
