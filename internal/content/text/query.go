package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Query is a parsed search. A text must hold every word, in any of its forms.
// "A phrase" in quotes must stand as written, "a OR b" takes either, and -word or
// -"a phrase" rules a text out. Anything else is text, so parsing cannot fail.
type Query struct {
	// phrases has each distinct phrase once, as it was typed. The lists below hold indexes into it.
	phrases []phrase
	// stemmed has the same phrases for each Language, and language says which of them are looked for.
	stemmed  [len(languages)][]phrase
	language Language

	required [][]int // a text must hold one phrase of each group
	excluded []int
	single   []int // the required words one by one, by which the closest texts are found
	pairs    []int // those of them that were typed side by side

	isSentence bool
}

// phrase is one or more words that must follow each other.
type phrase []string

// endsOpen reports whether the last term is a lone CJK character, which stands for
// every pair that begins with it.
func (p phrase) endsOpen() bool {
	last := p[len(p)-1]
	r, size := utf8.DecodeRuneInString(last)
	return size == len(last) && IsCJK(r)
}

// ParseQuery reads what a user typed. It leaves out stop words, so that a question
// can be typed whole, unless they are quoted, in capitals or all that there is.
func ParseQuery(typed string) Query {
	var query Query
	var groups [][]piece
	joinsLast := false
	for _, next := range splitQuery(typed) {
		switch {
		case next.excluded:
			query.excluded = sets.AppendNew(query.excluded, query.intern(next.phrase()))
			joinsLast = false
		case next.text == "OR" && !next.quoted && len(groups) > 0:
			joinsLast = true
		case joinsLast:
			groups[len(groups)-1] = append(groups[len(groups)-1], next)
			joinsLast = false
		default:
			groups = append(groups, []piece{next})
		}
	}

	isShouted := typed == strings.ToUpper(typed)
	isFiller := func(group []piece) bool { return len(group) == 1 && group[0].isFiller(isShouted) }
	telling := slices.DeleteFunc(slices.Clone(groups), isFiller)
	if len(telling) == 0 {
		telling = groups
	}
	for _, group := range telling {
		query.require(group)
	}
	query.notePairs(groups)
	query.isSentence = len(telling) < len(groups) && len(telling) >= minSentenceWords
	return query.withStems()
}

// AnyOf returns the query that any one of some phrases answers.
func AnyOf(phrases []string) Query {
	var query Query
	var alternatives []piece
	for _, typed := range phrases {
		if len(Words(typed)) > 0 {
			alternatives = append(alternatives, piece{text: typed, quoted: true})
		}
	}
	if len(alternatives) > 0 {
		query.require(alternatives)
	}
	return query.withStems()
}

func (q Query) withStems() Query {
	for i := range languages {
		for _, words := range q.phrases {
			stems := make(phrase, len(words))
			for at, word := range words {
				stems[at] = Language(i).Stem(word)
			}
			q.stemmed[i] = append(q.stemmed[i], stems)
		}
	}
	return q
}

// in returns the query for the documents of a language.
func (q Query) in(language Language) Query {
	q.language = language
	return q
}

// minSentenceWords, not counting stop words, tells a sentence from a name such as "Bank of England".
const minSentenceWords = 3

// IsSentence reports whether the query reads as a question and not as keywords.
// A text that happens to hold all of its words is then not always the best answer.
func (q Query) IsSentence() bool {
	return q.isSentence
}

// Empty reports whether the query has no word to look for.
func (q Query) Empty() bool {
	return len(q.required) == 0
}

// Closest returns the query to try when nothing matches q: any one of its words
// will do, and what it rules out stays out. Two words that stand together as they
// did in q add to a text's score, half as much as a word does.
func (q Query) Closest() Query {
	switch {
	case q.Empty():
	case len(q.pairs) == 0:
		q.required = [][]int{q.single}
	default:
		// FTS5 cannot weigh phrases, but it counts one as often as it is listed.
		q.required = [][]int{slices.Concat(q.single, q.single, q.pairs)}
	}
	return q
}

// notePairs keeps each two words that follow each other, where neither is a stop word or an alternative.
func (q *Query) notePairs(groups [][]piece) {
	previous := ""
	for _, group := range groups {
		if len(group) > 1 {
			previous = ""
			continue
		}
		for _, word := range Words(group[0].text) {
			if previous != "" && !IsStopWord(previous) && !IsStopWord(word) {
				q.pairs = append(q.pairs, q.intern(phrase{previous, word}))
			}
			previous = word
		}
	}
}

// require adds a group. A word that is typed twice is listed twice, and so counts double.
func (q *Query) require(alternatives []piece) {
	var group []int
	for _, alternative := range alternatives {
		group = sets.AppendNew(group, q.intern(alternative.phrase()))
		for _, word := range alternative.tellingWords() {
			q.single = append(q.single, q.intern(phrase{word}))
		}
	}
	q.required = append(q.required, group)
}

// intern returns the index of p in q.phrases, and adds it if it is new.
func (q *Query) intern(p phrase) int {
	at := slices.IndexFunc(q.phrases, func(other phrase) bool { return slices.Equal(other, p) })
	if at >= 0 {
		return at
	}
	q.phrases = append(q.phrases, p)
	return len(q.phrases) - 1
}
