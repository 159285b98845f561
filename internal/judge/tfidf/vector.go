package tfidf

import (
	"math"
	"slices"
)

// Weight is how much one term says about one text.
type Weight struct {
	Term    Term
	InTitle bool
	Value   float32 // a digest holds a million weights
}

// Vector is the terms of a text, in ascending order.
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

// Unit returns a copy scaled to a length of about 1, so that the dot product of two is their cosine.
// A text of very few words comes out shorter, since sharing them proves little.
func (v Vector) Unit() Vector {
	unit := slices.Clone(v)
	unit.scaleToUnit()
	return unit
}

func (v Vector) scaleToUnit() {
	length := v.length()
	for i := range v {
		v[i].Value /= float32(length)
	}
}

func (v Vector) length() float64 {
	const unwrittenWords = 4
	squares := float64(unwrittenWords)
	for _, weight := range v {
		squares += float64(weight.Value * weight.Value)
	}
	return math.Sqrt(squares)
}

// Cosines compares a text from outside the corpus with each of its texts.
func (c *Corpus) Cosines(t Text) []float64 {
	query := make([]float64, c.Size())
	for _, weight := range c.Vector(t).Unit() {
		if weight.Term >= 0 {
			query[weight.Term] = float64(weight.Value)
		}
	}
	cosines := make([]float64, len(c.Vectors))
	for i, vector := range c.Vectors {
		for _, weight := range vector {
			cosines[i] += query[weight.Term] * float64(weight.Value)
		}
		if cosines[i] > 0 {
			cosines[i] /= vector.length()
		}
	}
	return cosines
}

// Overlap gathers the terms that two unit vectors share.
type Overlap struct {
	sum, largest float32
	inTitle      bool
}

// Add counts one shared term, given its weight in each of the two texts.
func (o *Overlap) Add(a, b Weight) {
	product := a.Value * b.Value
	o.sum += product
	o.largest = max(o.largest, product)
	o.inTitle = o.inTitle || a.InTitle || b.InTitle
}

// Similarity is the cosine of the two texts, less what chance explains. Any two texts
// may share one word, so the strongest counts for little. Texts that share nothing
// with either title have only their boilerplate in common.
func (o Overlap) Similarity() float64 {
	const chanceShare = 0.6
	if !o.inTitle {
		return 0
	}
	return float64(o.sum - chanceShare*o.largest)
}

// Similarity compares two unit vectors. See Overlap.Similarity.
func Similarity(a, b Vector) float64 {
	var overlap Overlap
	for _, weight := range a {
		for len(b) > 0 && b[0].Term < weight.Term {
			b = b[1:]
		}
		if len(b) > 0 && b[0].Term == weight.Term {
			overlap.Add(weight, b[0])
		}
	}
	return overlap.Similarity()
}

// Posting is one text's use of a term.
type Posting struct {
	Text int32
	Weight
}

// Postings lists, for each term of the corpus, the vectors that have it, in their order.
// It leaves out the terms that more than maxFrequency of them have.
func (c *Corpus) Postings(vectors []Vector, maxFrequency int) [][]Posting {
	frequency := make([]int, c.Size())
	for _, vector := range vectors {
		for _, weight := range vector {
			frequency[weight.Term]++
		}
	}
	postings := make([][]Posting, c.Size())
	for i, vector := range vectors {
		for _, weight := range vector {
			if frequency[weight.Term] > maxFrequency {
				continue
			}
			if postings[weight.Term] == nil {
				postings[weight.Term] = make([]Posting, 0, frequency[weight.Term])
			}
			postings[weight.Term] = append(postings[weight.Term], Posting{int32(i), weight})
		}
	}
	return postings
}
