package facts

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

func scaleOf(word string) float64 {
	word = strings.TrimSuffix(strings.ToLower(strings.Trim(word, " -")), "s")
	switch word {
	case "十":
		return 1e1
	case "百":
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
	case "t", "tn", "trln", "trillion", "万亿", "兆", "조":
		return 1e12
	}
	return 1
}

var (
	pointPattern = lazy.Regexp(`^(\d+|[1-9]\d{0,2}(,\d\d)*([, '’]\d{3})+)(\.\d+)?$`)
	commaPattern = lazy.Regexp(`^(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?$`)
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
		reading = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(reading, " ", ""), "'", ""), "’", "")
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
