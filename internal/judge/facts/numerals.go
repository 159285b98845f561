package facts

import (
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const cjkNumerals = "〇零一二两兩三四五六七八九十百千万萬亿億兆천만억조"

var cjkNumberPattern = lazy.Regexp(`[\d` + cjkNumerals + `]+`)

// writtenInCJK returns the numbers that have Chinese, Japanese or Korean numerals, such as 三千万 and 1億5000万.
func writtenInCJK(source string) []Figure {
	var figures []Figure
	for _, span := range cjkNumberPattern().FindAllStringIndex(source, -1) {
		written := source[span[0]:span[1]]
		followsPoint := strings.HasSuffix(source[:span[0]], ".")
		if followsPoint || strings.TrimFunc(written, unicode.IsDigit) == "" {
			continue
		}
		found := Figure{Written: written, Values: []float64{cjkValue(written)}}
		found.readNeighbours(source, span[0], span[1])
		figures = append(figures, found)
	}
	return figures
}

// cjkValue adds up groups of four places, each of which ends in a large scale such as 万.
func cjkValue(written string) float64 {
	var total, group, number float64
	for _, r := range written {
		scale := scaleOf(string(r))
		switch {
		case scale == 1:
			number = 10*number + cjkDigit(r)
		case scale < 1e4:
			group += max(number, 1) * scale
			number = 0
		default:
			if total < scale {
				group += total // 万亿 is ten thousand times 亿
				total = 0
			}
			total += max(group+number, 1) * scale
			group = 0
			number = 0
		}
	}
	return total + group + number
}

func cjkDigit(r rune) float64 {
	for value, spellings := range []string{"0〇零", "1一", "2二两兩", "3三", "4四", "5五", "6六", "7七", "8八", "9九"} {
		if strings.ContainsRune(spellings, r) {
			return float64(value)
		}
	}
	return 0
}
