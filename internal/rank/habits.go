package rank

import (
	"maps"
	"math"
	"slices"
	"time"
)

const (
	// halfLife is the age at which a choice counts half.
	halfLife = 30 * 24 * time.Hour

	// A feed's record starts with this many choices at the overall rate, so a new feed is taken to be average.
	assumedChoices = 5
	feedWeight     = 2.0
	minFeedTrust   = 0.1

	// With this many items kept, their words are trusted half as much as those of very many.
	halfTrust   = 3
	habitSpread = 0.8

	// An item stands out from this many standard deviations, and a feed from these log odds.
	likeKeptFrom = 2.0
	goodFeedFrom = 1.0
)

// habitVerdict is what the earlier choices say of one item.
type habitVerdict struct {
	score              float64
	likeKept, goodFeed bool
}

// record sums choices, each weighed by its age.
type record struct {
	kept, skipped float64
}

func (r record) with(choice Choice) record {
	switch choice.Outcome {
	case Kept:
		r.kept += choice.weight()
	case Skipped:
		r.skipped += choice.weight()
	}
	return r
}

func (c Choice) weight() float64 {
	const oldest = 20 // half-lives; it keeps a sum of weights above zero
	return math.Exp2(-min(oldest, float64(max(c.Age, 0))/float64(halfLife)))
}

// rate is the share that was kept. It is never quite 0 or 1.
func (r record) rate() float64 {
	return (r.kept + 0.5) / (r.kept + r.skipped + 1)
}

// advantage is the log odds that an item of this record's feed is kept, less those of any item.
func (r record) advantage(overall record) float64 {
	usual := overall.rate()
	rate := (r.kept + assumedChoices*usual) / (r.kept + r.skipped + assumedChoices)
	return math.Log(rate/(1-rate)) - math.Log(usual/(1-usual))
}

// realShare is how much of the difference between the feeds' records chance does not explain, from 0 to 1.
// Without it, feeds that are all as good would be ordered by their luck.
func realShare(feeds map[string]record, overall record) float64 {
	usual := overall.rate()
	chiSquared := 0.0
	for _, feed := range slices.Sorted(maps.Keys(feeds)) {
		r := feeds[feed]
		expected := usual * (r.kept + r.skipped)
		chiSquared += (r.kept - expected) * (r.kept - expected) / (expected * (1 - usual))
	}
	byChance := float64(len(feeds) - 1)
	if chiSquared <= byChance {
		return 0
	}
	return 1 - byChance/chiSquared
}

// judgeHabits scores each item by its feed's record, and by how much more it resembles the items
// kept than those skipped. A new topic resembles neither, and so comes before what is always skipped.
func (s *space) judgeHabits(items []Item, choices []Choice) []habitVerdict {
	var overall record
	feeds := map[string]record{}
	for _, choice := range choices {
		if choice.Outcome != Unjudged {
			overall = overall.with(choice)
			feeds[choice.Feed] = feeds[choice.Feed].with(choice)
		}
	}
	verdicts := make([]habitVerdict, len(items))
	if overall == (record{}) {
		return verdicts
	}

	weights := make([]float64, len(s.vectors))
	for i, choice := range choices {
		switch choice.Outcome {
		case Kept:
			weights[len(items)+i] = choice.weight() / overall.kept
		case Skipped:
			weights[len(items)+i] = -choice.weight() / overall.skipped
		}
	}
	direct := s.likeness(s.vectors, weights)
	likeness := s.spread(direct, habitSpread)
	trust := (overall.kept + 1) / (overall.kept + 1 + halfTrust)
	feedTrust := max(realShare(feeds, overall), minFeedTrust)
	for i, item := range items {
		advantage := feedTrust * feeds[item.Feed].advantage(overall)
		verdicts[i] = habitVerdict{
			score:    math.Asinh(trust*likeness[i] + feedWeight*advantage), // keeps the order, but tames extremes
			likeKept: direct[i] > 0 && trust*likeness[i] >= likeKeptFrom,
			goodFeed: advantage >= goodFeedFrom && feeds[item.Feed].kept > 1,
		}
	}
	return verdicts
}
