package tfidf

import "iter"

// Unusual returns, for each weight of each of Vectors, the share of its outlet's other texts that
// do not have the term. It is near 0 for boilerplate, and for the stop words of any language.
func (c *Corpus) Unusual() [][]float32 {
	return c.unusual()
}

func (c *Corpus) measureUnusual() [][]float32 {
	unusual := make([][]float32, len(c.Texts))
	outletOf := func(t Text) Outlet { return t.Outlet }
	for n, shares := range c.usualShares(outletOf) {
		unusual[n] = make([]float32, len(shares))
		for i, share := range shares {
			unusual[n][i] = 1 - share
		}
	}
	// Many of an aggregator's items may tell one event. Its own words are those under nearly every headline.
	feedOf := func(t Text) Outlet { return Outlet{Feed: t.Feed} }
	for n, shares := range c.usualShares(feedOf) {
		for i, share := range shares {
			if !c.Vectors[n][i].InTitle {
				unusual[n][i] = min(unusual[n][i], 1-share*share*share)
			}
		}
	}
	return unusual
}

// usualShares yields each text with, for each of its weights, the share of
// its group's other texts that have the term. The next text overwrites them.
func (c *Corpus) usualShares(groupOf func(Text) Outlet) iter.Seq2[int, []float32] {
	groups := map[Outlet][]int{}
	for i, t := range c.Texts {
		groups[groupOf(t)] = append(groups[groupOf(t)], i)
	}
	return func(yield func(int, []float32) bool) {
		var shares []float32
		uses := make([]int, c.Size())
		for _, members := range groups {
			c.countUses(uses, members, +1)
			for _, member := range members {
				shares = shares[:0]
				for _, weight := range c.Vectors[member] {
					// The two added texts keep an outlet that has only reported one event twice from losing its words.
					shares = append(shares, float32(uses[weight.Term]-1)/float32(len(members)+2))
				}
				if !yield(member, shares) {
					return
				}
			}
			c.countUses(uses, members, -1)
		}
	}
}

// Distinctive returns a text's unit vector, in which a term counts less if it is usual in its feed, or very short.
func (c *Corpus) Distinctive(text int) Vector {
	return c.appendDistinctive(nil, text)
}

func (c *Corpus) appendDistinctive(empty Vector, text int) Vector {
	vector := empty
	vector = append(vector, c.Vectors[text]...)
	for i, unusual := range c.Unusual()[text] {
		vector[i].Value *= unusual * unusual * c.substance[vector[i].Term]
	}
	vector.scaleToUnit()
	return vector
}

// countUses adds change to the count of each term of these texts.
func (c *Corpus) countUses(uses, texts []int, change int) {
	for _, i := range texts {
		for _, weight := range c.Vectors[i] {
			uses[weight.Term] += change
		}
	}
}
