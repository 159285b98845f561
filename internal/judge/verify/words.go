package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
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
	for value, words := range map[float64]string{2: "twice double doubled", 3: "triple tripled", 10: "decade"} {
		for word := range strings.FieldsSeq(words) {
			valueOf[word] = value
		}
	}

	var figures []figure
	var phrase []string
	total := 0.0
	words := slices.Concat([]string{""}, text.Words(source), []string{""})
	for i, word := range words {
		value, isNumber := valueOf[word]
		factor := factorOf(word)
		switch {
		case total > 0 && (word == "and" || word == "a") && continuesNumber(words[i-1], words[i+1]):
			phrase = append(phrase, word)
			continue
		case word == "half":
			figures = append(figures, figure{written: word, values: []float64{50}, unit: "%"})
			total += 0.5
		case isNumber && total >= 20 && value < total:
			total += value
		case isNumber:
			total = value
			phrase = nil
		case factor > 1 && (total > 0 || slices.Contains([]string{"a", "the"}, words[i-1])):
			total = cmp.Or(total, 1) * factor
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

// continuesNumber reports whether the "and" or "a" between two words is part of a number,
// as in "two hundred and ten", "one and a half" and "half a million".
func continuesNumber(before, after string) bool {
	return factorOf(before) > 1 || before == "half" || after == "a" || after == "half"
}

// contradicted returns the numbers that a note writes in words, where a source has another between the same
// words and that number nowhere. The others claim nothing: a note may count for itself, as in "two reasons".
func contradicted(note string, known []figure) []figure {
	return slices.DeleteFunc(writtenInWords(normalize(note)), func(claim figure) bool {
		isRival := func(other figure) bool { return other.before == claim.before && other.after == claim.after }
		isWhole := factorOf(claim.after) == 1 && claim.after != "" && claim.values[0] > 1
		return !isWhole || slices.ContainsFunc(known, claim.isBorneOutBy) || !slices.ContainsFunc(known, isRival)
	})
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
