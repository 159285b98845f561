package rank

import (
	"math"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

const (
	// A word also counts by its root, which is this many of its first letters, with this share of its weight.
	// So "elections" meets "electoral", and "Wahlkampf" meets "Wahl", in any language and with no rules for one.
	rootLength = 4
	rootShare  = 0.7
	noRoot     = -1

	leadShare = 0.8 // for a word that is not in the title

	// Common features count for less, since they link everything.
	rarityPower     = 0.75
	commonnessPower = 0.2
)

// likeness compares texts by their broad subject. An event is told by a few strong words,
// but any word may tell the subject. A feed's boilerplate is left out, or one lucky item
// would lift all the others of its feed.
type likeness struct {
	features [][]feature // of each text, those that another text has too
	size     int         // each feature's number is below it
	// generality is high for a text that resembles very many others, and so would rise with any of them.
	generality []float64
}

// feature is a term or a root, with its weight in some text.
type feature struct {
	number int32
	value  float32
}

func newLikeness(corpus *tfidf.Corpus) *likeness {
	roots, size := rootsOfTerms(corpus)
	l := &likeness{size: size}
	frequency := make([]int, size)
	values := make([]float32, size)
	var gathered []feature
	add := func(number int32, value float32) {
		if values[number] == 0 {
			gathered = append(gathered, feature{number: number})
		}
		values[number] = max(values[number], value)
	}
	for _, vector := range corpus.Vectors {
		gathered = gathered[:0]
		for _, weight := range vector {
			value := weight.Unusual
			if !weight.InTitle {
				value *= leadShare
			}
			add(int32(weight.Term), value)
			if root := roots[weight.Term]; root != noRoot {
				add(root, rootShare*value)
			}
		}
		for i, f := range gathered {
			gathered[i].value = values[f.number]
			values[f.number] = 0
			frequency[f.number]++
		}
		l.features = append(l.features, slices.Clone(gathered))
	}
	l.weigh(frequency)
	l.measureGenerality()
	return l
}

// rootsOfTerms numbers the root of each term, after the terms themselves. size is the count of both.
func rootsOfTerms(corpus *tfidf.Corpus) (roots []int32, size int) {
	numbers := map[[rootLength]rune]int32{}
	roots = make([]int32, corpus.Size())
	for term := range roots {
		letters := []rune(corpus.Stem(tfidf.Term(term)))
		if len(letters) < rootLength {
			roots[term] = noRoot
			continue
		}
		root := [rootLength]rune(letters)
		number, known := numbers[root]
		if !known {
			number = int32(corpus.Size() + len(numbers))
			numbers[root] = number
		}
		roots[term] = number
	}
	return roots, corpus.Size() + len(numbers)
}

// weigh makes rare features count for more, and long texts for no more than short ones.
func (l *likeness) weigh(frequency []int) {
	texts := len(l.features)
	rarity := make([]float64, texts+1) // both by frequency
	damping := make([]float64, texts+1)
	for count := 1; count <= texts; count++ {
		rarity[count] = math.Pow(math.Log1p(float64(texts)/float64(count)), rarityPower)
		damping[count] = math.Pow(float64(count), -commonnessPower)
	}
	for i, features := range l.features {
		squares := 0.0
		for _, f := range features {
			value := float64(f.value) * rarity[frequency[f.number]]
			squares += value * value
		}
		length := math.Sqrt(squares)
		shared := features[:0]
		for _, f := range features {
			count := frequency[f.number]
			if count > 1 {
				f.value *= float32(rarity[count] * damping[count] / length)
				shared = append(shared, f)
			}
		}
		l.features[i] = shared
	}
}

func (l *likeness) measureGenerality() {
	const least = 0.2 // of the average likeness; it keeps a text that resembles hardly any from soaring
	l.generality = l.to(slices.Repeat([]float64{1}, len(l.features)))
	average := max(mean(l.generality), negligible)
	for i, toAll := range l.generality {
		l.generality[i] = least + toAll/average
	}
}

// to tells how much each text resembles the others, each of which counts by its weight.
func (l *likeness) to(weights []float64) []float64 {
	profile := make([]float32, l.size)
	for i, features := range l.features {
		weight := float32(weights[i])
		for _, f := range features {
			profile[f.number] += weight * f.value
		}
	}
	scores := make([]float64, len(weights))
	for i, features := range l.features {
		weight := float32(weights[i])
		var score float32
		for _, f := range features {
			score += f.value * (profile[f.number] - weight*f.value)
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
