package tfidf

import (
	"iter"
	"slices"
)

// Index finds the texts that are like a given one, by their Distinctive vectors. It is safe for concurrent use.
type Index struct {
	corpus *Corpus
	size   int // how many of the corpus's texts it has
	// For each term, the texts that have it in their title, and those that have it only in their lead, in their order.
	inTitles, inLeads [][]posting
}

// posting is one text's use of a term.
type posting struct {
	text  int32
	value float32
}

// Index lists the first size texts by their terms. It leaves out the terms that more than maxFrequency of them have.
func (c *Corpus) Index(size, maxFrequency int) *Index {
	inTitles, inLeads := make([]int, c.Size()), make([]int, c.Size())
	for _, vector := range c.Vectors[:size] {
		for _, weight := range vector {
			if weight.InTitle {
				inTitles[weight.Term]++
			} else {
				inLeads[weight.Term]++
			}
		}
	}
	ix := &Index{corpus: c, size: size, inTitles: make([][]posting, c.Size()), inLeads: make([][]posting, c.Size())}
	var vector Vector
	for text := range size {
		vector = c.appendDistinctive(vector[:0], text)
		for _, weight := range vector {
			frequency := inTitles[weight.Term] + inLeads[weight.Term]
			if frequency == 1 || frequency > maxFrequency {
				continue
			}
			list, length := &ix.inLeads[weight.Term], inLeads[weight.Term]
			if weight.InTitle {
				list, length = &ix.inTitles[weight.Term], inTitles[weight.Term]
			}
			if *list == nil {
				*list = make([]posting, 0, length)
			}
			*list = append(*list, posting{int32(text), weight.Value})
		}
	}
	return ix
}

// Scanner compares one text after another with those of an Index. Each goroutine needs its own.
type Scanner struct {
	index *Index

	// Scratch space: the text's vector, an overlap for each other text, and the texts whose overlap is in use.
	vector      Vector
	overlaps    []overlap
	overlapping []int32
}

// NewScanner returns a scanner of the index.
func (ix *Index) NewScanner() *Scanner {
	return &Scanner{index: ix, overlaps: make([]overlap, ix.size)}
}

// Later yields the texts after one whose Similarity with it is at least some number above 0, each with that similarity.
func (s *Scanner) Later(text int, least float64) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		s.gather(text)
		wantsMore := true
		for _, other := range s.overlapping {
			similarity := s.overlaps[other].similarity()
			s.overlaps[other] = overlap{}
			if similarity >= least && wantsMore {
				wantsMore = yield(int(other), similarity)
			}
		}
	}
}

// gather fills in the overlaps of a text with the later ones.
func (s *Scanner) gather(text int) {
	s.overlapping = s.overlapping[:0]
	s.vector = s.index.corpus.appendDistinctive(s.vector[:0], text)
	for _, weight := range s.vector {
		s.addAll(weight.Value, s.index.inTitles[weight.Term], text)
		if weight.InTitle {
			s.addAll(weight.Value, s.index.inLeads[weight.Term], text)
		}
	}
	// A term that two leads share counts only where some other term is in a title.
	for _, weight := range s.vector {
		if !weight.InTitle {
			s.addToOverlapping(weight.Value, s.index.inLeads[weight.Term], text)
		}
	}
}

func (s *Scanner) addAll(value float32, postings []posting, after int) {
	for _, p := range slices.Backward(postings) {
		if int(p.text) <= after {
			return
		}
		if s.overlaps[p.text].isEmpty() {
			s.overlapping = append(s.overlapping, p.text)
		}
		s.overlaps[p.text].add(value * p.value)
	}
}

func (s *Scanner) addToOverlapping(value float32, postings []posting, after int) {
	for _, p := range slices.Backward(postings) {
		if int(p.text) <= after {
			return
		}
		if !s.overlaps[p.text].isEmpty() {
			s.overlaps[p.text].add(value * p.value)
		}
	}
}
