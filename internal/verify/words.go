package verify

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/text"
)

// Each list is in counting order.
const (
	cardinals = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen"
	ordinals = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
	tens     = "twenty thirty forty fifty sixty seventy eighty ninety"
)

// writtenInWords returns the English numbers of a text, such as "twenty-five" and "a million".
func writtenInWords(source string) []figure {
	valueOf := map[string]float64{}
	for _, list := range []string{cardinals, ordinals} {
		for value, word := range strings.Fields(list) {
			valueOf[word] = float64(value)
		}
	}
	for i, word := range strings.Fields(tens) {
		valueOf[word] = float64(20 + 10*i)
	}

	var figures []figure
	var phrase []string
	total := 0.0
	words := slices.Concat([]string{""}, text.Words(source), []string{""})
	for i, word := range words {
		value, isNumber := valueOf[word]
		factor := factorOf(word)
		switch {
		case isNumber && total >= 20 && value < total:
			total += value
		case isNumber:
			total = value
			phrase = nil
		case factor > 1 && (total > 0 || slices.Contains([]string{"a", "the"}, words[i-1])):
			total = max(total, 1) * factor
		default:
			total = 0
			phrase = nil
			continue
		}
		phrase = append(phrase, word)
		figures = append(figures, figure{
			written: strings.Join(phrase, " "),
			values:  []float64{total},
			before:  words[i-len(phrase)],
			after:   words[i+1],
		})
	}
	return figures
}

func factorOf(word string) float64 {
	switch word {
	case "dozen":
		return 12
	case "hundred":
		return 100
	case "thousand", "million", "billion", "trillion":
		return scaleOf(word)
	}
	return 1
}
