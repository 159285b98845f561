package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// Interest is a topic in the owner's words, with synonyms and names for it.
type Interest struct {
	Text  string
	Words []string
	Not   bool
}

const (
	// Among this many texts, being further from the interests than the average one counts half. Among few it is chance.
	halfTrustTexts = 200
	// nearFrom is the cosine from which an item that lacks an interest's words is said to be near it.
	nearFrom = 0.12
	// otherFormShare is low, as "policy" passes for a form of "police".
	otherFormShare = 0.25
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
		phrases := topicsOf(s.withoutOpeningCapital(interest.Text))
		cosines[n] = s.cosines(slices.Concat(phrases, interest.Words))
		for _, i := range s.itemsAbout(phrases, interest.Words) {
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
	wanted = s.subjects().spread(wanted, nil)
	unwanted = s.subjects().spread(unwanted, nil)
	unlikeShare := float64(len(s.vectors)) / float64(len(s.vectors)+halfTrustTexts)
	for i := range verdicts {
		verdicts[i].score = math.Asinh(max(wanted[i], wanted[i]*unlikeShare)) - math.Asinh(max(unwanted[i], 0))
		slices.SortStableFunc(verdicts[i].wanted, func(a, b int) int {
			return cmp.Compare(cosines[b][i], cosines[a][i])
		})
	}
	return verdicts
}

// cosines compares the phrases of an interest with every text.
// It cannot tell Go from go, so it leaves out words so short.
func (s *space) cosines(phrases []string) []float64 {
	words := strings.Fields(strings.Join(phrases, " "))
	slices.Sort(words)
	isVeryShort := func(word string) bool { return len(strings.TrimFunc(word, unicode.IsPunct)) <= veryShort }
	all := strings.Join(slices.DeleteFunc(slices.Compact(words), isVeryShort), " ")
	query := make([]float64, s.corpus.Size())
	for _, weight := range s.corpus.Vector(tfidf.Text{Title: all}).Unit() {
		if weight.Term >= 0 {
			query[weight.Term] = weight.Value
		}
	}
	for _, word := range text.Words(all) {
		for _, term := range s.otherForms(word) {
			query[term] = max(query[term], otherFormShare/math.Sqrt(float64(len(words))))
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

// otherForms returns the terms that differ from a long word only in a short ending. Most
// languages are not stemmed, and this lets "Datenbanken" at least raise "Datenbank".
func (s *space) otherForms(word string) []tfidf.Term {
	const shortestRoot, longestEnding = 5, 2
	stem := []rune(text.Stem(word))
	if len(stem) < shortestRoot || text.IsStopWord(word) {
		return nil
	}
	root := string(stem[:max(shortestRoot, len(stem)-longestEnding)])
	var terms []tfidf.Term
	for term := range tfidf.Term(s.corpus.Size()) {
		ending, found := strings.CutPrefix(s.corpus.Stem(term), root)
		if found && utf8.RuneCountInString(ending) <= longestEnding {
			terms = append(terms, term)
		}
	}
	return terms
}

// itemsAbout returns the items that hold one of an interest's phrases or words, in ascending order.
func (s *space) itemsAbout(phrases, words []string) []int {
	topics := s.newTopics(phrases)
	for _, exact := range s.newTopics(words) {
		exact.needed = len(exact.words)
		topics = append(topics, exact)
	}
	var found []int
	for _, t := range topics {
		for _, item := range s.candidates(t) {
			if s.holds(item, t) && s.isSpelledRight(item, t, shortInterest) {
				found = append(found, item)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
