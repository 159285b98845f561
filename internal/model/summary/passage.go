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

// passages yields the author's own text in html: no code or captions. It rejoins sentences that were wrapped with
// line breaks.
func passages(html string) iter.Seq[prose.Block] {
	return func(yield func(prose.Block) bool) {
		var open prose.Block // its last sentence may go on in the next line
		finish := func() bool {
			open.Text = withoutToolText(open.Text)
			return isSetApart(open) || open.Text == "" || yield(open)
		}
		read := 0
		for line := range prose.Blocks(plainerHTML(html)) {
			line.Text = prose.Truncate(line.Text, maxPassageChars)
			if isSetApart(line) && strings.HasSuffix(open.Text, ":") && countWords(open.Text) >= 3 {
				open.Text += " …" // or the colon would point at whatever follows the dropped block
			}
			if isWrapped(open, line) {
				line.Text = open.Text + " " + line.Text
			} else if !finish() {
				return
			}
			open = line
			read++
			if read == maxBlocks {
				break
			}
		}
		finish()
	}
}

// footnoteMark matches a raised number that is a link. One that is not may be a power.
var footnoteMark = lazy.Regexp(`<sup\b[^>]*>\s*\[?<a\b[^>]*>\[?\d{1,3}\]?</a>\]?\s*</sup>` +
	`|<a\b[^>]*><sup\b[^>]*>\[?\d{1,3}\]?</sup></a>`)

// plainerHTML leaves out the marks of footnotes, and reads through HTML that its feed escaped once too often.
func plainerHTML(html string) string {
	if strings.Contains(html, "<sup") {
		html = footnoteMark().ReplaceAllString(html, "")
	}
	if strings.Contains(html, "&lt;/") && !strings.Contains(html, "<pre") {
		if text := prose.Text(html); strings.HasPrefix(text, "<") && prose.IsMarkup(text) {
			return text
		}
	}
	return html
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

func isWrapped(line, next prose.Block) bool {
	if line.Kind != prose.Paragraph || next.Kind != prose.Paragraph || countWords(line.Text) < 3 {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next.Text)
	last, _ := utf8.DecodeLastRuneInString(line.Text)
	if isURL(next.Text) { // an exclamation may be an advert, whose link is on the next line
		return (last == '!' || !sentence.IsClosed(line.Text)) && isPointer(line.Text+" "+next.Text)
	}
	startsInMidSentence := unicode.IsLower(first) && !strings.HasPrefix(next.Text, "http")
	return strings.ContainsRune(",，、", last) || (startsInMidSentence && !sentence.IsClosed(line.Text))
}
