package rank

import (
	"math"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/tfidf"
)

// space holds the texts of the items that are ranked, followed by those of earlier ones.
// The earlier ones show which words are rare, and which go together.
type space struct {
	corpus   *tfidf.Corpus
	vectors  []tfidf.Vector    // of unit length, one for each text
	items    int               // how many of the texts are ranked
	postings [][]tfidf.Posting // of the ranked texts only
	leadRows []string          // kept by leadInRows
	subjects []tfidf.Vector    // kept by subjectVectors
}

func newSpace(texts []tfidf.Text, items int) *space {
	s := &space{corpus: tfidf.New(texts), items: items, leadRows: make([]string, items)}
	for _, vector := range s.corpus.Vectors {
		s.vectors = append(s.vectors, vector.Unit())
	}
	s.postings = s.corpus.Postings(s.vectors[:items])
	return s
}

// likeness tells how much each text resembles the others, each of which counts by its weight.
// A text's own weight is left out of its result. Common terms count for less, since they link everything.
func (s *space) likeness(vectors []tfidf.Vector, weights []float64) []float64 {
	const commonnessPower = 0.5
	profile := make([]float64, s.corpus.Size())
	for i, vector := range vectors {
		for _, weight := range vector {
			profile[weight.Term] += weights[i] * weight.Value
		}
	}
	damping := make([]float64, len(profile))
	for term := range damping {
		damping[term] = math.Pow(float64(s.corpus.Frequency(tfidf.Term(term))), -commonnessPower)
	}
	scores := make([]float64, len(vectors))
	for i, vector := range vectors {
		for _, weight := range vector {
			fromOthers := profile[weight.Term] - weights[i]*weight.Value
			scores[i] += weight.Value * fromOthers * damping[weight.Term]
		}
	}
	return scores
}

// spread lets the texts that score well lift those that resemble them. So "sport" finds a report on
// a quarterback, by way of the reports that have both words. A feed's boilerplate
// is left out, or one lucky item would lift all the others of its feed. The result is in standard deviations.
func (s *space) spread(seeds []float64, strength float64) []float64 {
	const rounds = 5
	seeds = standardize(seeds)
	scores := seeds
	for range rounds {
		weights := make([]float64, len(scores))
		for i, score := range scores {
			weights[i] = math.Sqrt(max(score, 0)) // the root keeps one text from deciding alone
		}
		scores = standardize(s.likeness(s.subjectVectors(), standardize(weights)))
		for i := range scores {
			scores[i] = seeds[i] + strength*scores[i]
		}
		scores = standardize(scores)
	}
	return scores
}

// subjectVectors even out the weights of each text's distinctive terms. An event is
// told by a few strong words, but any word of a text may tell its broad subject.
func (s *space) subjectVectors() []tfidf.Vector {
	if s.subjects != nil {
		return s.subjects
	}
	const scale = 10 // so that Unit does not take the result for a text of very few words
	for _, distinctive := range s.corpus.Distinctive() {
		vector := slices.Clone(distinctive)
		for i, weight := range vector {
			vector[i].Value = scale * math.Sqrt(weight.Value)
		}
		s.subjects = append(s.subjects, vector.Unit())
	}
	return s.subjects
}

// standardize returns each value's distance from the mean, in standard deviations.
func standardize(values []float64) []float64 {
	const negligible = 1e-9
	mean, variance := 0.0, 0.0
	for _, value := range values {
		mean += value / float64(len(values))
	}
	for _, value := range values {
		variance += (value - mean) * (value - mean) / float64(len(values))
	}
	deviation := math.Sqrt(variance)
	if deviation < negligible {
		return make([]float64, len(values))
	}
	standard := slices.Clone(values)
	for i := range standard {
		standard[i] = (standard[i] - mean) / deviation
	}
	return standard
}
