package verify

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// figure is a number, version or advisory number in a text. "1.200" can be read
// in several ways, so a figure keeps every reading.
type figure struct {
	written string
	source  string

	before, after string // the words on either side
	isPartOfName  bool   // as in "COVID-19" and "Java 7", where the word before is the rest of the name
	isInRange     bool   // as in "5 to 10%", where the unit is written once for both

	advisory string    // such as "cve-2027-1234"; an advisory has no other reading
	version  string    // the digits as written, if they have a dot and no unit or scale
	values   []float64 // as an amount, with its scale multiplied in
	unit     string    // a currency sign, "%" or a size such as "gb"
	rounding float64   // how far from an exact amount this one may be
}

const (
	advisorySyntax = `(?P<advisory>\b(?:GHSA(?:-\w{4}){3}|(?:[A-Z]{2,}|cve)[- ]\d{4}[-:]\d{3,}|` +
		`[A-Z]{3,}-\d{4,}(?:-\d+)?)\b)`
	hedgeSyntax = `(?P<hedge>(?i:\b(?:about|around|roughly|nearly|almost|over|under|some|than|` +
		`approximately) |~|约))?`
	signSyntax   = `(?P<sign>[$€£¥] ?)?`
	digitsSyntax = `(?P<digits>\d{1,3}(?:[ '’]\d{3})+\b(?:[.,]\d+)?|\d+(?:[.,]\d+)*)`
	scaleSyntax  = `(?P<scale>(?i:[ -]?(?:thousand|mill?iard(?:en|e|o|i)?|mill?ion(?:en|e|i)?|millón|millones|` +
		`billion|trillion|bn|mn|tn|mln|mio|mrd)s?\b| ?(?:млн|млрд|тыс)|[kmbt]\b)|万亿|[万萬亿億兆만억조])?`
	unitSyntax = `(?P<unit> ?(?:[%€£]|(?i:per ?cent|dollars?|euros?|[kmgt]i?b)\b))?`

	monthSyntax = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|` +
		`Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)`
	daySyntax = `\d{1,2}(?:st|nd|rd|th)?`
)

var (
	figurePattern = pattern(advisorySyntax + `|` + hedgeSyntax + signSyntax + digitsSyntax + scaleSyntax + unitSyntax)
	datePattern   = pattern(`\b\d{4}-\d\d(?:-\d\d)?\b|\d{1,2}月\d{1,2}日|\b` +
		monthSyntax + `\.? ` + daySyntax + `\b|\b` + daySyntax + ` (?:of )?` + monthSyntax + `\b`)
)

// claimsIn returns the figures of a note that need a source. Days do not, as a
// note rightly writes a date where its source says "on Tuesday".
func claimsIn(note string) []figure {
	note = datePattern().ReplaceAllString(normalize(note), ";")
	return writtenInDigits(wholeHourPattern().ReplaceAllString(note, "$1"))
}

// figuresIn returns all that a source can be taken to say in figures.
func figuresIn(source string) []figure {
	source = normalize(source)
	figures := slices.Concat(writtenInDigits(source), writtenInWords(source), writtenInCJK(source))
	for _, match := range afternoonPattern().FindAllStringSubmatch(source, -1) {
		hour, _ := strconv.ParseFloat(match[1], 64)
		figures = append(figures, figure{values: []float64{hour + 12}})
	}
	// "in 2020 100 people" and "1,2,3" may be several numbers and not one. So is the date "18.06.2024".
	for _, found := range figures {
		isList := strings.Contains(found.written, ",") && !groupedPattern().MatchString(found.written)
		if isList || partsPattern().MatchString(found.written) {
			apart := strings.NewReplacer(" ", ";", ",", ";", ".", ";").Replace(found.written)
			figures = append(figures, writtenInDigits(apart)...)
		}
	}
	return figures
}

var (
	wholeHourPattern  = pattern(`\b(\d\d?):00\b`)
	afternoonPattern  = pattern(`(?i)\b(\d\d?)(?:[:.]\d\d)? ?p\.?m\b`)
	rangeStartPattern = pattern(`\d ?(?:-|to|and|or) ?$`)
	rangeEndPattern   = pattern(`^ ?(?:-|to|and|or) ?\d`)
	namePattern       = pattern(`(\p{Lu}\pL*)[ -]?$`)
	partsPattern      = pattern(`\d \d|^\d\d?\.\d\d?\.\d{4}$`)
	groupedPattern    = pattern(`^\D*\d+(,\d{1,2}|(,\d{3})+)($|[^\d,])`)
)

// normalize makes digits, spaces and hyphens of every width plain ones.
func normalize(passage string) string {
	return strings.NewReplacer("‐", "-", "–", "-", "−", "-", "*", "").Replace(norm.NFKC.String(passage))
}

func writtenInDigits(passage string) []figure {
	var figures []figure
	syntax := figurePattern()
	for _, match := range syntax.FindAllStringSubmatchIndex(passage, -1) {
		part := func(name string) string { return string(syntax.ExpandString(nil, "$"+name, passage, match)) }
		found := figure{written: strings.TrimPrefix(part("0"), part("hedge"))}
		found.before, found.after = neighbours(passage, match[0], match[1])
		if part("advisory") != "" {
			found.advisory = strings.ToLower(strings.ReplaceAll(part("advisory"), " ", "-"))
			figures = append(figures, found)
			continue
		}
		found.isPartOfName = endsInName(passage[max(0, match[0]-reach):match[0]])
		found.isInRange = isInRange(passage, match[0], match[1])
		digits := part("digits")
		scale := scaleOf(part("scale"))
		found.unit = unitOf(part("sign") + part("unit"))
		if found.unit == "" && scale == 1 && strings.Contains(digits, ".") {
			found.version = digits
		}
		for _, value := range amounts(digits) {
			found.values = append(found.values, value*scale)
			if part("scale") == "m" && found.unit == "" {
				found.values = append(found.values, value) // metres or minutes
			}
		}
		isMeasured := found.unit != "" && strings.Contains(digits, ".")
		if scale > 1 || isMeasured || part("hedge") != "" {
			found.rounding = scale * lastPlace(digits, part("hedge") != "")
		}
		if scale > 1 && part("hedge") != "" && len(found.values) > 0 {
			// "over 12k" may be 12,945.
			found.rounding = max(found.rounding, min(2*found.rounding, found.values[0]/10))
		}
		figures = append(figures, found)
	}
	return figures
}

func isInRange(passage string, start, end int) bool {
	return rangeStartPattern().MatchString(passage[max(0, start-reach):start]) ||
		rangeEndPattern().MatchString(passage[end:min(len(passage), end+reach)])
}

func endsInName(passage string) bool {
	match := namePattern().FindStringSubmatch(passage)
	return match != nil && (len(match[1]) == 1 || !text.IsStopWord(text.Fold(match[1])))
}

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
	case "b", "bn", "mrd", "млрд", "billion", "milliard", "milliarde", "milliarden", "miliardo", "miliardi":
		return 1e9
	case "t", "tn", "trillion", "万亿", "兆", "조":
		return 1e12
	}
	return 1
}

func unitOf(written string) string {
	written = strings.ToLower(written)
	for _, names := range [][]string{{"%", "per"}, {"$", "dollar"}, {"€", "euro"}, {"£"}, {"¥"}} {
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(written, name) }) {
			return names[0]
		}
	}
	return strings.Replace(strings.TrimSpace(written), "ib", "b", 1)
}

var (
	pointPattern = pattern(`^(\d+|[1-9]\d{0,2}(,\d\d)*([, '’]\d{3})+)(\.\d+)?$`)
	commaPattern = pattern(`^(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?$`)
)

// amounts reads digits both with a decimal point and with a decimal comma.
func amounts(digits string) []float64 {
	var readings []string
	if pointPattern().MatchString(digits) {
		readings = append(readings, strings.ReplaceAll(digits, ",", ""))
	}
	// In "1,200" the comma is taken to group thousands: few amounts have three decimals.
	isGrouped := len(readings) > 0 && strings.Contains(digits, ",")
	if !isGrouped && commaPattern().MatchString(digits) {
		readings = append(readings, strings.ReplaceAll(strings.ReplaceAll(digits, ".", ""), ",", "."))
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
func lastPlace(digits string, isHedged bool) float64 {
	_, decimals, hasPoint := strings.Cut(digits, ".")
	if hasPoint {
		return math.Pow10(-len(decimals)) / 2
	}
	digits = strings.ReplaceAll(digits, ",", "")
	zeros := len(digits) - len(strings.TrimRight(digits, "0"))
	value, _ := strconv.ParseFloat(digits, 64)
	if isHedged && zeros > 0 {
		return min(math.Pow10(zeros), value/10)
	}
	return 0.5
}
