package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// newsWords are for news itself, and so fit any topic: "AI news", "the latest on Mars".
var newsWords = []string{"news", "updates", "latest", "stories", "articles", "posts", "coverage"}

const cjkNoun = `([\p{Han}\p{Katakana}ー]{2})`

// An interest may be a list or a sentence. It is read by its punctuation and the small words that hold it together.
var (
	exceptionPattern   = lazy.Regexp(`(?:[,;(] ?not|\bbut (?:not|no|nothing)|\bexcept|\bexcluding) [^;).]*`)
	sentenceEndPattern = lazy.Regexp(`(\p{Ll}{3})[.!?](?: |$)`)
	clausePattern      = lazy.Regexp(`[:;()：；。]| [-–—] `)
	listPattern        = lazy.Regexp(`[,，、]| (?:and|or|&|/|such as|including|especially) `)

	// Chinese and Japanese put no spaces around the words that open, list and join topics.
	cjkOwnerPattern = lazy.Regexp(`^我[们們]?(?:[对對](.+?)很?感[兴興]趣$|想?..(.+))`)
	cjkNewsPattern  = lazy.Regexp(`(.)[的の]?(?:新闻|新聞|ニュース)$`)
	cjkListPattern  = lazy.Regexp(cjkNoun + `(?:以及|[和与與及或とや])` + cjkNoun)
	cjkOfPattern    = lazy.Regexp(cjkNoun + `[的の]` + cjkNoun)
)

// topicsOf splits an interest that lists several topics. In "PostgreSQL releases and bugs" the name
// carries over to the bugs, while "Rust and compilers" is two topics. What it makes an exception of is left out.
func topicsOf(interest string) []string {
	interest = exceptionPattern().ReplaceAllString(interest, ";")
	interest = sentenceEndPattern().ReplaceAllString(interest, "$1;")
	interest = cjkOwnerPattern().ReplaceAllString(interest, "$1$2")
	interest = cjkNewsPattern().ReplaceAllString(interest, "$1")
	interest = cjkListPattern().ReplaceAllString(interest, "$1,$2")
	interest = cjkOfPattern().ReplaceAllString(interest, "$1 $2")
	var topics []string
	for _, clause := range clausePattern().Split(interest, -1) {
		subject := ""
		for _, part := range listPattern().Split(clause, -1) {
			words := strings.Fields(withoutNews(objectOf(part)))
			names := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !facts.HasCapital(word) })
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

// objectOf drops the words that only lead up to a topic. It goes by their places, and so needs no list of them.
func objectOf(phrase string) string {
	fields := strings.Fields(phrase)
	if len(fields) < 3 {
		return phrase
	}
	pronoun, _, _ := strings.Cut(text.Fold(fields[0]), "'")
	object := fields
	switch {
	case slices.Contains(fields, "about"):
		object = fields[slices.Index(fields, "about")+1:]
	case pronoun == "i" || pronoun == "we":
		object = afterVerbs(fields[1:])
	case fields[1] == "me":
		object = fields[2:]
	}
	// "Interested in Mars", "keep me posted on Mars"
	if len(object) > 2 && strings.HasSuffix(object[0], "ed") && isSmallWord(object[1]) {
		object = object[2:]
	}
	if len(object) == len(fields) {
		return phrase
	}
	if len(object) > 0 && object[0] == "it" {
		return "" // it points back to a topic that was named before
	}
	return strings.Join(fromFirstContent(object), " ")
}

// afterVerbs is given what follows "I" or "we". A verb comes first, and another after each "to".
func afterVerbs(fields []string) []string {
	verb := slices.IndexFunc(fields, func(field string) bool {
		return !isSmallWord(field) && !strings.HasSuffix(field, "ly")
	})
	rest := fields[verb+1:]
	for len(rest) > 2 && rest[0] == "to" {
		rest = rest[2:]
	}
	return rest
}

// withoutNews keeps a phrase that has no other topic.
func withoutNews(phrase string) string {
	isNews := func(field string) bool { return slices.Contains(newsWords, strings.ToLower(field)) }
	fields := strings.Fields(phrase)
	if !slices.ContainsFunc(fields, isNews) {
		return phrase
	}
	return cmp.Or(strings.Join(fromFirstContent(slices.DeleteFunc(fields, isNews)), " "), phrase)
}

func fromFirstContent(fields []string) []string {
	for len(fields) > 0 && isSmallWord(fields[0]) {
		fields = fields[1:]
	}
	return fields
}

// withoutOpeningCapital lowers the first word of "Climate change and pollution", so that it is
// not taken for a name. It can tell because the texts mostly write that word in lower case.
func (c *collection) withoutOpeningCapital(interest string) string {
	first, rest, isPhrase := strings.Cut(interest, " ")
	lower := strings.ToLower(first)
	if !isPhrase || first == lower || facts.HasInnerCapital(first) || len(first) <= veryShort {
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
