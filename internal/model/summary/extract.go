// Package summary summarises feed items: by their leading sentences, which is
// free and deterministic, or with a chat model that falls back to them.
package summary

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

const (
	maxSentenceChars = 400
	minProseWords    = 9 // anything shorter that has no full stop is a label
)

// Extract returns the leading sentences of an HTML body as one line of plain
// text, or the title when it has none. Each is at most 400 characters long.
func Extract(title, html string, sentences int) string {
	title = prose.Clean(title)
	lead := excerpt{room: max(1, sentences)}
	labels := lead // lines such as "Fix the build", in case there is nothing better
	for passage := range passages(html) {
		switch {
		case passage.Kind == prose.Heading || strings.EqualFold(passage.Text, title):
		case isPointer(passage.Text):
			if title == "" || countWords(passage.Text) >= minProseWords {
				labels.add(passage.Text)
			}
		case endsSentence(passage.Text) || countWords(passage.Text) >= minProseWords:
			lead.add(passage.Text)
		case title == "" || countWords(passage.Text) > 1:
			labels.add(passage.Text)
		}
		if lead.room == 0 {
			break
		}
	}
	return cmp.Or(lead.text, labels.text, prose.Truncate(title, maxSentenceChars), lead.chatter, labels.chatter)
}

// Lead is the first sentence, with the second if the first is too short to say much.
func Lead(title, html string) string {
	first := Extract(title, html, 1)
	if countWords(first) < minProseWords {
		return Extract(title, html, 2)
	}
	return first
}

// excerpt collects sentences until it is full.
type excerpt struct {
	text    string
	room    int    // in sentences
	chatter string // the first greeting or plea that was passed over
}

func (e *excerpt) add(passage string) {
	for sentence := range splitSentences(passage) {
		if e.room == 0 {
			return
		}
		isLast := strings.HasSuffix(passage, sentence)
		sentence = strings.TrimSpace(sentence)
		isScrap := isLast && isCutOff(sentence) && countWords(sentence) < minProseWords
		if countWords(sentence) == 0 || isScrap && e.text != "" {
			continue
		}
		sentence = prose.Truncate(sentence, maxSentenceChars)
		substance := withoutChatter(sentence)
		if substance == "" {
			e.chatter = cmp.Or(e.chatter, sentence)
			continue
		}
		e.text = appendSentence(e.text, substance)
		e.room--
	}
}

// countWords measures how much a line says, up to minProseWords. Two CJK
// characters make a word; numbers and URLs make none.
func countWords(line string) int {
	halves := 0
	for field := range strings.FieldsSeq(line) {
		cjk := 0
		for _, r := range field {
			if text.IsCJK(r) {
				cjk++
			}
		}
		halves += cjk
		if cjk == 0 && strings.ContainsFunc(field, unicode.IsLetter) && !strings.Contains(field, "://") {
			halves += 2
		}
		if halves >= 2*minProseWords {
			return minProseWords
		}
	}
	return (halves + 1) / 2
}
