package rank

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// These words say how an owner feels about a topic, and nothing of which topic it is.
var (
	// Filler is dropped wherever it stands, as in "news about Mars".
	isFiller = isOneOf(`news updates stories articles posts anything everything things stuff latest related
		especially particularly mainly mostly including etc`)
	// Framing is dropped only from the opening of a phrase, since "skin care" needs its "care".
	isFraming = isOneOf(`interested curious care cares like likes love loves enjoy enjoys want wants need needs
		follow follows following keep keeps stay track know learn hear read reading see tell show send give
		informed posted date happening happens going coverage developments reports items topics
		please really always lot m d`)
	namesOwner = isOneOf(`i me my we owner user he she they`)
)

// isOneOf returns a test for the words of a list, which it reads when it is first used.
func isOneOf(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return set()[word] }
}

type wordingPatterns struct {
	exception, sentenceEnd, clause, list *regexp.Regexp
	// Chinese and Japanese put no spaces around the words that frame, list and join topics.
	cjkFraming, cjkList, cjkOf *regexp.Regexp
}

var wording = sync.OnceValue(func() wordingPatterns {
	return wordingPatterns{
		exception:   regexp.MustCompile(`(?:[,;(] ?not|\bbut (?:not|no|nothing)|\bexcept|\bexcluding) [^;).]*`),
		sentenceEnd: regexp.MustCompile(`(\p{Ll}{3})[.!?](?: |$)`),
		clause:      regexp.MustCompile(`[:;()：；。]| [-–—] `),
		list:        regexp.MustCompile(`[,，、]| (?:and|or|&|/|such as) `),
		cjkFraming: regexp.MustCompile(`^我(?:们|們)?(?:对|對|想了解|喜欢|喜歡|关注|關注)|很?感[兴興]趣|关于|關於|` +
			`(?:相[关關]|方面)?的?(?:新闻|新聞|资讯|資訊)$|に関する|について|の?ニュース$`),
		cjkList: regexp.MustCompile(`([\p{Han}\p{Katakana}ー]{2})(?:以及|[和与與及或とや])([\p{Han}\p{Katakana}ー]{2})`),
		cjkOf:   regexp.MustCompile(`([\p{Han}\p{Katakana}ー]{2})[的の]([\p{Han}\p{Katakana}ー]{2})`),
	}
})

// topicsOf splits an interest that lists several topics. In "PostgreSQL releases and bugs" the name
// carries over to the bugs, while "Rust and compilers" is two topics. What it makes an exception of is left out.
func topicsOf(interest string) []string {
	interest = wording().exception.ReplaceAllString(interest, ";")
	interest = wording().sentenceEnd.ReplaceAllString(interest, "$1;")
	interest = cmp.Or(wording().cjkFraming.ReplaceAllString(interest, ""), interest)
	interest = wording().cjkList.ReplaceAllString(interest, "$1,$2")
	interest = wording().cjkOf.ReplaceAllString(interest, "$1 $2")
	var topics []string
	for _, clause := range wording().clause.Split(interest, -1) {
		subject := ""
		for _, part := range wording().list.Split(clause, -1) {
			words := strings.Fields(withoutFiller(withoutFraming(part)))
			names := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !hasCapital(word) })
			switch {
			case len(words) == 0:
				continue
			case len(names) == 0:
				words = append([]string{subject}, words...)
			case len(names) < len(words):
				subject = strings.Join(names, " ")
			default:
				subject = ""
			}
			topics = append(topics, strings.TrimSpace(strings.Join(words, " ")))
		}
	}
	return topics
}

// withoutFraming drops an opening such as "I want to keep up with" or "coverage of".
func withoutFraming(phrase string) string {
	fields := strings.Fields(phrase)
	start := 0
	isPersonal := false
	for i, field := range fields {
		words := text.Words(field)
		isName := isAcronym(field) || i > 0 && hasCapital(field) && !slices.Contains(words, "i")
		if isName || slices.ContainsFunc(words, namesTopic) {
			break
		}
		if isPersonal || !slices.ContainsFunc(words, isContent) && i+1 < len(fields) {
			start = i + 1
		}
		isPersonal = isPersonal || len(words) > 0 && namesOwner(words[0])
	}
	return strings.Join(fields[start:], " ")
}

func namesTopic(word string) bool {
	return isContent(word) && !isFiller(word) && !isFraming(word) && !namesOwner(word)
}

// withoutFiller keeps a phrase that has nothing but filler.
func withoutFiller(phrase string) string {
	words := slices.DeleteFunc(strings.Fields(phrase), func(word string) bool {
		return isFiller(strings.ToLower(word))
	})
	hasMeaning := func(word string) bool { return isContent(strings.ToLower(word)) || isAcronym(word) }
	if !slices.ContainsFunc(words, hasMeaning) {
		return phrase
	}
	return strings.Join(words, " ")
}

// withoutOpeningCapital lowers the first word of "Climate change and pollution", so that it is
// not taken for a name. It can tell because the texts mostly write that word in lower case.
func (s *space) withoutOpeningCapital(interest string) string {
	first, rest, isPhrase := strings.Cut(interest, " ")
	lower := strings.ToLower(first)
	if !isPhrase || first == lower || isCoined(first) || len(first) <= veryShort {
		return interest
	}
	term := s.corpus.Term(text.Fold(first))
	balance := 0
	for i, written := range s.corpus.Texts {
		_, has := s.vectors[i].Find(term)
		if has {
			balance += text.CountWord(written.Title+" "+written.Lead, lower)
			balance -= strings.Count(written.Lead, " "+first)
		}
	}
	if balance <= 0 {
		return interest
	}
	return lower + " " + rest
}

func isContent(word string) bool {
	return !text.IsStopWord(word)
}

func hasCapital(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper)
}
