package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Query is a parsed search. A text must hold every word, in any of its forms.
// "A phrase" in quotes must stand as written, "a OR b" takes either, and -word or
// -"a phrase" rules a text out. Anything else is text, so parsing cannot fail.
type Query struct {
	// phrases has each distinct phrase once. The other fields are indexes into it.
	phrases []phrase

	required [][]int // a text must hold one phrase of each group
	excluded []int
	single   []int // the required words one by one, by which the closest texts are found
}

// phrase is one or more terms that must follow each other.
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
			query.excluded = appendNew(query.excluded, query.intern(next.phrase()))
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
	if len(telling) > 0 {
		groups = telling
	}
	for _, group := range groups {
		query.require(group)
	}
	return query
}

// Empty reports whether the query has no word to look for.
func (q Query) Empty() bool {
	return len(q.required) == 0
}

// Closest returns the query to try when nothing matches q: any one of its words
// will do, and what it rules out stays out.
func (q Query) Closest() Query {
	if !q.Empty() {
		q.required = [][]int{q.single}
	}
	return q
}

func (q *Query) require(alternatives []piece) {
	var group []int
	for _, alternative := range alternatives {
		group = appendNew(group, q.intern(alternative.phrase()))
		for _, word := range alternative.tellingWords() {
			q.single = appendNew(q.single, q.intern(phrase{Stem(word)}))
		}
	}
	isRepeat := slices.ContainsFunc(q.required, func(other []int) bool { return slices.Equal(other, group) })
	if !isRepeat {
		q.required = append(q.required, group)
	}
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

func appendNew(list []int, value int) []int {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// piece is what stands between spaces or between quotes in a query. Both kinds are
// searched as a phrase, since "real-time" and "数据库" are several words too.
type piece struct {
	text     string
	quoted   bool
	excluded bool
}

// quotes includes the curly ones that phones and word processors put in.
const quotes = `"“”„«»「」`

// splitQuery returns the pieces that hold a word.
func splitQuery(typed string) []piece {
	var pieces []piece
	rest := strings.TrimSpace(typed)
	for rest != "" {
		var next piece
		next, rest = cutPiece(rest)
		if len(Words(next.text)) > 0 {
			pieces = append(pieces, next)
		}
		rest = strings.TrimSpace(rest)
	}
	return pieces
}

func cutPiece(typed string) (next piece, rest string) {
	typed, hasMinus := strings.CutPrefix(typed, "-")
	// Two minus signs begin the name of an option, such as "--force".
	next.excluded = hasMinus && !strings.HasPrefix(typed, "-")

	first, size := utf8.DecodeRuneInString(typed)
	length := -1
	if strings.ContainsRune(quotes, first) {
		length = strings.IndexAny(typed[size:], quotes)
	}
	if length >= 0 {
		next.quoted = true
		next.text = typed[size : size+length]
		_, closing := utf8.DecodeRuneInString(typed[size+length:])
		return next, typed[size+length+closing:]
	}

	end := strings.IndexFunc(typed, endsPiece)
	if end < 0 {
		return piece{text: typed, excluded: next.excluded}, ""
	}
	_, separator := utf8.DecodeRuneInString(typed[end:])
	next.text = typed[:end]
	return next, typed[end+separator:]
}

// endsPiece counts the commas that Chinese and Japanese write with no space after them.
func endsPiece(r rune) bool {
	return unicode.IsSpace(r) || r == '，' || r == '、'
}

// phrase returns the terms of p as ForIndex makes them. If p ends in a run of CJK,
// the run may go on in the text, so the character that would close it is left out.
func (p piece) phrase() phrase {
	folded := Fold(p.text)
	var terms phrase
	var last span
	for word := range scan(folded) {
		terms = append(terms, Stem(folded[word.start:word.end]))
		last = word
	}
	if last.closesRun {
		return terms[:len(terms)-1]
	}
	return terms
}

// tellingWords returns the words of p but for stop words, or all if it has no others.
func (p piece) tellingWords() []string {
	telling := slices.DeleteFunc(Words(p.text), IsStopWord)
	if len(telling) == 0 {
		return Words(p.text)
	}
	return telling
}

// isFiller reports whether p can be left out of a query. Capitals make a name of a
// stop word, as in "WHO" and "US", unless the whole query is shouted.
func (p piece) isFiller(isShouted bool) bool {
	inCapitals := len(p.text) > 1 && p.text == strings.ToUpper(p.text)
	isName := inCapitals && !isShouted && p.text != "AND" && p.text != "OR"
	isTelling := func(word string) bool { return !IsStopWord(word) }
	return !p.quoted && !isName && !slices.ContainsFunc(Words(p.text), isTelling)
}
