package story

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheTiesThatAreKeptAreThoseThatSortingWouldKeep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var ties []tie
		strengths := 1 + random.IntN(50) // few, so that many are equal
		for _, report := range random.Perm(random.IntN(60)) {
			ties = append(ties, tie{report, float64(random.IntN(strengths))})
		}
		limit := random.IntN(40)
		want := strongest(slices.Clone(ties), limit)
		kept := keepStrongest(ties, limit)
		if got := strongest(kept, len(kept)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
