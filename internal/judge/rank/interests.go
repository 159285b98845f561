package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// StatedInterest is a topic in the owner's words, with synonyms and names for it.
type StatedInterest struct {
	Text  string
	Words []string
	Not   bool
}

// Match is an interest that a story holds, and the phrase or word of it that was found.
type Match struct {
	Interest int
	Word     string
	// IsAside says that only one part of a report has it, which the story's other reports know nothing of.
	IsAside bool

	topic  *topic
	cosine float64
}

const (
	// nearFrom is the cosine from which an item that lacks an interest's words is said to be near it.
	nearFrom = 0.12
	// Among this many texts, being further from the interests than the average one counts half.
	halfTrustTexts = 200
)

// interestVerdict is what the interests say of one item.
type interestVerdict struct {
	score    float64
	wanted   []Match // best first
	unwanted []Match // only those that are its subject
	near     []int   // the wanted interest that it resembles most, if any
}

func (c *collection) judgeInterests(items []Candidate, interests []StatedInterest) []interestVerdict {
	verdicts := make([]interestVerdict, len(items))
	if len(interests) == 0 {
		return verdicts
	}
	// For each text, its greatest cosine with a wanted and with an unwanted interest.
	wanted := make([]float64, len(c.corpus.Texts))
	unwanted := make([]float64, len(c.corpus.Texts))
	for n, interest := range interests {
		phrases := topicsOf(c.withoutOpeningCapital(interest.Text))
		cosines := c.cosines(slices.Concat(phrases, interest.Words))
		for item, topics := range c.itemsHolding(phrases, interest.Words) {
			cosines[item] = max(cosines[item], nearFrom)
			verdict := &verdicts[item]
			match := Match{Interest: n, Word: topics[0].name, topic: topics[0]}
			switch {
			case !interest.Not:
				match.cosine = cosines[item]
				verdict.wanted = append(verdict.wanted, match)
			case c.isSubjectOf(items[item], topics):
				verdict.unwanted = append(verdict.unwanted, match)
			}
		}
		for i, cosine := range cosines {
			if interest.Not {
				unwanted[i] = max(unwanted[i], cosine)
				continue
			}
			if i < len(items) && cosine > wanted[i] && cosine >= nearFrom {
				verdicts[i].near = []int{n}
			}
			wanted[i] = max(wanted[i], cosine)
		}
	}

	wanted = c.likeness().spread(wanted, nil)
	unwanted = c.likeness().spread(unwanted, nil)
	for i := range verdicts {
		// Among few texts, it is chance which are furthest from the interests.
		if wanted[i] < 0 {
			wanted[i] *= float64(len(wanted)) / float64(len(wanted)+halfTrustTexts)
		}
		verdicts[i].score = math.Asinh(wanted[i]) - math.Asinh(max(unwanted[i], 0))
		slices.SortStableFunc(verdicts[i].wanted, func(a, b Match) int { return cmp.Compare(b.cosine, a.cosine) })
	}
	return verdicts
}

// cosines compares the phrases of an interest with every text.
// It cannot tell Go from go, so it leaves out words so short.
func (c *collection) cosines(phrases []string) []float64 {
	words := strings.Fields(strings.Join(phrases, " "))
	slices.Sort(words)
	isVeryShort := func(word string) bool { return len(strings.TrimFunc(word, unicode.IsPunct)) <= veryShort }
	words = slices.DeleteFunc(slices.Compact(words), isVeryShort)
	return c.corpus.Cosines(strings.Join(words, " "))
}

// itemsHolding returns, by item, the phrases and words of an interest that it holds.
func (c *collection) itemsHolding(phrases, words []string) map[int][]*topic {
	topics := c.newTopics(phrases...)
	for _, exact := range c.newTopics(words...) {
		exact.needed = len(exact.words)
		topics = append(topics, exact)
	}
	found := map[int][]*topic{}
	for _, t := range topics {
		for _, item := range c.candidates(t) {
			if c.holds(item, t) && c.isSpelledRight(item, t, shortInterest) {
				found[item] = append(found[item], t)
			}
		}
	}
	return found
}

// setting matches the few words that say where or when something happened: "at a school hockey game".
var setting = lazy.Regexp(`(?i)\b(?:at|near|outside|during)(?: (?:an?|the))?(?: [^\s,.:;]+){1,4}`)

// isSubjectOf reports whether an item is about some topics, and does not only touch on them. A story that is sunk
// by mistake goes unread, so they must be in its headline, its first category, or more than one of its sentences.
func (c *collection) isSubjectOf(item Candidate, topics []*topic) bool {
	lacksTopics := func(p passage) bool {
		return !slices.ContainsFunc(topics, func(t *topic) bool { return t.countIn(p) >= t.needed })
	}
	lead := setting().ReplaceAllString(item.Lead, "")
	sentences := slices.DeleteFunc(c.passagesOf(lead, sentenceBreak()), lacksTopics)
	headline := c.newPassage(setting().ReplaceAllString(item.Title, ""))
	return len(sentences) > 1 || !lacksTopics(headline) || !lacksTopics(c.newPassage(item.Category))
}
