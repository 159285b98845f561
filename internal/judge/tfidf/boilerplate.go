package tfidf

import "slices"

// Unusual returns, for each weight of each of Vectors, the share of its outlet's other texts that
// do not have the term. It is near 0 for boilerplate, and for the stop words of any language.
func (c *Corpus) Unusual() [][]float64 {
	return c.unusual()
}

func (c *Corpus) measureUnusual() [][]float64 {
	unusual := c.usualShares(func(t Text) Outlet { return t.Outlet })
	inFeed := c.usualShares(func(t Text) Outlet { return Outlet{Feed: t.Feed} })
	for n, shares := range unusual {
		for i, share := range shares {
			// Many of an aggregator's items may tell one event. Its own words are those under nearly every headline.
			if !c.Vectors[n][i].InTitle {
				share = max(share, inFeed[n][i]*inFeed[n][i]*inFeed[n][i])
			}
			shares[i] = 1 - share
		}
	}
	return unusual
}

// usualShares returns, for each weight of each of Vectors, the share of its group's other texts that have the term.
func (c *Corpus) usualShares(groupOf func(Text) Outlet) [][]float64 {
	groups := map[Outlet][]int{}
	for i, t := range c.Texts {
		groups[groupOf(t)] = append(groups[groupOf(t)], i)
	}
	shares := make([][]float64, len(c.Texts))
	uses := make([]int, c.Size())
	for _, members := range groups {
		c.countUses(uses, members, +1)
		for _, member := range members {
			shares[member] = make([]float64, len(c.Vectors[member]))
			for i, weight := range c.Vectors[member] {
				// The two added texts keep an outlet that has only reported one event twice from losing its words.
				shares[member][i] = float64(uses[weight.Term]-1) / float64(len(members)+2)
			}
		}
		c.countUses(uses, members, -1)
	}
	return shares
}

// Distinctive returns unit vectors in which a term counts less if it is usual in its feed, or very short.
func (c *Corpus) Distinctive() []Vector {
	distinctive := make([]Vector, len(c.Texts))
	for n, unusual := range c.Unusual() {
		vector := slices.Clone(c.Vectors[n])
		for i, weight := range vector {
			vector[i].Value *= float32(unusual[i] * unusual[i] * c.substance[weight.Term])
		}
		vector.scaleToUnit()
		distinctive[n] = vector
	}
	return distinctive
}

// countUses adds change to the count of each term of these texts.
func (c *Corpus) countUses(uses, texts []int, change int) {
	for _, i := range texts {
		for _, weight := range c.Vectors[i] {
			uses[weight.Term] += change
		}
	}
}
