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

// overlap gathers the terms that two unit vectors share.
type overlap struct {
	sum, largest float32
}

// add counts one shared term, given the product of its two weights.
func (o *overlap) add(product float32) {
	o.sum += product
	if product > o.largest {
		o.largest = product
	}
}

func (o overlap) isEmpty() bool { return o.sum == 0 }

// similarity is the cosine of the two texts, less what chance explains. Any two texts
// may share one word, so the strongest counts for little.
func (o overlap) similarity() float64 {
	const chanceShare = 0.6
	return float64(o.sum - chanceShare*o.largest)
}

// Similarity compares two unit vectors as an overlap does. It is 0 for texts that
// share nothing with either title, since they have only their boilerplate in common.
func Similarity(a, b Vector) float64 {
	var shared overlap
	inTitle := false
	for _, weight := range a {
		for len(b) > 0 && b[0].Term < weight.Term {
			b = b[1:]
		}
		if len(b) > 0 && b[0].Term == weight.Term {
			shared.add(weight.Value * b[0].Value)
			inTitle = inTitle || weight.InTitle || b[0].InTitle
		}
	}
	if !inTitle {
		return 0
	}
	return shared.similarity()
}
