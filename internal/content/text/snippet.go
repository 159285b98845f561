package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Snippet returns the stretch of text that shows most of the query's words, as one
// line of at most limit characters with "…" where it was cut. It returns "" when
// the text holds none of them.
func (q Query) Snippet(text string, limit int) string {
	// Placing a snippet takes far more time and memory than counting does, so it is tried
	// only in the passages that might beat the best so far. They overlap, to cut no phrase in two.
	const passageBytes, stepBytes = 4000, 3000
	q = q.in(LanguageOf("", text))
	wanted := q.wanted()
	best := ""
	mostShown := 0
	for start := 0; start < len(text) && mostShown < len(wanted); start += stepBytes {
		passage := passageAt(text, start, start+passageBytes)
		counts := q.countField(passage)
		held := 0
		for _, index := range wanted {
			held += min(counts.of(index), 1)
		}
		if held <= mostShown {
			continue
		}
		snippet, shown := q.snippetOfPassage(passage, limit)
		if shown > mostShown {
			best = snippet
			mostShown = shown
		}
	}
	return best
}

// snippetOfPassage also returns how many different phrases the snippet shows.
func (q Query) snippetOfPassage(passage string, limit int) (snippet string, shown int) {
	line := []rune(strings.Join(strings.Fields(passage), " "))
	room := max(limit-2, 1) // leaves space for an ellipsis at each end
	lead := room / 4
	first, last, shown := densest(q.hitsIn(line), room-lead)
	switch {
	case len(line) <= limit:
		return string(line), shown
	case last.end <= room:
		return cut(line, 0, room, last.end), shown
	}
	return cut(line, startBefore(line, first.start, lead), room, last.end), shown
}

// passageAt returns the text between two offsets, moved to where words begin, with "…" where it was cut.
func passageAt(text string, start, end int) string {
	before := ""
	if start > 0 {
		before = "…"
		start = nextBreak(text, start)
	}
	end = nextBreak(text, min(end, len(text)))
	if end < len(text) {
		return before + strings.TrimSpace(text[start:end]) + "…"
	}
	return before + strings.TrimSpace(text[start:])
}

// nextBreak returns the offset of the next character that is no part of a word, if it is near.
func nextBreak(text string, at int) int {
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	for i, r := range text[at:] {
		if !IsWordRune(r) || i > maxStemmedBytes {
			return at + i
		}
	}
	return len(text)
}

// wanted returns the phrases that the query asks for, whole and word by word.
func (q Query) wanted() []int {
	wanted := slices.Concat(slices.Concat(q.required...), q.single)
	slices.Sort(wanted)
	return slices.Compact(wanted)
}

// hit is an occurrence of a phrase. Its bounds count characters.
type hit struct {
	phrase     int
	start, end int
}

// hitsIn finds the wanted phrases, in the order in which they begin.
func (q Query) hitsIn(line []rune) []hit {
	folded, origins := foldWithOrigins(line)
	wanted := q.wanted()
	var hits []hit
	q.find(folded, func(index int, at span) {
		if slices.Contains(wanted, index) {
			hits = append(hits, hit{phrase: index, start: origins[at.start], end: origins[at.end-1] + 1})
		}
	})
	slices.SortStableFunc(hits, func(a, b hit) int { return a.start - b.start })
	return hits
}

// foldWithOrigins folds line one character at a time. For each byte of the result,
// origins has the index of the character that it came from.
func foldWithOrigins(line []rune) (folded string, origins []int) {
	result := make([]byte, 0, len(line))
	origins = make([]int, 0, len(line))
	for i, r := range line {
		if r < utf8.RuneSelf {
			result = append(result, byte(unicode.ToLower(r)))
		} else {
			result = append(result, Fold(string(r))...)
		}
		for len(origins) < len(result) {
			origins = append(origins, i)
		}
	}
	return string(result), origins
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
