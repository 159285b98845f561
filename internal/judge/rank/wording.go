package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// An interest may be a list or a sentence. It is read by its punctuation and the small words that hold it together.
type wordingPatterns struct {
	exception, sentenceEnd, clause, list *regexp.Regexp
	// news matches the words for news itself, which fit any topic: "AI news", "the latest on Mars".
	news *regexp.Regexp
	// Chinese and Japanese put no spaces around the words that open, list and join topics.
	cjkOwner, cjkList, cjkOf *regexp.Regexp
}

var wording = sync.OnceValue(func() wordingPatterns {
	const noun = `([\p{Han}\p{Katakana}ー]{2})`
	return wordingPatterns{
		exception:   regexp.MustCompile(`(?:[,;(] ?not|\bbut (?:not|no|nothing)|\bexcept|\bexcluding) [^;).]*`),
		sentenceEnd: regexp.MustCompile(`(\p{Ll}{3})[.!?](?: |$)`),
		clause:      regexp.MustCompile(`[:;()：；。]| [-–—] `),
		list:        regexp.MustCompile(`[,，、]| (?:and|or|&|/|such as|including|especially) `),
		news:        regexp.MustCompile(`(?i)\b(?:news|updates|latest|stories)\b|[的の]?(?:新闻|新聞|ニュース)`),
		cjkOwner:    regexp.MustCompile(`^我[们們]?(?:[对對](.+?)很?感[兴興]趣$|想?..(.+))`),
		cjkList:     regexp.MustCompile(noun + `(?:以及|[和与與及或とや])` + noun),
		cjkOf:       regexp.MustCompile(noun + `[的の]` + noun),
	}
})

// topicsOf splits an interest that lists several topics. In "PostgreSQL releases and bugs" the name
// carries over to the bugs, while "Rust and compilers" is two topics. What it makes an exception of is left out.
func topicsOf(interest string) []string {
	interest = wording().exception.ReplaceAllString(interest, ";")
	interest = wording().sentenceEnd.ReplaceAllString(interest, "$1;")
	interest = wording().cjkOwner.ReplaceAllString(interest, "$1$2")
	interest = wording().cjkList.ReplaceAllString(interest, "$1,$2")
	interest = wording().cjkOf.ReplaceAllString(interest, "$1 $2")
	var topics []string
	for _, clause := range wording().clause.Split(interest, -1) {
		subject := ""
		for _, part := range wording().list.Split(clause, -1) {
			words := strings.Fields(withoutNews(objectOf(part)))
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

// objectOf returns what a phrase is about: what follows "about" or, in a sentence about the owner, what follows
// its verbs. A verb stands after "I" and after "to", as in "I want to follow tennis", so we need no list of them.
func objectOf(phrase string) string {
	fields := strings.Fields(phrase)
	start := 0
	isVerbNext := false
	for i, field := range fields {
		word, _, _ := strings.Cut(text.Fold(field), "'")
		isPersonal := start > 0
		switch {
		case word == "about" || (word == "me" && !isAcronym(field) && i == 1):
			start = i + 1
			isVerbNext = false
		case i == 0 && (word == "i" || word == "we") && len(fields) > 2:
			start = 1
			isVerbNext = true
		case !isPersonal:
		case i == start && word == "it":
			return "" // it points back to a topic that was named before
		case i == start && word == "to":
			start++
			isVerbNext = true
		case i == start && isSmallWord(field):
			start++
		case i == start && (isVerbNext || isLeadIn(fields[i:])):
			start++
			isVerbNext = isVerbNext && strings.HasSuffix(word, "ly")
		}
	}
	return strings.Join(fields[start:], " ")
}

// isLeadIn reports whether the first of these words only leads to the topic, as in "keep me posted on Mars".
func isLeadIn(fields []string) bool {
	return len(fields) > 2 && !hasCapital(fields[0]) && fields[1] == "on"
}

// withoutNews keeps a phrase that has no other topic.
func withoutNews(phrase string) string {
	rest := wording().news.ReplaceAllString(phrase, "")
	fields := strings.Fields(rest)
	for len(fields) > 0 && isSmallWord(fields[0]) {
		fields = fields[1:]
	}
	if rest == phrase || len(fields) == 0 {
		return phrase
	}
	return strings.Join(fields, " ")
}

// withoutOpeningCapital lowers the first word of "Climate change and pollution", so that it is
// not taken for a name. It can tell because the texts mostly write that word in lower case.
func (c *collection) withoutOpeningCapital(interest string) string {
	first, rest, isPhrase := strings.Cut(interest, " ")
	lower := strings.ToLower(first)
	if !isPhrase || first == lower || isCoined(first) || len(first) <= veryShort {
		return interest
	}
	term := c.corpus.Term(text.Fold(first))
	balance := 0
	for i, written := range c.corpus.Texts {
		_, has := c.corpus.Vectors[i].Find(term)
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

// isSmallWord reports whether a word as it was typed is a stop word, and not a name such as "WHO".
func isSmallWord(field string) bool {
	return text.IsStopWord(text.Fold(field)) && !isAcronym(field)
}

func isContent(word string) bool {
	return !text.IsStopWord(word)
}

func hasCapital(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper)
}
