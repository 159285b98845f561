package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Snippet returns the stretch of text that shows most of the query's words, as one
// line of at most limit characters with "…" where it was cut. It returns "" when
// the text holds none of them.
func (q Query) Snippet(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	line := []rune(text)
	room := max(limit-2, 1) // leaves space for an ellipsis at each end
	lead := room / 4
	first, last, shown := densest(q.in(LanguageOf("", text)).hitsIn(text), room-lead)
	switch {
	case shown == 0:
		return ""
	case len(line) <= limit:
		return text
	case last.end <= room:
		return cut(line, 0, room, last.end)
	}
	return cut(line, startBefore(line, first.start, lead), room, last.end)
}

// hit is an occurrence of a phrase. Its bounds count characters.
type hit struct {
	phrase     int
	start, end int
}

// hitsIn finds the phrases that the query asks for, whole and word by word, in the order in which they begin.
func (q Query) hitsIn(text string) []hit {
	isWanted := sets.Of(slices.Concat(q.required...), q.single)
	var hits []hit
	var bytesRead, charactersRead int
	q.find(text, func(index int, at span) {
		charactersRead += utf8.RuneCountInString(text[bytesRead:at.end])
		bytesRead = at.end
		if isWanted[index] {
			length := utf8.RuneCountInString(text[at.start:at.end])
			hits = append(hits, hit{phrase: index, start: charactersRead - length, end: charactersRead})
		}
	})
	slices.SortStableFunc(hits, func(a, b hit) int { return a.start - b.start })
	return hits
}

// densest returns the first and last hit of the earliest stretch of the given width
// that holds the most different phrases, and how many those are.
func densest(hits []hit, width int) (first, last hit, most int) {
	for i, opening := range hits {
		seen := []int{opening.phrase}
		closing := opening
		for _, next := range hits[i+1:] {
			if next.end-opening.start > width {
				break
			}
			if !slices.Contains(seen, next.phrase) {
				seen = append(seen, next.phrase)
				closing = next
			}
		}
		if len(seen) > most {
			most = len(seen)
			first = opening
			last = closing
		}
	}
	return first, last, most
}

// startBefore returns where to start so that up to lead characters come before the
// one at index: at the start of its sentence if that is near, else of a word.
func startBefore(line []rune, index, lead int) int {
	earliest := max(index-lead, 0)
	start := earliest
	for at := index; at > max(earliest, 1); at-- {
		afterSpace := line[at-1] == ' '
		endsSentence := afterSpace && strings.ContainsRune(".!?", line[at-2])
		if endsSentence || strings.ContainsRune("。！？", line[at-1]) {
			return at
		}
		if afterSpace {
			start = at
		}
	}
	if earliest == 0 {
		return 0
	}
	return start
}

// cut returns up to room characters from start on. It ends between words, unless
// that would lose what lies before keep.
func cut(line []rune, start, room, keep int) string {
	const longestWord = 20
	before := ""
	if start > 0 {
		before = "…"
	}
	end := start + room
	if end >= len(line) {
		return before + string(line[start:])
	}
	for at := end; at >= max(keep, end-longestWord); at-- {
		if line[at] == ' ' {
			end = at
			break
		}
	}
	return before + string(line[start:end]) + "…"
}
