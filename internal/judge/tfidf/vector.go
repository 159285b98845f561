package tfidf

import (
	"math"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Weight is how much one term says about one text.
type Weight struct {
	Term    Term
	InTitle bool
	Value   float32 // a digest holds a million weights
	// Unusual is the share of its outlet's other texts that lack the term. It is
	// near 0 for boilerplate, and for the stop words of any language.
	Unusual float32
}

// Vector is the terms of a text, in the order of their first use.
type Vector []Weight

// Find returns the weight of a term, and whether the text has it.
func (v Vector) Find(term Term) (Weight, bool) {
	for _, weight := range v {
		if weight.Term == term {
			return weight, true
		}
	}
	return Weight{}, false
}

// Distinctive returns a text's vector with a length of about 1, so that the dot product of two is their cosine.
// In it a term counts less if it is usual in its feed, or very short.
func (c *Corpus) Distinctive(text int) Vector {
	return c.distinctiveIn(nil, text)
}

// distinctiveIn is Distinctive for a loop over all texts: it writes over a vector that is no longer needed.
func (c *Corpus) distinctiveIn(vector Vector, text int) Vector {
	vector = append(vector[:0], c.Vectors[text]...)
	for i, weight := range vector {
		vector[i].Value *= weight.Unusual * weight.Unusual * c.substance[weight.Term]
	}
	length := float32(vector.length())
	for i := range vector {
		vector[i].Value /= length
	}
	return vector
}

// length is more than the true one for a text of very few words, since sharing them proves little.
func (v Vector) length() float64 {
	const unwrittenWords = 4
	squares := float64(unwrittenWords)
	for _, weight := range v {
		squares += float64(weight.Value * weight.Value)
	}
	return math.Sqrt(squares)
}

// Cosines compares some words with each text of the corpus, as if they were a title.
func (c *Corpus) Cosines(words string) []float64 {
	var query Vector
	for _, word := range text.Words(words) {
		term := c.Term(word)
		_, isRepeated := query.Find(term)
		if !text.IsStopWord(word) && (term == Unknown || !isRepeated) {
			weight := math.Pow(titleWeight, countPower) * c.rarity(max(1, len(c.Postings(term))))
			query = append(query, Weight{Term: term, Value: float32(weight)})
		}
	}

	cosines := make([]float64, len(c.Texts))
	length := query.length()
	for _, wanted := range query {
		for _, posting := range c.Postings(wanted.Term) {
			vector := c.Vectors[posting.Text]
			weight, _ := vector.Find(wanted.Term)
			cosines[posting.Text] += float64(wanted.Value*weight.Value) / (length * vector.length())
		}
	}
	return cosines
}
