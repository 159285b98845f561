package rank

import (
	"math"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

const (
	// A word counts by its root, which is this many of its first letters. So "elections"
	// meets "electoral", and "Wahlkampf" meets "Wahlkreis", in any language and with no rules for one.
	rootLength = 5

	leadShare = 0.8 // for a word that is not in the title

	// Common roots count for less, since they link everything.
	rarityPower     = 0.75
	commonnessPower = 0.2
)

// likeness compares texts by their broad subject. An event is told by a few strong words,
// but any word may tell the subject. A feed's boilerplate is left out, or one lucky item
// would lift all the others of its feed.
type likeness struct {
	vectors [][]root // of each text
	terms   int
	// generality is high for a text that resembles very many others, and so would rise with any of them.
	generality []float64
}

// root is a root's weight in some text. The first term that has the root stands for it.
type root struct {
	term  tfidf.Term
	value float32
}

func newLikeness(corpus *tfidf.Corpus) *likeness {
	l := &likeness{terms: corpus.Size()}
	roots := rootsOfTerms(corpus)
	frequency := make([]int, l.terms)
	for _, vector := range corpus.Vectors {
		rooted := make([]root, 0, len(vector))
		for _, weight := range vector {
			next := root{term: roots[weight.Term], value: weight.Unusual}
			if !weight.InTitle {
				next.value *= leadShare
			}
			if !slices.ContainsFunc(rooted, func(other root) bool { return other.term == next.term }) {
				rooted = append(rooted, next)
				frequency[next.term]++
			}
		}
		l.vectors = append(l.vectors, rooted)
	}
	l.weigh(frequency)
	l.measureGenerality()
	return l
}

func rootsOfTerms(corpus *tfidf.Corpus) []tfidf.Term {
	firstWith := map[string]tfidf.Term{}
	roots := make([]tfidf.Term, corpus.Size())
	for term := range tfidf.Term(corpus.Size()) {
		letters := []rune(corpus.Stem(term))
		opening := string(letters[:min(len(letters), rootLength)])
		if _, known := firstWith[opening]; !known {
			firstWith[opening] = term
		}
		roots[term] = firstWith[opening]
	}
	return roots
}

// weigh makes rare roots count for more, and long texts for no more than short ones.
func (l *likeness) weigh(frequency []int) {
	rarity := make([]float64, l.terms)
	damping := make([]float64, l.terms) // 0 for a root that links no two texts
	for term, count := range frequency {
		rarity[term] = math.Pow(math.Log1p(float64(len(l.vectors))/float64(count)), rarityPower)
		if count > 1 {
			damping[term] = math.Pow(float64(count), -commonnessPower)
		}
	}
	for _, vector := range l.vectors {
		squares := 0.0
		for _, r := range vector {
			value := float64(r.value) * rarity[r.term]
			squares += value * value
		}
		for i, r := range vector {
			vector[i].value *= float32(rarity[r.term] * damping[r.term] / math.Sqrt(squares))
		}
	}
}

func (l *likeness) measureGenerality() {
	const least = 0.2 // of the average likeness; it keeps a text that resembles hardly any from soaring
	l.generality = l.to(slices.Repeat([]float64{1}, len(l.vectors)))
	average := max(mean(l.generality), negligible)
	for i, toAll := range l.generality {
		l.generality[i] = least + toAll/average
	}
}

// to tells how much each text resembles the others, each of which counts by its weight.
func (l *likeness) to(weights []float64) []float64 {
	profile := make([]float32, l.terms)
	for i, vector := range l.vectors {
		weight := float32(weights[i])
		for _, r := range vector {
			profile[r.term] += weight * r.value
		}
	}
	scores := make([]float64, len(weights))
	for i, vector := range l.vectors {
		weight := float32(weights[i])
		var score float32
		for _, r := range vector {
			score += r.value * (profile[r.term] - weight*r.value)
		}
		scores[i] = float64(score)
	}
	return scores
}

// spread lets the texts that score well lift those that resemble them. So "sport" finds a report on
// a quarterback, by way of the reports that have both words. Where the owner has judged a text, its
// record says how much it lifts; judged may be nil. The result is in standard deviations.
func (l *likeness) spread(seeds []float64, judged []record) []float64 {
	const (
		rounds       = 6
		keptLift     = 2
		fullStrength = 2 // of the likeness, beside a text's own seed
		// Among this many texts likeness has half its strength. Among very few, two would only swap their scores.
		halfStrengthTexts = 30
	)
	strength := fullStrength * float64(len(seeds)) / float64(len(seeds)+halfStrengthTexts)
	seeds = standardize(seeds)
	scores := seeds
	if slices.Max(seeds) == 0 {
		return scores
	}
	for range rounds {
		lifts := make([]float64, len(scores))
		for i, score := range scores {
			lifts[i] = math.Sqrt(max(score, 0)) // the root keeps one text from deciding alone
		}
		for i, r := range judged {
			lifts[i] = lifts[i]*(1-r.kept-r.skipped) + keptLift*r.kept
		}
		scores = l.to(standardize(lifts))
		for i := range scores {
			scores[i] /= l.generality[i]
		}
		for i, score := range standardize(scores) {
			scores[i] = seeds[i] + strength*score
		}
		scores = standardize(scores)
	}
	return scores
}

const negligible = 1e-9

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// standardize returns each value's distance from the mean, in standard deviations.
func standardize(values []float64) []float64 {
	middle := mean(values)
	variance := 0.0
	for _, value := range values {
		variance += (value - middle) * (value - middle) / float64(len(values))
	}
	deviation := math.Sqrt(variance)
	standard := make([]float64, len(values))
	if deviation < negligible {
		return standard
	}
	for i, value := range values {
		standard[i] = (value - middle) / deviation
	}
	return standard
}
