package facts

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Each list is in counting order.
const (
	cardinals = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen"
	ordinals = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
	tens     = "twenty thirty forty fifty sixty seventy eighty ninety"
)

var numberWords = sync.OnceValue(func() map[string]float64 {
	valueOf := map[string]float64{"twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "decade": 10}
	for _, list := range []string{cardinals, ordinals} {
		for value, word := range strings.Fields(list) {
			valueOf[word] = float64(value)
		}
	}
	for i, word := range strings.Fields(tens) {
		valueOf[word] = float64(20 + 10*i)
	}
	return valueOf
})

var romanNumerals = strings.Fields("i ii iii iv v vi vii viii ix x xi xii")

// romanValue returns 0 for a word that is no small Roman numeral.
func romanValue(word string) int { return 1 + slices.Index(romanNumerals, word) }

// FiguresInWords returns the English numbers of a text, such as "twenty-five" and "a million".
func FiguresInWords(source string) []Figure {
	var figures []Figure
	var phrase []string
	total := 0.0
	words := slices.Concat([]string{""}, text.Words(source), []string{""})
	for i, word := range words {
		value, isNumber := numberWords()[word]
		factor := factorOf(word)
		switch {
		case total > 0 && (word == "and" || word == "a") && continuesNumber(words[i-1], words[i+1]):
			phrase = append(phrase, word)
			continue
		case word == "half":
			figures = append(figures, Figure{Written: word, Values: []float64{50}, Unit: "%"})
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
		if factorOf(words[i+1]) > 1 {
			continue // the number goes on
		}
		found := Figure{Written: strings.Join(phrase, " "), Values: []float64{total}}
		after := words[i+1:]
		isOrdinal := slices.Contains(strings.Fields(ordinals), word)
		if unit, _ := unitAt(after[0]); unit != "" && word != "half" && !isOrdinal {
			found.Unit = unit
			after = after[1:]
		}
		found.setNeighbours(words[:i+1-len(phrase)], after)
		figures = append(figures, found)
	}
	return figures
}

// continuesNumber reports whether the "and" or "a" between two words is part of a number,
// as in "two hundred and ten", "one and a half" and "half a million".
func continuesNumber(before, after string) bool {
	return factorOf(before) > 1 || before == "half" || after == "a" || after == "half"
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
