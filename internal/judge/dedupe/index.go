package dedupe

import (
	"iter"
	"slices"
)

// These bounds keep the cost linear when many titles are made of the same few
// words. They can cost a near match, but not an exact one.
const (
	maxCandidatesPerKey = 16
	maxKeysPerText      = 8
)

// index finds the few earlier items that are worth comparing. Two similar token
// sets must share one of their rarest tokens, so only those are filed.
type index struct {
	threshold float64
	frequency []uint32 // by word hash; a collision only makes a word look commoner
	newest    map[uint64]int32
	postings  []posting // chained from newest to oldest; 0 ends a chain

	keyBuffer, rankBuffer []uint64
}

type posting struct{ item, older int32 }

func newIndex(entries []entry, threshold float64) *index {
	x := &index{
		threshold: threshold,
		frequency: make([]uint32, 1024+8*len(entries)),
		newest:    make(map[uint64]int32, 4*len(entries)),
		postings:  make([]posting, 1, 1+5*len(entries)),
	}
	for i := range entries {
		for _, words := range [][]word{entries[i].title.words, entries[i].body.words} {
			for _, w := range words {
				*x.count(w)++
			}
		}
	}
	return x
}

func (x *index) count(w word) *uint32 { return &x.frequency[w.hash%uint32(len(x.frequency))] }

// keys returns e's keys, strongest first, and how many of them stand for an
// exact match. They are valid until the next call.
func (x *index) keys(e *entry) (keys []uint64, exact int) {
	keys = x.keyBuffer[:0]
	if e.hasOwnPage() {
		keys = append(keys, e.page)
	} else if e.homePage {
		keys = append(keys, mix(e.title.exact, e.page))
	}
	if e.hasOwnBody() {
		keys = append(keys, mix(e.title.exact, e.TextSum))
	}
	exact = len(keys)
	keys = append(keys, e.title.exact)
	keys = x.appendRarest(keys, &e.title)
	x.keyBuffer = x.appendRarest(keys, &e.body)
	return x.keyBuffer, exact
}

func (x *index) appendRarest(keys []uint64, text *wording) []uint64 {
	ranked := x.rankBuffer[:0]
	for _, w := range text.words {
		ranked = append(ranked, uint64(*x.count(w))<<32|uint64(w.hash))
	}
	slices.Sort(ranked)
	x.rankBuffer = ranked
	mayDiffer := int(max(0, 1-x.threshold)*float64(len(ranked)) + 1e-9)
	for _, rank := range ranked[:min(mayDiffer+1, maxKeysPerText, len(ranked))] {
		keys = append(keys, mix(text.numbers, rank))
	}
	return keys
}

func (x *index) add(keys []uint64, item int) {
	for _, key := range keys {
		x.postings = append(x.postings, posting{int32(item), x.newest[key]})
		x.newest[key] = int32(len(x.postings) - 1)
	}
}

func (x *index) find(keys []uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, key := range keys {
			at := x.newest[key]
			for tried := 0; at != 0 && tried < maxCandidatesPerKey; tried++ {
				if !yield(int(x.postings[at].item)) {
					return
				}
				at = x.postings[at].older
			}
		}
	}
}
