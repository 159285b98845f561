package text

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Counts is how often each phrase of a query occurs in one document. It is small,
// so that the documents themselves need not be kept until all are counted.
type Counts struct {
	title, body fieldCounts
}

type fieldCounts struct {
	words   int
	phrases []int // in the order of Query.phrases; nil when none occurs
}

func (f fieldCounts) of(index int) int {
	if f.phrases == nil {
		return 0
	}
	return f.phrases[index]
}

func (c Counts) holds(index int) bool {
	return c.title.of(index) > 0 || c.body.of(index) > 0
}

// Count looks for the query in a document, given as plain text that need not be
// folded. The result also serves q.Closest(). It is safe for concurrent use.
func (q Query) Count(title, body string) Counts {
	q = q.in(LanguageOf(title, body))
	return Counts{title: q.countField(title), body: q.countField(body)}
}

func (q Query) countField(text string) fieldCounts {
	var counts fieldCounts
	counts.words = q.find(Fold(text), func(index int, _ span) {
		if counts.phrases == nil {
			counts.phrases = make([]int, len(q.phrases))
		}
		counts.phrases[index]++
	})
	return counts
}

// find calls found for each occurrence of a phrase in text, in the order in
// which they end. It returns the number of words in the text.
func (q Query) find(text string, found func(index int, at span)) int {
	phrases := q.stemmed[q.language]
	longest := 1
	var canEndPhrase [256]bool // by a word's first byte, to spare most words the stemmer
	for _, p := range phrases {
		longest = max(longest, len(p))
		canEndPhrase[p[len(p)-1][0]] = true
	}
	termAt := func(word span) string { return q.language.Stem(Fold(text[word.start:word.end])) }
	isTermAt := func(term string, word span) bool { return term == termAt(word) }

	recent := make([]span, 0, 64*longest)
	words := 0
	for word := range scan(text) {
		words++
		if len(recent) == cap(recent) {
			recent = slices.Delete(recent, 0, len(recent)-longest)
		}
		recent = append(recent, word)
		const lowerCase = 0x20
		if first := text[word.start] | lowerCase; !canEndPhrase[first] && stemKeeps(first) {
			continue
		}
		term := termAt(word)
		for index, p := range phrases {
			start := len(recent) - len(p)
			if start >= 0 && p.endsWith(term) && slices.EqualFunc(p[:len(p)-1], recent[start:len(recent)-1], isTermAt) {
				found(index, span{start: recent[start].start, end: word.end})
			}
		}
	}
	return words
}

// stemKeeps reports whether a word that begins with this byte has a stem that does.
// An accent is dropped, and so is the "v" of a version.
func stemKeeps(first byte) bool {
	return first < utf8.RuneSelf && first != 'v'
}

func (p phrase) endsWith(term string) bool {
	last := p[len(p)-1]
	return strings.HasPrefix(term, last) && (len(term) == len(last) || p.endsOpen())
}

// Matches reports whether the counted document answers the query.
func (q Query) Matches(counts Counts) bool {
	for _, group := range q.required {
		if !slices.ContainsFunc(group, counts.holds) {
			return false
		}
	}
	return !q.Empty() && !slices.ContainsFunc(q.excluded, counts.holds)
}

// Rank scores a whole collection with BM25; a document that does not match scores 0.
// When none matches, it scores them for q.Closest() instead, and says so.
func (q Query) Rank(documents []Counts) (scores []float64, closest bool) {
	if !slices.ContainsFunc(documents, q.Matches) {
		q = q.Closest()
		closest = slices.ContainsFunc(documents, q.Matches)
	}
	var titleWords, bodyWords float64
	for _, document := range documents {
		titleWords += float64(document.title.words)
		bodyWords += float64(document.body.words)
	}
	total := float64(len(documents))

	scores = make([]float64, len(documents))
	for _, index := range slices.Concat(q.required...) {
		weight := rarity(documents, index)
		for i, document := range documents {
			if document.holds(index) && q.Matches(document) {
				inTitle := document.title.strength(index, titleWords/total)
				inBody := document.body.strength(index, bodyWords/total)
				scores[i] += weight * (TitleWeight*inTitle + inBody)
			}
		}
	}
	return scores, closest
}

// TitleWeight is how much more a word counts in a title than in a body.
const TitleWeight = 4

// rarity is BM25's weight for a phrase: the fewer documents hold it, the more it says.
func rarity(documents []Counts, index int) float64 {
	holders := 0.0
	for _, document := range documents {
		if document.holds(index) {
			holders++
		}
	}
	return math.Log(1 + (float64(len(documents))-holders+0.5)/(holders+0.5))
}

// strength is between 0 and 1. Repeats count for less and less, and so does a
// mention in a field that is longer than average.
func (f fieldCounts) strength(index int, averageWords float64) float64 {
	const saturation, lengthEffect = 1.2, 0.75 // BM25's usual k1 and b
	count := float64(f.of(index))
	if count == 0 {
		return 0
	}
	length := 1 - lengthEffect + lengthEffect*float64(f.words)/averageWords
	return count / (count + saturation*length)
}
