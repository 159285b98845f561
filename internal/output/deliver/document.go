package deliver

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// A digest is delivered from its Markdown, which is what is kept for a retry.
// It is read back into blocks of plain text and links, so that each receiver's
// markup can be written, and escaped, from scratch.

// block is lines that belong together, such as one story.
type block []line

type line struct {
	heading bool
	spans   []span
}

// span is plain text, a bare address (no text), or a link.
type span struct{ text, url string }

// markdownToken matches all the inline syntax that a digest has. A bare address
// is one of its own sources: one that feed text holds has its colon escaped.
var markdownToken = sync.OnceValue(func() *regexp.Regexp {
	const (
		escaped = `\\.`
		link    = `\[((?:\\.|[^\\\[\]])*)\]\((https?://[^\s()<>|]+)\)`
		bare    = `(https?://(?:[^\s()<>\[\]|\\"` + "`" + `]|\([^\s()<>\[\]|\\]*\))+)`
	)
	return regexp.MustCompile(escaped + "|" + link + "|" + bare)
})

// readDigest returns the text of the first heading, and the blocks after it.
func readDigest(markdown string) (title string, blocks []block) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(markdown), "\n\n") {
		heading, isTitle := strings.CutPrefix(paragraph, "# ")
		if isTitle && title == "" {
			title = unescape(heading)
			continue
		}
		var lines block
		for text := range strings.Lines(paragraph) {
			text = strings.TrimSpace(text)
			if text == "" || text == "---" {
				continue
			}
			isHeading := strings.HasPrefix(text, "## ") || strings.HasPrefix(text, "### ")
			if isHeading {
				_, text, _ = strings.Cut(text, " ")
			}
			lines = append(lines, line{heading: isHeading, spans: readSpans(text)})
		}
		// A heading stays with what follows it, so that no message ends on one.
		last := len(blocks) - 1
		if last >= 0 && len(blocks[last]) == 1 && blocks[last][0].heading {
			blocks[last] = append(blocks[last], lines...)
		} else if len(lines) > 0 {
			blocks = append(blocks, lines)
		}
	}
	return title, blocks
}

func readSpans(markdown string) []span {
	var spans []span
	done := 0
	for _, match := range markdownToken().FindAllStringSubmatchIndex(markdown, -1) {
		var found span
		switch {
		case match[2] >= 0:
			found = span{text: unescape(markdown[match[2]:match[3]]), url: markdown[match[4]:match[5]]}
		case match[6] >= 0:
			found = span{url: markdown[match[6]:match[7]]}
		default:
			continue // an escaped character, which stays in the text
		}
		if match[0] > done {
			spans = append(spans, span{text: unescape(markdown[done:match[0]])})
		}
		spans = append(spans, found)
		done = match[1]
	}
	if done < len(markdown) {
		spans = append(spans, span{text: unescape(markdown[done:])})
	}
	return spans
}

// changeText applies change to what lies between the links and addresses of a digest.
func changeText(markdown string, change func(string) string) string {
	var changed strings.Builder
	done := 0
	for _, match := range markdownToken().FindAllStringIndex(markdown, -1) {
		start, end := match[0], match[1]
		if markdown[start] == '\\' {
			continue
		}
		changed.WriteString(change(markdown[done:start]))
		changed.WriteString(markdown[start:end])
		done = end
	}
	changed.WriteString(change(markdown[done:]))
	return changed.String()
}

func unescape(markdown string) string { return string(util.UnescapePunctuations([]byte(markdown))) }

// halve cuts a block that is too long for one message at its coarsest seam.
// It returns the block alone when it is a single character.
func (b block) halve() []block {
	if len(b) > 1 {
		return []block{b[:len(b)/2], b[len(b)/2:]}
	}
	spans := b[0].spans
	if len(spans) == 1 {
		spans = spans[0].halve()
	}
	if len(spans) < 2 {
		return []block{b}
	}
	middle := len(spans) / 2
	return []block{{{spans: spans[:middle]}}, {{spans: spans[middle:]}}}
}

func (s span) halve() []span {
	if s.text != "" && s.url != "" {
		return []span{{text: s.text}, {url: s.url}}
	}
	text := s.text + s.url
	middle := len(text) / 2
	space := strings.LastIndexByte(text[:middle], ' ')
	if space > middle/2 {
		middle = space + 1
	}
	for middle > 0 && !utf8.RuneStart(text[middle]) {
		middle--
	}
	if middle == 0 {
		return []span{s}
	}
	return []span{{text: text[:middle]}, {text: text[middle:]}}
}
