package dedupe

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

type wordClass int

const (
	subjectWord wordClass = iota
	cjkPair
	commonWord // says nothing about the subject
	factWord   // changes the story when it alone is added or replaced
	numberWord
)

const factWords = `
	no not never none nor neither without cannot non anti fake false denies denied
	nicht kein keine ohne ne pas sans sin nunca não sem niet geen inte ikke nie не нет без
	zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty
	hundred thousand million billion trillion first second third fourth fifth half
	ii iii iv vi vii viii ix xi xii alpha beta rc preview
	january february march april may june july august september october november december
	jan feb mar apr jun jul aug sep sept oct nov dec
	monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun
	today tonight tomorrow yesterday morning afternoon evening am pm`

const commonWords = `
	a i s an the and or but of in on at to for from by with about as into up out is are was were be been
	has have had do does did will can it its this that these those my our your we you me us m re ve ll
	what how why when who where here there now all some more last next new latest other just so
	der die das und ist für von mit le la les de du des et est el los las en y para il di
	release released releases releasing version versión versão update updates updated patch hotfix build
	available announcing announcement introducing changelog changes notes stable minor major candidate
	bug bugs fix fixes bugfix security improvements performance features maintenance scheduled
	verfügbar veröffentlicht disponible
	daily weekly monthly day week month year weekend years annual review recap roundup digest summary
	news newsletter links link issue episode edition part chapter volume post posts blog site website title
	open thread discussion questions top best favorite favourite things stuff books read reading list
	welcome hello world happy merry christmas holidays thank thanks test status report quick thoughts`

var wordClasses = sync.OnceValue(func() map[string]wordClass {
	classes := map[string]wordClass{}
	for class, words := range map[wordClass]string{factWord: factWords, commonWord: commonWords} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	return classes
})

func classify(token string) wordClass {
	if first, _ := utf8.DecodeRuneInString(token); text.IsCJK(first) {
		return cjkPair
	}
	if class, listed := wordClasses()[token]; listed {
		return class
	}
	switch {
	case strings.ContainsFunc(token, unicode.IsDigit):
		return numberWord
	case len(token) == 1, isNegated(token):
		return factWord // "Plan B", the end of "won't", "unsafe"
	}
	return subjectWord
}

// isCJKFact reports whether r is a numeral, gives a direction, marks a part, or negates.
func isCJKFact(r rune) bool {
	switch r {
	case '〇', '零', '一', '二', '两', '兩', '三', '四', '五', '六', '七', '八', '九', '十',
		'百', '千', '万', '萬', '亿', '億',
		'涨', '漲', '跌', '升', '降', '胜', '勝', '败', '敗',
		'上', '下', '不', '没', '沒', '未', '无', '無', '非', '否', 'な', 'ず', '안', '않', '못', '없':
		return true
	}
	return false
}

// isNegated knows "un-" only: most words that begin with "in" or "dis" negate nothing.
func isNegated(token string) bool {
	rest, found := strings.CutPrefix(token, "un")
	return found && !strings.HasPrefix(rest, "i") && !strings.HasPrefix(rest, "veil")
}
