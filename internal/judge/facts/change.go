package facts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Change is how one version of a text differs from another.
// Case, punctuation, counters of comments or views, ages, and the queries of addresses never count.
type Change struct {
	// Any is true if a word, a figure or a sign is different.
	Any bool
	// Material is true if the difference is more than spelling and small words.
	Material bool
	// ReplacesFigures is true if both have figures and those differ, as with a version or a count.
	ReplacesFigures bool
	// These count the words of the two versions, and those that both have.
	Shorter, Longer, Shared int
}

// Compare compares two versions of a plain text.
func Compare(before, after string) Change {
	was, now := withoutCounters(before), withoutCounters(after)
	statedBefore, statedAfter := was.wordsAndSigns(), now.wordsAndSigns()
	change := Change{Any: !slices.Equal(statedBefore, statedAfter)}
	change.Material = change.Any && !sameButForTypos(statedBefore, statedAfter)

	digitsBefore, digitsAfter := digitsOf(was.String()), digitsOf(now.String())
	change.ReplacesFigures = digitsBefore != "" && digitsAfter != "" && digitsBefore != digitsAfter

	// text.Words pairs CJK characters, of which unrelated texts share few.
	wordsBefore, wordsAfter := text.Words(was.String()), text.Words(now.String())
	change.Shorter = min(len(wordsBefore), len(wordsAfter))
	change.Longer = max(len(wordsBefore), len(wordsAfter))
	unused := map[string]int{}
	for _, word := range wordsBefore {
		unused[word]++
	}
	for _, word := range wordsAfter {
		if unused[word] > 0 {
			unused[word]--
			change.Shared++
		}
	}
	return change
}

func digitsOf(plain string) string {
	return strings.Join(strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// withoutCounters returns a text without what changes by itself at each build of a feed.
func withoutCounters(plain string) pieces {
	all := split(cjkCounters.Replace(link.ReplaceIn(plain, link.Bare)))
	steady := make(pieces, 0, len(all))
	for i := 0; i < len(all); i++ {
		if length := all.counterLength(i); length > 0 {
			i += length - 1
		} else {
			steady = append(steady, all[i])
		}
	}
	return steady
}

func (p pieces) wordsAndSigns() []string {
	words := make([]string, 0, len(p))
	for i, next := range p {
		if next.isWord() || p.isSign(i) || isPictograph(next.written) {
			words = append(words, withoutGrouping(next.folded))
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
	// cjkCounters gives the counters and ages of scripts that have no spaces a form that counterLength knows.
	cjkCounters = strings.NewReplacer("阅读量", " views:", "阅读", " views:", "浏览", " views:", "评论", " comments:",
		"点赞", " likes:", "閲覧", " views:", "コメント", " comments:", "조회", " views:", "댓글", " comments:",
		"分钟前", " min ago ", "小时前", " hours ago ", "天前", " days ago ", "分前", " min ago ", "時間前", " hours ago ",
		"분 전", " min ago ", "시간 전", " hours ago ")
	isShortTime = lazy.WordSet(`second seconds minute minutes min mins hour hours hr hrs day days
		minuten stunde stunden tag tagen heure heures jour jours minuto minutos hora horas día días
		minuti ora ore giorno giorni минуту минуты минут час часа часов день дня дней`)
)

// counterLength returns how many pieces a counter or an age has that begins at i, or 0.
func (p pieces) counterLength(i int) int {
	if isCounterName(p[i].folded) {
		// "Views: 12", "Comments (3)" or "Views 12", but not "The toll hits 40".
		number := i + 1
		for p.at(number).is(":", "(") {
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
	if next == "ago" && shortAgePattern().MatchString(p[i].folded) {
		return 2
	}
	isCount := p[i].isNumber() || p[i].is("no", "one", "a", "an")
	switch {
	case !isCount:
		return 0
	case isShortTime(next) && p.at(i+2).is("ago", "fa", "назад"):
		return 3
	case isShortTime(next) && (p.at(i-1).is("vor", "hace") || (p.at(i-2).is("y") && p.at(i-1).is("a"))): // "il y a"
		return 2
	case isCounterName(next) && !p.isInSentence(i, i+1):
		return 2
	}
	return 0
}

// isInSentence tells "300 comments on the rule" and "The index fell 300 points", which are news, from a counter.
func (p pieces) isInSentence(first, last int) bool {
	followsWord, after := p.at(first-1).isWord(), p.at(last+1)
	if followsWord && (after.written == "." || p[last].is("points", "hits")) {
		return true
	}
	return after.isLowerCase() && continuesSentence(after.folded)
}

// shortAgePattern matches the first word of "5m ago".
var shortAgePattern = lazy.Regexp(`^\d+[smhd]$`)

var continuesSentence = lazy.WordSet("on from about against of in to for and were have are that")
