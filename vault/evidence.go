package vault

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// What one occurrence of a name says about an item. It takes a total of sure to give a hint.
const (
	none   = 0
	likely = 1
	sure   = 2
)

// filingWords name the drawers of a vault more often than a topic.
const filingWords = " about album albums apps archive article articles author authors blog book bookmarks books calendar " +
	"categories city clippings companies company contacts contents daily dashboard default draft drafts email event events " +
	"example examples favorites files game games general goals guide health help history home idea ideas image images inbox " +
	"index information introduction issues journal learning library life link links list lists log main map media meeting " +
	"meetings misc monthly movie movies music news note notes other overview page pages papers people person personal " +
	"photos place places plan plans podcast podcasts post posts product products project projects questions quotes reading " +
	"readme recipes reference references release releases research resources review reviews scratch search settings show " +
	"shows source sources start status summary tags tasks team test thoughts time today todo tools topics travel trips " +
	"untitled update updates video videos weekly welcome work world writing " +
	"メモ ノート ホーム 日記 目次 一覧 笔记 筆記 日记 首页 首頁 目录 目錄 索引 其他 工作 生活 메모 노트 일기 "

// functionWords make a name read as an everyday phrase, such as "Out of Control".
const functionWords = " a all an and are as at be but buy by can do for from get go good how i if in is it just make me more my " +
	"new next no not now of off on one or our out so that the this to up us we well what when who why will with you your "

func isAmong(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// isTopic rules out dates, single characters and filing words.
func isTopic(name []word) bool {
	var letters strings.Builder
	for _, w := range name {
		if strings.ContainsFunc(w.text, unicode.IsLetter) {
			letters.WriteString(w.folded)
		}
	}
	isFiling := func(w word) bool { return isAmong(filingWords, w.folded) }
	return utf8.RuneCountInString(letters.String()) > 1 && !isAmong(filingWords, letters.String()) &&
		slices.ContainsFunc(name, func(w word) bool { return !isFiling(w) })
}

// evidence judges the occurrence of name at this place.
func (p place) evidence(name []word) int {
	switch {
	case prose.IsCJK(name[0].first()):
		if p.continuesKatakana(-1, 0) || p.continuesKatakana(len(name), len(name)-1) {
			return none
		}
	case len(name) == 1:
		return p.evidenceOfWord(name[0])
	case len(name) <= 3 && slices.ContainsFunc(name, isFunctionWord):
		return p.evidenceOfPhrase(name)
	}
	return sure
}

func isFunctionWord(w word) bool { return isAmong(functionWords, w.folded) }

// evidenceOfPhrase wants an everyday phrase written as a name.
func (p place) evidenceOfPhrase(name []word) int {
	last, lastOfName := p.near(len(name)-1), name[len(name)-1]
	switch {
	case unicode.IsLower(last.first()) || last.gap != lastOfName.gap:
		return none
	case p.titleCase && unicode.IsUpper(last.first()):
		return likely
	}
	return sure
}

// evidenceOfWord settles a name of one word by its spelling, where that is enough.
func (p place) evidenceOfWord(name word) int {
	here, after := p.near(0), p.near(1)
	switch {
	case here.gap == "." && name.gap != "." || after.gap == "." || after.gap == "://" || here.gap == "://":
		return none // part of an address
	case isCoined(here.text) && (here.text == name.text || here.text != strings.ToUpper(here.text)):
		return sure
	case isCoined(name.text) && (len(name.text) <= 4 || name.text == strings.ToUpper(name.text)):
		return none // "us" is not US, nor "Rest" REST
	case isCoined(name.text):
		return sure // "sqlite"
	case unicode.IsLower(here.first()):
		return p.evidenceOfLowerCase()
	case after.gap == " " && unicode.IsDigit(after.first()) && p.near(2).gap == ".":
		return sure // a version, as in "Go 1.26"
	}
	return p.evidenceOfCapital()
}

// The longer a word, the fewer meanings it has.
const shortWord, longWord = 3, 7

func (p place) evidenceOfLowerCase() int {
	switch length := utf8.RuneCountInString(p.near(0).text); {
	case length >= longWord && p.isTitle:
		return sure
	case length >= longWord || length > shortWord && p.isTitle:
		return likely
	}
	return none
}

// evidenceOfCapital trusts a capital that nothing but being a name explains.
func (p place) evidenceOfCapital() int {
	here, before, after := p.near(0), p.near(-1), p.near(1)
	length := utf8.RuneCountInString(here.text)
	opensSentence := p.at == 0 || strings.ContainsAny(here.gap, `.!?:"“(|—–•`)
	endsLongerName := here.gap == " " && unicode.IsUpper(before.first()) && !isFunctionWord(before) // Taylor Swift
	startsLongerName := after.gap == " " && unicode.IsUpper(after.first())                          // Signal Hill
	switch {
	case length <= shortWord && (opensSentence || p.titleCase || startsLongerName), endsLongerName && !p.titleCase:
		return none
	case startsLongerName && !p.titleCase, length < longWord && (p.titleCase || opensSentence && !p.isTitle):
		return likely
	}
	return sure
}

// isCoined reports whether no dictionary word is spelled like this: SQLite, S3, C++, NASA.
func isCoined(text string) bool {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ContainsFunc(text[size:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) || r == '+' || r == '#' })
}

// near returns the word at a distance from this place, or an empty one.
func (p place) near(distance int) word {
	if at := p.at + distance; at >= 0 && at < len(p.words) {
		return p.words[at]
	}
	return word{}
}

// continuesKatakana reports whether two neighbours are one loanword: Japanese marks no other word boundary.
func (p place) continuesKatakana(outside, inside int) bool {
	isKatakana := func(w word) bool { return w.first() == 'ー' || unicode.Is(unicode.Katakana, w.first()) }
	return p.near(max(outside, inside)).gap == "" && isKatakana(p.near(outside)) && isKatakana(p.near(inside))
}
