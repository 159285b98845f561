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
	halfTrust = 3

	// How much of a skip an item is that was neither kept nor skipped: in its feed's record, and for its words.
	unjudgedShare   = 0.75
	backgroundShare = 0.1

	// An item stands out from this many standard deviations, and a feed from these log odds.
	likeKeptFrom = 2.0
	goodFeedFrom = 1.0
)

// choiceVerdict is what the earlier choices say of one item.
type choiceVerdict struct {
	score              float64
	likeKept, goodFeed bool
}

// record sums choices, each weighed by its age.
type record struct {
	kept, skipped float64
}

func (r record) plus(other record) record {
	return record{r.kept + other.kept, r.skipped + other.skipped}
}

// weight is 1 for a choice of today, and falls with its age.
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

// shareBeyondChance is how much of the difference between the feeds' records chance does not explain, from 0 to 1.
// Without it, feeds that are all as good would be ordered by their luck.
func shareBeyondChance(feeds []record) float64 {
	usual := total(feeds).rate()
	chiSquared := 0.0
	for _, r := range feeds {
		expected := usual * (r.kept + r.skipped)
		chiSquared += (r.kept - expected) * (r.kept - expected) / (expected * (1 - usual))
	}
	byChance := float64(len(feeds) - 1)
	if chiSquared <= byChance {
		return 0
	}
	return 1 - byChance/chiSquared
}

// readRecords returns the record of each text of the collection by itself, and that of each feed.
func (c *collection) readRecords(items []Candidate, choices []Choice) (byText []record, feeds map[string]record) {
	byText = make([]record, len(c.corpus.Vectors))
	feeds = map[string]record{}
	for i, item := range items {
		if item.Cited || item.Wanted {
			byText[i].kept = 1
			feeds[item.Feed] = feeds[item.Feed].plus(byText[i])
		}
	}
	for i, choice := range choices {
		own := &byText[len(items)+i]
		switch choice.Outcome {
		case Kept:
			own.kept = choice.weight()
		case Skipped:
			own.skipped = choice.weight()
		case Unjudged:
			feeds[choice.Feed] = feeds[choice.Feed].plus(record{skipped: unjudgedShare * choice.weight()})
		}
		feeds[choice.Feed] = feeds[choice.Feed].plus(*own)
	}
	return byText, feeds
}

func total(records []record) record {
	var sum record
	for _, r := range records {
		sum = sum.plus(r)
	}
	return sum
}

// contrast weighs the texts so that the kept ones sum to 1 and the others to -1. Most items are not wanted, so those
// with no verdict stand in for skipped ones. Without them, an owner who skips nothing would seem to like common words.
func contrast(byText []record) []float64 {
	counted := slices.Clone(byText)
	if total(byText).kept > 0 {
		for i, own := range byText {
			if own == (record{}) {
				counted[i].skipped = backgroundShare
			}
		}
	}
	sum := total(counted)
	weights := make([]float64, len(counted))
	for i, own := range counted {
		weights[i] = own.kept/max(sum.kept, negligible) - own.skipped/max(sum.skipped, negligible)
	}
	return weights
}

// judgeChoices scores each item by its feed's record, and by how much more it resembles the items
// kept than those skipped. A new topic resembles neither, and so comes before what is always skipped.
func (c *collection) judgeChoices(items []Candidate, owner Owner) []choiceVerdict {
	verdicts := make([]choiceVerdict, len(items))
	byText, feeds := c.readRecords(items, owner.Choices)
	for feed, count := range owner.Unused {
		feeds[feed] = feeds[feed].plus(record{skipped: float64(count)})
	}
	judged := total(byText)
	if judged == (record{}) {
		return verdicts
	}
	direct := c.likeness().to(contrast(byText))
	likeKept := c.likeness().spread(direct, byText)
	trust := (judged.kept + 1) / (judged.kept + 1 + halfTrust)

	var records []record
	for _, feed := range slices.Sorted(maps.Keys(feeds)) {
		records = append(records, feeds[feed])
	}
	overall := total(records)
	feedTrust := max(shareBeyondChance(records), minFeedTrust)
	for i, item := range items {
		advantage := feedTrust * feeds[item.Feed].advantage(overall)
		verdicts[i] = choiceVerdict{
			score:    math.Asinh(trust*likeKept[i] + feedWeight*advantage), // keeps the order, but tames extremes
			likeKept: direct[i] > 0 && trust*likeKept[i] >= likeKeptFrom,
			goodFeed: advantage >= goodFeedFrom && feeds[item.Feed].kept > 1,
		}
	}
	return verdicts
}
