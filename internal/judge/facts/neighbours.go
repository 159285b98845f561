package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// readNeighbours notes what stands on either side of the figure.
func (f *Figure) readNeighbours(all pieces) {
	start := f.start
	if isHedge(all.at(start - 1).folded) {
		start--
	}
	before, after := all.wordsFrom(start-1, -1), all.wordsFrom(f.end, +1)
	f.Before, f.After = cmp.Or(before...), cmp.Or(after...)
	for _, word := range slices.Concat(before, after) {
		if !text.IsStopWord(word) && !text.HasDigit(word) {
			f.Near = append(f.Near, text.Stem(word))
		}
	}

	label := all.labelBefore(start)
	folded := strings.ToLower(label)
	if HasCapital(label) && (len(label) == 1 || (!text.IsStopWord(folded) && !IsCalendarWord(folded))) {
		f.Name = folded
	}
	joinsNumber := func(link, other int) bool {
		return all.at(link).is("-", "to", "and", "or") && all.at(other).isNumber()
	}
	f.IsInRange = joinsNumber(start-1, start-2) || joinsNumber(f.end, f.end+1)
}

// wordsFrom returns the three nearest words in one direction.
func (p pieces) wordsFrom(i, step int) []string {
	const nearby = 3
	var words []string
	for ; i >= 0 && i < len(p) && len(words) < nearby; i += step {
		if p[i].isWord() {
			words = append(words, strings.TrimSuffix(p[i].folded, "'s"))
		}
	}
	return words
}

// labelBefore returns the word or sign right before the number at i, as in "Node.js 22", "Go v1.26" and "ep. 3".
func (p pieces) labelBefore(i int) string {
	last := i - 1
	isMarked := p.at(last).is("v") && p.at(last-1).isWord()
	if isMarked || (p.at(last).is("-", ".") && p.at(last).isAttached()) {
		last--
	}
	if last < 0 || p[last].isNumber() {
		return ""
	}
	first := last
	if p[first].isAttached() && p.at(first-1).is(".", "+") && first > 1 {
		first -= 2
	}
	return p[first : last+1].String()
}
