// Package dedupe finds the items that tell the same story. A false merge hides
// news while a miss only repeats it, so every doubt keeps two items apart.
package dedupe

import "time"

// DefaultThreshold applies when Options.Threshold is not positive.
const DefaultThreshold = 0.9

// Post is what Group compares.
type Post struct {
	Feed, Title, Link string
	Published         time.Time // zero when unknown
	TextSum           uint64    // hash of the plain body, 0 when it is empty
	// Text returns the plain body. Without CompareBodies it is called only for items whose titles match.
	Text func() string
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
func Group(items []Post, o Options) []int {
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
		story := g.first[candidate]
		if sameStory(e, &g.entries[candidate], g.threshold) && g.admits(story, e) {
			g.join(story, i)
			g.index.add(keys[:exact], i)
			return
		}
	}
	g.first[i] = i
	g.index.add(keys, i)
}

// admits keeps a third item from joining two that their own feed tells apart.
func (g *grouper) admits(story int, e *entry) bool {
	sibling, found := g.member(story, e.Feed)
	return !found || sameStory(e, &g.entries[sibling], g.threshold)
}

func (g *grouper) join(story, i int) {
	g.first[i] = story
	feed := g.entries[i].Feed
	if _, found := g.member(story, feed); !found {
		g.members[membership{story, feed}] = i
	}
}

// member returns the first item that a feed has in a story.
func (g *grouper) member(story int, feed string) (item int, found bool) {
	if g.entries[story].Feed == feed {
		return story, true
	}
	item, found = g.members[membership{story, feed}]
	return item, found
}
