// Package tfidf turns short texts into vectors of weighted terms, so that grouping
// and ranking can measure how alike two texts are. A term weighs more the more a
// text uses it, the earlier it stands, and the fewer other texts use it.
package tfidf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

const (
	// titleWeight is how many opening words of the lead one word of the title is worth.
	titleWeight = 2.5
	// halfwayWord is the place in the lead where a word counts half as much as the first.
	halfwayWord = 50

	// Both powers are below 1, so that neither repetition nor rarity alone decides a comparison.
	countPower  = 0.7
	rarityPower = 0.6

	// unseenTexts is added to the size of a corpus. Among three texts, a word
	// that two of them share would otherwise look common.
	unseenTexts = 20
)

// Text is a headline and the opening of what follows it, both as plain text.
type Text struct {
	Title, Lead string
	Outlet
}

// Outlet is who wrote a text. Either name may be empty.
type Outlet struct {
	Feed string
	Site string // an aggregator's feed carries many
}

// Term numbers a stemmed word within one Corpus.
type Term int32

// Unknown stands for a word that no text of the corpus has.
const Unknown Term = -1

const stopWord Term = -2

// Corpus is a set of texts that are compared with each other. It is safe for concurrent use.
type Corpus struct {
	Texts   []Text
	Vectors []Vector // one for each text

	byWord    map[string]Term // saves stemming a word twice
	byStem    map[stemKey]Term
	languages []text.Language // of the texts, and English first
	stems     []string        // for each term
	substance []float32       // for each term; see substanceOf
	frequency []int           // for each term, the number of texts that have it
	postings  [][]Posting     // for each term
}

// New reads the texts.
func New(texts []Text) *Corpus {
	c := &Corpus{
		Texts:     texts,
		Vectors:   make([]Vector, 0, len(texts)),
		byWord:    map[string]Term{},
		byStem:    map[stemKey]Term{},
		languages: []text.Language{text.English},
	}
	var scratch Vector
	const atOnce = 500 // bounds the memory that the words take
	for chunk := range slices.Chunk(texts, atOnce) {
		for _, words := range parallel.Map(chunk, wordsOf) {
			scratch = c.countTerms(words, scratch[:0])
			c.Vectors = append(c.Vectors, slices.Clone(scratch))
		}
	}
	rarities := make([]float64, c.Size())
	for term, frequency := range c.frequency {
		rarities[term] = c.rarity(frequency)
	}
	for _, vector := range c.Vectors {
		for i, weight := range vector {
			vector[i].Value = float32(math.Pow(float64(weight.Value), countPower) * rarities[weight.Term])
		}
	}
	c.markBoilerplate()
	c.index()
	return c
}

// Size is the number of terms. Each Term is below it.
func (c *Corpus) Size() int {
	return len(c.frequency)
}

// Stem is how a term is spelled.
func (c *Corpus) Stem(term Term) string {
	return c.stems[term]
}

// Term returns the term of a folded word, or Unknown.
func (c *Corpus) Term(word string) Term {
	term, known := c.byWord[word]
	if known && term != stopWord {
		return term
	}
	return c.termByStem(word, c.languages...)
}

// stemKey keeps the stems of each language apart, or German's of "Biden" would be English's of "bid".
type stemKey struct {
	language text.Language
	stem     string
}

func (c *Corpus) termByStem(word string, languages ...text.Language) Term {
	for _, language := range languages {
		if term, known := c.byStem[stemKey{language, language.Stem(word)}]; known {
			return term
		}
	}
	return Unknown
}

// rarity is 1 for a term that two texts have, and less for a commoner one.
func (c *Corpus) rarity(frequency int) float64 {
	size := float64(len(c.Texts) + unseenTexts)
	return math.Pow(math.Log1p(size/float64(frequency))/math.Log1p(size/2), rarityPower)
}

// substanceOf is less than 1 for a short word. We know only the stop words of English, and a few
// texts in another language cannot show which are theirs. But in every language they are short.
func substanceOf(word string) float32 {
	isSpelled := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) || text.IsCJK(r) })
	length := utf8.RuneCountInString(word)
	switch {
	case isSpelled && length <= 2:
		return 0.25
	case isSpelled && length == 3:
		return 0.7
	}
	return 1
}

// learn returns the term of a word, and numbers it if it is new.
func (c *Corpus) learn(word string, language text.Language) Term {
	term, known := c.byWord[word]
	if known {
		return term
	}
	word = strings.Clone(word) // or the maps would keep the whole text in memory
	if text.IsStopWord(word) {
		c.byWord[word] = stopWord
		return stopWord
	}
	term = c.termByStem(word, language, text.English)
	if term == Unknown {
		term = Term(len(c.frequency))
		c.stems = append(c.stems, text.Stem(word))
		c.frequency = append(c.frequency, 0)
		c.substance = append(c.substance, substanceOf(word))
	}
	c.byWord[word] = term
	c.byStem[stemKey{language, language.Stem(word)}] = term
	// An English text may have been taken for another language's.
	if c.termByStem(word, text.English) == Unknown {
		c.byStem[stemKey{text.English, text.Stem(word)}] = term
	}
	return term
}

type textWords struct {
	title, lead []string
	language    text.Language
}

func wordsOf(t Text) textWords {
	title, lead := text.Words(t.Title), text.Words(t.Lead)
	return textWords{title, lead, text.LanguageOfWords(title, lead)}
}

// countTerms appends the terms of a text to an empty vector, each with the sum of what its places are worth.
func (c *Corpus) countTerms(words textWords, vector Vector) Vector {
	c.languages = sets.AppendNew(c.languages, words.language)
	count := func(word string, inTitle bool, worth float32) {
		term := c.learn(word, words.language)
		if term == stopWord {
			return
		}
		at := slices.IndexFunc(vector, func(weight Weight) bool { return weight.Term == term })
		if at >= 0 {
			vector[at].Value += worth
			return
		}
		vector = append(vector, Weight{Term: term, InTitle: inTitle, Value: worth})
		c.frequency[term]++
	}
	for _, word := range words.title {
		count(word, true, titleWeight)
	}
	for place, word := range words.lead {
		count(word, false, halfwayWord/float32(halfwayWord+place))
	}
	return vector
}
