package summary

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const (
	maxBlocks       = 200  // prose that starts later than this is not a lead
	maxPassageChars = 8000 // more than any summary or prompt takes
)

// passages yields the author's own text in html: no code or captions.
func passages(html string) iter.Seq[prose.Block] {
	return func(yield func(prose.Block) bool) {
		for block := range unwrapped(blocks(html)) {
			if isSetApart(block) {
				continue
			}
			block.Text = withoutToolText(block.Text)
			if block.Text != "" && !yield(block) {
				return
			}
		}
	}
}

// footnoteMark matches a raised number that is a link. One that is not may be a power.
var footnoteMark = lazy.Regexp(`<sup\b[^>]*>\s*\[?<a\b[^>]*>\[?\d{1,3}\]?</a>\]?\s*</sup>` +
	`|<a\b[^>]*><sup\b[^>]*>\[?\d{1,3}\]?</sup></a>`)

func withoutFootnoteMarks(html string) string {
	if !strings.Contains(html, "<sup") {
		return html
	}
	return footnoteMark().ReplaceAllString(html, "")
}

// isEscapedHTML reports whether text is markup that its feed escaped once too often.
func isEscapedHTML(text string) bool {
	return strings.HasPrefix(text, "<") && (strings.Contains(text, "</p>") || strings.Contains(text, "</a>"))
}

func isSetApart(block prose.Block) bool { return block.Kind == prose.Code || block.Kind == prose.Aside }

// LeadingText returns up to maxChars characters of the author's own text, a line for each passage.
func LeadingText(html string, maxChars int) string {
	var lines []string
	chars := 0
	for passage := range passages(html) {
		isLabel := countWords(passage.Text) <= 1 && !sentence.IsClosed(passage.Text)
		if isLabel || isPointer(passage.Text) {
			continue
		}
		lines = append(lines, passage.Text)
		chars += utf8.RuneCountInString(passage.Text) + 1
		if chars > maxChars {
			break
		}
	}
	return prose.Truncate(strings.Join(lines, "\n"), maxChars)
}

// blocks is prose.Blocks, bounded, and reading through HTML that was escaped twice.
func blocks(html string) iter.Seq[prose.Block] {
	return func(yield func(prose.Block) bool) {
		read := 0
		bounded := func(block prose.Block) bool {
			read++
			block.Text = prose.Truncate(block.Text, maxPassageChars)
			return yield(block) && read < maxBlocks
		}
		for block := range prose.Blocks(withoutFootnoteMarks(html)) {
			if read == 0 && block.Kind == prose.Paragraph && isEscapedHTML(block.Text) {
				prose.Blocks(block.Text)(bounded)
				return
			}
			if !bounded(block) {
				return
			}
		}
	}
}

// unwrapped rejoins the sentences that were wrapped with line breaks.
func unwrapped(lines iter.Seq[prose.Block]) iter.Seq[prose.Block] {
	return func(yield func(prose.Block) bool) {
		var open prose.Block // its last sentence may go on in the next line
		for line := range lines {
			if isSetApart(line) && strings.HasSuffix(open.Text, ":") && countWords(open.Text) >= 3 {
				open.Text += " …" // or the colon would point at whatever follows the dropped block
			}
			if isWrapped(open, line) {
				line.Text = open.Text + " " + line.Text
			} else if open.Text != "" && !yield(open) {
				return
			}
			// An exclamation may be an advert, whose link is on the next line.
			if !sentence.IsClosed(line.Text) || strings.HasSuffix(line.Text, "!") {
				open = line
				continue
			}
			open = prose.Block{}
			if !yield(line) {
				return
			}
		}
		if open.Text != "" {
			yield(open)
		}
	}
}

func isWrapped(line, next prose.Block) bool {
	if line.Kind != prose.Paragraph || next.Kind != prose.Paragraph || countWords(line.Text) < 3 {
		return false
	}
	if isURL(next.Text) {
		return isPointer(line.Text + " " + next.Text)
	}
	first, _ := utf8.DecodeRuneInString(next.Text)
	last, _ := utf8.DecodeLastRuneInString(line.Text)
	if strings.ContainsRune(",，、", last) {
		return true
	}
	startsInMidSentence := unicode.IsLower(first) && !strings.HasPrefix(next.Text, "http")
	return last != '!' && startsInMidSentence
}
