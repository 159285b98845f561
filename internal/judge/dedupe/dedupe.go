// Package dedupe finds the items that tell the same story. A false merge hides
// news while a miss only repeats it, so every doubt keeps two items apart.
package dedupe

import (
	"cmp"
	"slices"
	"time"
)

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
	g := grouper{
		entries:   newEntries(items, o),
		threshold: o.Threshold,
		frequency: new([1 << 16]uint32),
		filed:     make(map[uint64][]int, 5*len(items)),
		members:   make(map[membership]int, len(items)),
	}
	for _, e := range g.entries {
		for _, word := range slices.Concat(e.title.words, e.body.words) {
			g.frequency[uint16(word)]++
		}
	}
	for i := range g.entries {
		g.place(i)
	}
	return g.first
}

// These bounds keep the cost linear when many titles are made of the same few
// words. They can cost a near match, but not an exact one.
const (
	maxCandidatesPerKey = 16
	maxKeysPerText      = 8
)

// grouper files each item under some keys, by which it finds the few earlier ones that are worth comparing.
type grouper struct {
	entries   []entry
	threshold float64
	frequency *[1 << 16]uint32   // by the end of a word's hash; a collision only makes a word look commoner
	filed     map[uint64][]int   // by key, the items in their order
	first     []int              // by item, the first of its story
	members   map[membership]int // the first item that a feed has in a story
}

type membership struct {
	story int
	feed  string
}

// place files a story's later items only under their exact keys. Near matches
// are thus always with its first item, and cannot drift along a chain.
func (g *grouper) place(i int) {
	e := &g.entries[i]
	exact := e.exactKeys()
	keys := slices.Concat(exact, []uint64{e.title.exact}, g.nearKeys(&e.title), g.nearKeys(&e.body))
	story, found := g.findStory(e, keys)
	if found {
		keys = exact
	} else {
		story = i
	}
	g.first = append(g.first, story)
	for _, key := range keys {
		g.filed[key] = append(g.filed[key], i)
	}
	if _, isMember := g.members[membership{story, e.Feed}]; !isMember {
		g.members[membership{story, e.Feed}] = i
	}
}

func (g *grouper) findStory(e *entry, keys []uint64) (story int, found bool) {
	for _, key := range keys {
		filed := g.filed[key]
		for _, candidate := range slices.Backward(filed[max(0, len(filed)-maxCandidatesPerKey):]) {
			if !sameStory(e, &g.entries[candidate], g.threshold) {
				continue
			}
			// A third item must not join two that their own feed tells apart.
			sibling, hasSibling := g.members[membership{g.first[candidate], e.Feed}]
			if !hasSibling || sameStory(e, &g.entries[sibling], g.threshold) {
				return g.first[candidate], true
			}
		}
	}
	return 0, false
}

// nearKeys stand for a text's rarest words. Two texts that are similar enough must share one of those.
func (g *grouper) nearKeys(text *wording) []uint64 {
	words := slices.Clone(text.words)
	slices.SortFunc(words, func(a, b uint64) int {
		return cmp.Or(cmp.Compare(g.frequency[uint16(a)], g.frequency[uint16(b)]), cmp.Compare(a, b))
	})
	mayDiffer := int(max(0, 1-g.threshold)*float64(len(words)) + 1e-9)
	keys := words[:min(mayDiffer+1, maxKeysPerText, len(words))]
	for i, word := range keys {
		keys[i] = mix(text.numbers, word)
	}
	return keys
}
