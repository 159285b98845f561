package vault

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// span is some whole lines of a page's body. Its offsets count from the start of the body.
type span struct{ start, end int }

// findLines returns where these lines stand whole within a span of the body. White space
// at the end of a line makes no difference, as editors add and strip it. A place where
// they stand apart is preferred to one where they are part of a longer paragraph.
func findLines(body string, within span, lines string) (found span, isApart, ok bool) {
	first := trimEnd(lineFrom(lines, 0))
	if first == "" {
		return span{}, false, false
	}
	separates := func(line string) bool { return isBlank(line) || line[0] == '#' }
	for offset := range occurrences(body[within.start:within.end], first) {
		start := within.start + offset
		if start > 0 && body[start-1] != '\n' {
			continue
		}
		end, matches := matchLines(body, start, lines)
		if matches && separates(lineAbove(body, start)) && separates(lineFrom(body, end)) {
			return span{start, end}, true, true
		}
		if matches && !ok {
			found = span{start, end}
			ok = true
		}
	}
	return found, false, ok
}

func matchLines(body string, start int, lines string) (end int, matches bool) {
	end = start
	for line := range strings.Lines(lines) {
		if trimEnd(lineFrom(body, end)) != trimEnd(line) {
			return 0, false
		}
		end = lineEnd(body, end)
	}
	return end, true
}

func (d *document) wholeBody() span { return span{0, len(d.body())} }

// hasParagraphs reports whether lines stand in the body on their own.
func (d *document) hasParagraphs(lines string) bool {
	_, isApart, _ := findLines(d.body(), d.wholeBody(), lines)
	return isApart
}

// newBlock inserts lines at an offset in the body, with blank lines around them and outside any open block.
func (d *document) newBlock(offset int, lines string) (splice, history.Spacing) {
	at := d.bodyStart + offset
	before := strings.TrimPrefix(d.text[:at], byteOrderMark)
	spacing := history.Spacing{EndedLine: missingNewline(before) != "", Closer: closer(d.body()[:offset])}
	lead := missingNewline(before) + spacing.Closer
	before += lead
	spacing.BlankAbove = !isBlank(lineAbove(before, len(before)))
	if spacing.BlankAbove {
		lead += "\n"
	}
	spacing.BlankBelow = !isBlank(lineFrom(d.text, at))
	if spacing.BlankBelow {
		lines += "\n"
	}
	return insertion(at, lead+lines), spacing
}

// newLines inserts lines at an offset in the body with nothing around them, as in a list.
func (d *document) newLines(offset int, lines string) (splice, history.Spacing) {
	at := d.bodyStart + offset
	lead := missingNewline(d.text[:at])
	return insertion(at, lead+lines), history.Spacing{EndedLine: lead != ""}
}

// replaceLines swaps a span of the body for other lines.
func (d *document) replaceLines(old span, lines string) bool {
	// The last line break stays as it is.
	lines = strings.TrimSuffix(lines, "\n")
	old.end = len(strings.TrimSuffix(strings.TrimSuffix(d.body()[:old.end], "\n"), "\r"))
	return d.apply(d.hasSameFront, replacement(d.bodyStart+old.start, d.bodyStart+old.end, lines))
}

func (d *document) hasSameFront(edited *document) bool { return edited.bodyStart == d.bodyStart }

// removeLines takes a span out of the body, and with it the spacing that it came with,
// as far as what is around it has no need of that by now.
func (d *document) removeLines(lines span, spacing history.Spacing) bool {
	body := d.body()
	above := lineAbove(body, lines.start)
	below := lineFrom(body, lines.end)
	blankAbove := above != "" && isBlank(above)
	blankBelow := below != "" && isBlank(below)
	headingFollows := strings.HasPrefix(body[lines.end+len(below):], "#")

	start, end := lines.start, lines.end
	switch {
	case blankAbove && blankBelow && spacing.BlankAbove && spacing.BlankBelow && headingFollows:
		start -= len(above)
		end += len(below)
	case blankAbove && spacing.BlankAbove && (blankBelow || below == ""):
		start -= len(above)
	case blankAbove && spacing.BlankBelow && below == "":
		start -= len(above) // what followed has gone, and took the blank line below in place of this one
	case blankBelow && spacing.BlankBelow && (blankAbove || above == "" || headingFollows):
		end += len(below)
	}

	start += d.bodyStart
	end += d.bodyStart
	if end == len(d.text) {
		kept := d.text[:start]
		if spacing.Closer != "" && withLF(lineAbove(kept, len(kept))) == spacing.Closer {
			kept = kept[:len(kept)-len(lineAbove(kept, len(kept)))]
		}
		if spacing.EndedLine && !isBlank(lineAbove(kept, len(kept))) {
			kept = strings.TrimSuffix(strings.TrimSuffix(kept, "\n"), "\r")
		}
		start = len(kept)
	}
	keepsFront := func(edited *document) bool { return edited.hasFront() == d.hasFront() }
	return d.apply(keepsFront, replacement(start, end, ""))
}
