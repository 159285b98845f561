package facts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Change is how one version of a text differs from another.
// Case, punctuation, counters of comments or views, ages, and the queries of addresses never count.
type Change struct {
	// Before and After are the words, figures and signs that were compared.
	Before, After []string
	// Any is true if one of those is different.
	Any bool
	// Material is true if the difference is more than spelling and small words.
	Material bool
}

// Compare compares two versions of a plain text.
func Compare(before, after string) Change {
	change := Change{Before: steadyWords(before)}
	if before == after {
		change.After = change.Before
		return change
	}
	change.After = steadyWords(after)
	was, now := inCharacters(change.Before), inCharacters(change.After)
	change.Any = !slices.Equal(was, now)
	change.Material = change.Any && !sameButForTypos(was, now)
	return change
}

// steadyWords returns the words and signs of a text, without what changes by itself at each build of a feed.
func steadyWords(plain string) []string {
	all := split(cjkCounters.Replace(link.ReplaceIn(plain, link.Bare)))
	words := make([]string, 0, len(all))
	for i := 0; i < len(all); i++ {
		switch length := all.counterLength(i); {
		case length > 0:
			i += length - 1
		case all[i].isNumber():
			words = append(words, withoutGrouping(all[i].folded))
		case all[i].isWord(), all.isSign(i), isPictograph(all[i].written):
			words = append(words, all[i].folded)
		}
	}
	return words
}

// isPictograph is true of signs such as ▲ and ✅.
func isPictograph(word string) bool { return unicode.Is(unicode.So, firstRune(word)) }

// withoutGrouping spells "1,000" as "1000", and leaves "1,5".
func withoutGrouping(number string) string {
	if strings.Contains(number, ",") && pointPattern().MatchString(number) {
		return strings.ReplaceAll(number, ",", "")
	}
	return number
}

var (
	isCounterName = lazy.WordSet(`comment comments view views likes upvotes points reply replies reads hits
		kommentar kommentare aufrufe commentaire commentaires vues comentario comentarios commenti
		просмотров комментариев`)
	// cjkCounters gives the counters of scripts that have no spaces a form that counterLength knows.
	cjkCounters = strings.NewReplacer("阅读量", " views:", "阅读", " views:", "浏览", " views:", "评论", " comments:",
		"点赞", " likes:", "閲覧", " views:", "コメント", " comments:", "조회", " views:", "댓글", " comments:")
	isShortTime = lazy.WordSet("second seconds minute minutes min mins hour hours day days")
)

// counterLength returns how many pieces a counter or an age has that begins at i, or 0.
func (p pieces) counterLength(i int) int {
	if isCounterName(p[i].folded) {
		// "Views: 12", "Comments (3)" or "Views 12", but not "The toll hits 40".
		number := i + 1
		for p.at(number).written == ":" || p.at(number).written == "(" {
			number++
		}
		isVerb := p.at(i-1).isWord() && (p[i].isLowerCase() || p[i].folded == "hits")
		isLabel := number > i+1 || !isVerb
		if isLabel && p.at(number).isNumber() {
			return number + 1 - i
		}
		return 0
	}
	next := p.at(i + 1).folded
	isCount := p[i].isNumber() || slices.Contains([]string{"no", "one", "a", "an"}, p[i].folded)
	switch {
	case !isCount:
		return 0
	case isShortTime(next) && p.at(i+2).folded == "ago":
		return 3
	case isCounterName(next) && !p.isInSentence(i, i+1):
		return 2
	}
	return 0
}

// isInSentence tells "300 comments on the rule" and "The index fell 300 points", which are news, from a counter.
func (p pieces) isInSentence(first, last int) bool {
	followsWord, after := p.at(first-1).isWord(), p.at(last+1)
	if followsWord && (after.written == "." || p[last].folded == "points" || p[last].folded == "hits") {
		return true
	}
	return after.isLowerCase() && continuesSentence(after.folded)
}

var continuesSentence = lazy.WordSet("on from about against of in to for and were have are that")
