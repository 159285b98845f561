package tfidf

import (
	"iter"
	"slices"
)

// Posting is one text's use of a term.
type Posting struct {
	Text    int32
	inTitle bool
	value   float32 // in the text's Distinctive vector
}

// index lists the texts by their terms.
func (c *Corpus) index() {
	c.postings = make([][]Posting, c.Size())
	for term, frequency := range c.frequency {
		c.postings[term] = make([]Posting, 0, frequency)
	}
	var vector Vector
	for text := range c.Texts {
		vector = c.distinctiveIn(vector, text)
		for _, weight := range vector {
			posting := Posting{Text: int32(text), inTitle: weight.InTitle, value: weight.Value}
			c.postings[weight.Term] = append(c.postings[weight.Term], posting)
		}
	}
}

// Postings returns the texts that have a term, in their order.
func (c *Corpus) Postings(term Term) []Posting {
	if term == Unknown {
		return nil
	}
	return c.postings[term]
}

// Scanner compares one text after another with the rest of a corpus. Each goroutine needs its own.
type Scanner struct {
	corpus   *Corpus
	vector   Vector    // of the text in hand
	overlaps []overlap // scratch space, by text
	sharers  []int32   // the texts whose overlaps are in use
}

// overlap gathers the terms that two texts share, each as the product of its two weights.
type overlap struct {
	sum, largest float32
	inTitle      bool
}

// NewScanner returns a scanner of the corpus.
func (c *Corpus) NewScanner() *Scanner {
	return &Scanner{corpus: c, overlaps: make([]overlap, len(c.Texts))}
}

// Later yields the later texts that are like one, each with the cosine of their Distinctive vectors, less what
// chance explains. Texts that share nothing with either title have only boilerplate in common, and are left out.
func (s *Scanner) Later(text int) iter.Seq2[int, float32] {
	// Any two texts may share one word, so the strongest counts for little.
	const chanceShare = 0.6
	return func(yield func(int, float32) bool) {
		s.gather(text)
		for _, other := range s.sharers {
			shared := s.overlaps[other]
			if shared.inTitle && !yield(int(other), shared.sum-chanceShare*shared.largest) {
				return
			}
		}
	}
}

// gather finds the overlaps of a text with the later ones.
func (s *Scanner) gather(text int) {
	// A commoner term is not looked up, which keeps the work in proportion to the number of texts.
	const maxFrequency = 500

	for _, other := range s.sharers {
		s.overlaps[other] = overlap{}
	}
	s.sharers = s.sharers[:0]
	s.vector = s.corpus.distinctiveIn(s.vector, text)
	for _, weight := range s.vector {
		if s.corpus.frequency[weight.Term] > maxFrequency {
			continue
		}
		for _, other := range slices.Backward(s.corpus.postings[weight.Term]) {
			if int(other.Text) == text {
				break
			}
			shared := &s.overlaps[other.Text]
			if shared.sum == 0 {
				s.sharers = append(s.sharers, other.Text)
			}
			product := weight.Value * other.value
			shared.sum += product
			if product > shared.largest {
				shared.largest = product
			}
			shared.inTitle = shared.inTitle || weight.InTitle || other.inTitle
		}
	}
}
