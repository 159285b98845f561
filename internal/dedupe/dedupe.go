// Package dedupe finds the items that tell the same story. A false merge hides
// news while a miss only repeats it, so every doubt keeps two items apart.
package dedupe

import "time"

// DefaultThreshold applies when Options.Threshold is not positive.
const DefaultThreshold = 0.9

// Item is what Group compares.
type Item struct {
	Feed, Title, Link string
	Published         time.Time // zero when unknown
	TextSum           uint64    // hash of the plain body, 0 when it is empty
	Text              string    // plain body, read only with CompareBodies
}

// Options tunes near matching.
type Options struct {
	// Threshold is the least Jaccard similarity of two token sets that match.
	Threshold float64
	// CompareBodies also merges items whose bodies match under different headlines.
	CompareBodies bool
}

// Group returns, for each item, the index of the first item of its story in
// items, which is its own index when no earlier item tells that story.
func Group(items []Item, o Options) []int {
	if o.Threshold <= 0 {
		o.Threshold = DefaultThreshold
	}
	entries := newEntries(items, o)
	g := grouper{
		entries:   entries,
		threshold: o.Threshold,
		index:     newIndex(entries, o.Threshold),
		first:     make([]int, len(items)),
		members:   map[membership]int{},
	}
	for i := range entries {
		g.place(i)
	}
	return g.first
}

type membership struct {
	story int
	feed  string
}

type grouper struct {
	entries   []entry
	threshold float64
	index     *index
	first     []int
	members   map[membership]int // the item by which a feed joined another feed's story
}

// place files a story's later items only under their exact keys. Near matches
// are thus always with its first item, and cannot drift along a chain.
func (g *grouper) place(i int) {
	e := &g.entries[i]
	keys, exact := g.index.keys(e)
	for candidate := range g.index.find(keys) {
		if story := g.first[candidate]; sameStory(e, &g.entries[candidate], g.threshold) && g.admit(story, i) {
			g.first[i] = story
			g.index.add(keys[:exact], i)
			return
		}
	}
	g.first[i] = i
	g.index.add(keys, i)
}

// admit keeps a third item from joining two that their own feed tells apart.
func (g *grouper) admit(story, i int) bool {
	e := &g.entries[i]
	sibling, found := story, g.entries[story].Feed == e.Feed
	if !found {
		sibling, found = g.members[membership{story, e.Feed}]
	}
	if found {
		return sameStory(e, &g.entries[sibling], g.threshold)
	}
	g.members[membership{story, e.Feed}] = i
	return true
}
