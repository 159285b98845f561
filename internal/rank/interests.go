package rank

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/text"
	"github.com/rss-ingest/rss-ingest/internal/tfidf"
)

// Interest is a topic in the owner's words, with synonyms and names for it.
type Interest struct {
	Text  string
	Words []string
	Not   bool
}

const (
	interestSpread = 1.5
	// Among this many texts, being further from the interests than the average one counts half. Among few it is chance.
	halfTrustTexts = 200
	// nearFrom is the cosine from which an item that lacks an interest's words is said to be near it.
	nearFrom = 0.12
)

// interestVerdict is what the interests say of one item. Its lists are indexes of interests.
type interestVerdict struct {
	score            float64
	wanted, unwanted []int // those whose words it holds, best first
	near             []int // the wanted one that it resembles most, if any
}

func (s *space) judgeInterests(interests []Interest) []interestVerdict {
	verdicts := make([]interestVerdict, s.items)
	if len(interests) == 0 {
		return verdicts
	}
	wanted := make([]float64, len(s.vectors))
	unwanted := make([]float64, len(s.vectors))
	cosines := make([][]float64, len(interests))
	for n, interest := range interests {
		cosines[n] = s.cosines(interest)
		for _, i := range s.itemsAbout(interest) {
			cosines[n][i] = max(cosines[n][i], nearFrom)
			if interest.Not {
				verdicts[i].unwanted = append(verdicts[i].unwanted, n)
			} else {
				verdicts[i].wanted = append(verdicts[i].wanted, n)
			}
		}
		for i, cosine := range cosines[n] {
			if interest.Not {
				unwanted[i] = max(unwanted[i], cosine)
				continue
			}
			if i < s.items && cosine > wanted[i] && cosine >= nearFrom {
				verdicts[i].near = []int{n}
			}
			wanted[i] = max(wanted[i], cosine)
		}
	}
	wanted = s.spread(wanted, interestSpread)
	unwanted = s.spread(unwanted, interestSpread)
	unlikeShare := float64(len(s.vectors)) / float64(len(s.vectors)+halfTrustTexts)
	for i := range verdicts {
		verdicts[i].score = math.Asinh(max(wanted[i], wanted[i]*unlikeShare)) - math.Asinh(max(unwanted[i], 0))
		slices.SortStableFunc(verdicts[i].wanted, func(a, b int) int {
			return cmp.Compare(cosines[b][i], cosines[a][i])
		})
	}
	return verdicts
}

// cosines compares an interest with every text. It cannot tell Go from go, so it leaves out words so short.
func (s *space) cosines(interest Interest) []float64 {
	all := withoutFiller(interest.Text) + "; " + strings.Join(interest.Words, "; ")
	isVeryShort := func(word string) bool { return len(strings.TrimFunc(word, unicode.IsPunct)) <= veryShort }
	all = strings.Join(slices.DeleteFunc(strings.Fields(all), isVeryShort), " ")
	query := make([]float64, s.corpus.Size())
	for _, weight := range s.corpus.Vector(tfidf.Text{Title: all}).Unit() {
		if weight.Term >= 0 {
			query[weight.Term] = weight.Value
		}
	}
	cosines := make([]float64, len(s.vectors))
	for i, vector := range s.vectors {
		for _, weight := range vector {
			cosines[i] += query[weight.Term] * weight.Value
		}
	}
	return cosines
}

// itemsAbout returns the items that hold one of an interest's topics or words, in ascending order.
func (s *space) itemsAbout(interest Interest) []int {
	topics := s.newTopics(topicsOf(interest.Text))
	for _, exact := range s.newTopics(interest.Words) {
		exact.needed = len(exact.words)
		topics = append(topics, exact)
	}
	var found []int
	for _, t := range topics {
		for _, item := range s.candidates(t, math.MaxInt) {
			if s.holds(item, t) && s.isSpelledRight(item, t, shortInterest) {
				found = append(found, item)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

var interestSyntax = sync.OnceValue(func() (syntax struct{ clause, list *regexp.Regexp }) {
	syntax.clause = regexp.MustCompile(`[:;()：；]| [-–—] `)
	syntax.list = regexp.MustCompile(`[,，、]| (?:and|or|&|/) `)
	return syntax
})

// withoutFiller drops the words with which people frame a topic, as in "news about Mars".
func withoutFiller(phrase string) string {
	const filler = " news updates stories articles posts anything everything things stuff latest related " +
		"especially including etc "
	words := slices.DeleteFunc(strings.Fields(phrase), func(word string) bool {
		return strings.Contains(filler, " "+strings.ToLower(word)+" ")
	})
	hasMeaning := func(word string) bool { return isContent(strings.ToLower(word)) || isAcronym(word) }
	if !slices.ContainsFunc(words, hasMeaning) {
		return phrase
	}
	return strings.Join(words, " ")
}

func isContent(word string) bool {
	return !text.IsStopWord(word)
}

// topicsOf splits an interest that lists several topics. In "PostgreSQL releases and bugs" the name
// carries over to the bugs, while "Rust and compilers" is two topics.
func topicsOf(interest string) []string {
	var topics []string
	for _, clause := range interestSyntax().clause.Split(interest, -1) {
		subject := ""
		for _, part := range interestSyntax().list.Split(clause, -1) {
			words := strings.Fields(withoutFiller(part))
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

func hasCapital(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper)
}
