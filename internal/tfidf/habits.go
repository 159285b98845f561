package tfidf

import "slices"

// Distinctive returns unit vectors in which a term counts less the more of its feed's other
// texts have it, and if it is very short. That removes a feed's boilerplate, and the stop words of any language.
func (c *Corpus) Distinctive() []Vector {
	if c.distinctive != nil {
		return c.distinctive
	}
	byFeed := map[string][]int{}
	for i, t := range c.Texts {
		byFeed[t.Feed] = append(byFeed[t.Feed], i)
	}
	c.distinctive = make([]Vector, len(c.Texts))
	uses := make([]int, c.Size())
	for _, members := range byFeed {
		c.countUses(uses, members, +1)
		for _, member := range members {
			vector := slices.Clone(c.Vectors[member])
			for i, weight := range vector {
				// The two added texts keep a feed that has only reported one event twice from losing its words.
				unusual := 1 - float64(uses[weight.Term]-1)/float64(len(members)+2)
				vector[i].Value *= unusual * unusual * c.substance[weight.Term]
			}
			c.distinctive[member] = vector.Unit()
		}
		c.countUses(uses, members, -1)
	}
	return c.distinctive
}

// countUses adds change to the count of each term of these texts.
func (c *Corpus) countUses(uses, texts []int, change int) {
	for _, i := range texts {
		for _, weight := range c.Vectors[i] {
			uses[weight.Term] += change
		}
	}
}
