package tfidf

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"
)

func TestAScannerFindsWhatComparingEachPairWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(count int) (written string) {
		for range count {
			written += fmt.Sprint(" word", random.IntN(150))
		}
		return written
	}
	var texts []Text
	for range 60 {
		texts = append(texts, Text{Title: words(4), Lead: words(12)})
	}
	c := New(texts)
	scanner := c.Index(len(texts), len(texts)).NewScanner()
	for text := range texts {
		found := maps.Collect(scanner.Later(text, 1e-9))
		for other := range texts {
			want := 0.0
			if other > text {
				want = Similarity(c.Distinctive(text), c.Distinctive(other))
			}
			if math.Abs(found[other]-want) > 1e-6 {
				t.Fatalf("%d and %d: got %v, want %v", text, other, found[other], want)
			}
		}
	}
}
