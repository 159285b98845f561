package tfidf

// markBoilerplate sets Unusual in every weight.
func (c *Corpus) markBoilerplate() {
	outletOf := func(t Text) Outlet { return t.Outlet }
	c.forEachShare(outletOf, func(weight *Weight, share float32) { weight.Unusual = 1 - share })

	// Many of an aggregator's items may tell one event. Its own words are those under nearly every headline.
	feedOf := func(t Text) Outlet { return Outlet{Feed: t.Feed} }
	c.forEachShare(feedOf, func(weight *Weight, share float32) {
		if !weight.InTitle {
			weight.Unusual = min(weight.Unusual, 1-share*share*share)
		}
	})
}

// forEachShare visits each weight of each text, with the share of its group's other texts that have the term.
func (c *Corpus) forEachShare(groupOf func(Text) Outlet, visit func(weight *Weight, share float32)) {
	groups := map[Outlet][]Vector{}
	for i, t := range c.Texts {
		groups[groupOf(t)] = append(groups[groupOf(t)], c.Vectors[i])
	}
	uses := make([]int32, c.Size())
	for _, vectors := range groups {
		clear(uses)
		for _, vector := range vectors {
			for _, weight := range vector {
				uses[weight.Term]++
			}
		}
		for _, vector := range vectors {
			for i, weight := range vector {
				// The two added texts keep an outlet that has only reported one event twice from losing its words.
				visit(&vector[i], float32(uses[weight.Term]-1)/float32(len(vectors)+2))
			}
		}
	}
}
