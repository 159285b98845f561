package facts

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// A number is made of values and scales, be they digits, English words or CJK numerals: "1.2 billion",
// "two hundred and ten", 1億5000万. One rule reads them all.

// Each list is in counting order.
const (
	cardinals = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen"
	ordinals    = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
	tens        = "twenty thirty forty fifty sixty seventy eighty ninety"
	cjkDigits   = "〇 一 二 三 四 五 六 七 八 九"
	cjkNumerals = "〇零一二两兩三四五六七八九十百千万萬亿億兆천만억조"
)

var (
	isOrdinal     = lazy.WordSet(ordinals)
	romanNumerals = strings.Fields("i ii iii iv v vi vii viii ix x xi xii")
)

var numberWords = sync.OnceValue(func() map[string]float64 {
	valueOf := map[string]float64{
		"half": 0.5, "twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "decade": 10,
		"零": 0, "两": 2, "兩": 2,
	}
	for _, list := range []string{cardinals, ordinals, cjkDigits} {
		for value, word := range strings.Fields(list) {
			valueOf[word] = float64(value)
		}
	}
	for i, word := range strings.Fields(tens) {
		valueOf[word] = float64(20 + 10*i)
	}
	return valueOf
})

func isNumberWord(word string) bool {
	_, found := numberWords()[word]
	return found
}

// scaleOf returns what a folded word multiplies the number before it by, or 1.
func scaleOf(word string) float64 {
	if len(word) > len("ms") {
		word = strings.TrimSuffix(word, "s")
	}
	switch word {
	case "十":
		return 1e1
	case "dozen":
		return 12
	case "hundred", "百":
		return 1e2
	case "k", "thousand", "тыс", "千", "천":
		return 1e3
	case "万", "萬", "만":
		return 1e4
	case "m", "mn", "mln", "mio", "млн", "million", "millionen", "millón", "millone", "milione", "milioni":
		return 1e6
	case "亿", "億", "억":
		return 1e8
	case "b", "bn", "bln", "mrd", "млрд", "billion", "milliard", "milliarde", "milliarden", "miliardo", "miliardi":
		return 1e9
	case "t", "tn", "trln", "trillion", "兆", "조":
		return 1e12
	}
	return 1
}

// numberEnd returns where the number ends that begins at start, or start if none does.
func (p pieces) numberEnd(start int) int {
	first := p[start]
	isBareScale := scaleOf(first.folded) > 1 &&
		(first.isCJK() || (len(first.folded) > 3 && p.at(start-1).is("a", "the")))
	if !strings.ContainsAny(first.written, digits) && !isNumberWord(first.folded) && !isBareScale {
		return start
	}
	end := start + 1
	for {
		next := p.after(p.after(p.after(end, "-"), "and"), "a")
		// "$5 million two years ago" has two numbers.
		changesForm := first.isNumber() && isNumberWord(p.at(next).folded)
		if changesForm || !p.continuesNumber(end-1, next) {
			return end
		}
		end = next + 1
	}
}

// continuesNumber reports whether the piece at next is part of the same number as that at last.
// A hyphen, "and" or "a" may stand between them.
func (p pieces) continuesNumber(last, next int) bool {
	before, this := p[last], p.at(next)
	between := p[last+1 : next].String()
	isScale := scaleOf(this.folded) > 1
	value := numberWords()[this.folded]
	switch {
	case this.isCJK() || (before.isCJK() && this.isNumber()):
		return between == "" && this.isAttached() && (isScale || this.isNumber() || isNumberWord(this.folded))
	case this.isNumber():
		return between == "" && groupPattern().MatchString(before.written+this.space+this.written)
	case isScale && len(this.folded) == 1:
		// A letter is a scale in "$5M", but not in "1.1.1k" or "3.5b1".
		isLast := !p.at(next+1).isAttached() || !p.at(next+1).isNumber()
		return between == "" && this.isAttached() && isLast && len(amounts(before.written)) > 0
	case isScale:
		return between == "" || between == "-" || before.is("half")
	case this.is("half"):
		return between == "and a"
	case scaleOf(before.folded) > 1:
		// "Two hundred and three hundred" is two numbers.
		return value >= 1 && !p.at(next+1).is(before.folded)
	}
	return numberWords()[before.folded] >= 20 && value >= 1 && value < 10 && between != "and"
}

// groupPattern matches the groups of "1 200 000".
var groupPattern = lazy.Regexp(`^\d{1,3} \d{3}(?:[.,]\d+)?$`)

// valueAfter returns the value of a number, given that of its leading digits and the pieces that follow those.
func valueAfter(leading float64, rest pieces) float64 {
	parts := []float64{leading} // they add up
	for i, next := range rest {
		last := len(parts) - 1
		value := numberWords()[next.folded]
		switch scale := scaleOf(next.folded); {
		case scale > 1:
			// A scale takes in all that is smaller before it, as in "two hundred and ten thousand".
			for last > 0 && parts[last-1] < scale {
				parts[last-1] += parts[last]
				last--
			}
			parts = append(parts[:last], cmp.Or(parts[last], 1)*scale)
		case next.isNumber():
			parts = append(parts, cmp.Or(amounts(next.written)...))
		case next.isCJK() && isNumberWord(rest.at(i-1).folded):
			parts[last] = 10*parts[last] + value // 二〇二七
		default:
			parts = append(parts, value)
		}
	}
	sum := 0.0
	for _, part := range parts {
		sum += part
	}
	return sum
}

var (
	pointPattern = lazy.Regexp(`^(\d+|[1-9]\d{0,2}(,\d\d)*([, ']\d{3})+)(\.\d+)?$`)
	commaPattern = lazy.Regexp(`^(\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?$`)
)

// amounts reads digits both with a decimal point and with a decimal comma.
func amounts(number string) []float64 {
	var readings []string
	if pointPattern().MatchString(number) {
		readings = append(readings, strings.ReplaceAll(number, ",", ""))
	}
	// In "1,200" the comma is taken to group thousands: few amounts have three decimals.
	isGrouped := len(readings) > 0 && strings.Contains(number, ",")
	if !isGrouped && commaPattern().MatchString(number) {
		readings = append(readings, strings.ReplaceAll(strings.ReplaceAll(number, ".", ""), ",", "."))
	}
	var values []float64
	for _, reading := range readings {
		reading = strings.ReplaceAll(strings.ReplaceAll(reading, " ", ""), "'", "")
		value, err := strconv.ParseFloat(reading, 64)
		if err == nil {
			values = append(values, value)
		}
	}
	return slices.Compact(values)
}

// lastPlace returns how much rounding could have changed a number: 0.05 for "1.2".
// After a word such as "about", trailing zeros count as rounded too, by up to a tenth.
func lastPlace(number string, isHedged bool) float64 {
	_, decimals, hasPoint := strings.Cut(number, ".")
	if hasPoint {
		return math.Pow10(-len(decimals)) / 2
	}
	number = strings.ReplaceAll(number, ",", "")
	zeros := len(number) - len(strings.TrimRight(number, "0"))
	value, _ := strconv.ParseFloat(number, 64)
	if isHedged && zeros > 0 {
		return min(math.Pow10(zeros), value/10)
	}
	return 0.5
}
