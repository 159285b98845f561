package facts

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Figure is a number, version or advisory number in a text. "1.200" can be read
// in several ways, so a figure keeps every reading.
type Figure struct {
	Written string

	Before, After string   // the words on either side
	Near          []string // the stems of the telling words around it
	IsPartOfName  bool     // as in "COVID-19" and "Java 7", where the word before is the rest of the name
	IsInRange     bool     // as in "5 to 10%", where the unit is written once for both

	Advisory string    // such as "cve-2027-1234"; an advisory has no other reading
	Version  string    // the digits as written, if they have a dot and no unit or scale
	Values   []float64 // as an amount, with its scale multiplied in
	Unit     string    // one spelling for each unit, such as "$", "%" or "kg"
	rounding float64   // how far from an exact amount this one may be
}

const digits = "0123456789"

// reach is how many bytes away from a figure its neighbours are looked for.
const reach = 40

const (
	// CVE-2026-1234, DSA-5801-1, RHSA-2026:1234, GHSA-abcd-efgh-ijkl
	advisorySyntax = `(?P<advisory>\b(?:GHSA(?:-\w{4}){3}|(?i:cve)[- ]\d{4}-\d+|` +
		`[A-Z]{2,}(?:-[A-Z]+)*-\d{2,}(?:[-:]\d+)+|[A-Z]{3,}-\d{4,})\b)`
	hedgeSyntax = `(?P<hedge>(?i:\b(?:about|around|roughly|nearly|almost|over|under|some|than|` +
		`approximately) |~|约))?`
	signSyntax   = `(?P<sign>[$€£¥₹] ?)?`
	digitsSyntax = `(?P<digits>\d{1,3}(?:[ '’]\d{3})+\b(?:[.,]\d+)?|\d+(?:[.,]\d+)*)`
	scaleSyntax  = `(?P<scale>(?i:[ -]?(?:thousand|mill?iard(?:en|e|o|i)?|mill?ion(?:en|e|i)?|millón|millones|` +
		`billion|trillion|bn|mn|tn|mln|bln|trln|mio|mrd)s?\b| ?(?:млн|млрд|тыс)|[kmbt]\b)|万亿|[万萬亿億兆만억조])?`
)

var figurePattern = lazy.Regexp(advisorySyntax + `|` + hedgeSyntax + signSyntax + digitsSyntax + scaleSyntax)

// FiguresInDigits returns the figures that a text writes in digits, each as it stands.
func FiguresInDigits(plain string) []Figure {
	return writtenInDigits(wholeHourPattern().ReplaceAllString(normalize(plain), "$1"))
}

// Figures returns all that a text can be taken to say in figures, be it in digits or in words.
func Figures(source string) []Figure {
	source = normalize(source)
	figures := slices.Concat(writtenInDigits(source), FiguresInWords(source), writtenInCJK(source))
	for _, match := range afternoonPattern().FindAllStringSubmatch(source, -1) {
		hour, _ := strconv.ParseFloat(match[1], 64)
		figures = append(figures, Figure{Values: []float64{hour + 12}})
	}
	// "in 2020 100 people" and "1,2,3" may be several numbers and not one. So is the date "18.06.2024".
	for _, found := range figures {
		isList := strings.Contains(found.Written, ",") && !groupedPattern().MatchString(found.Written)
		if isList || partsPattern().MatchString(found.Written) {
			apart := strings.NewReplacer(" ", ";", ",", ";", ".", ";").Replace(found.Written)
			figures = append(figures, writtenInDigits(apart)...)
		}
	}
	return figures
}

var (
	yearsPattern      = lazy.Regexp(`\b(19|20)(\d\d)[-/](1[3-9]|[2-9]\d)\b`) // "2017-18"
	dottedTimePattern = lazy.Regexp(`\b(\d\d?)\.(\d\d ?[ap]\.?m\b)`)
	wholeHourPattern  = lazy.Regexp(`\b(\d\d?):00\b`)
	afternoonPattern  = lazy.Regexp(`(?i)\b(\d\d?)(?:[:.]\d\d)? ?p\.?m\b`)
	rangeStartPattern = lazy.Regexp(`\d ?(?:-|to|and|or) ?$`)
	rangeEndPattern   = lazy.Regexp(`^ ?(?:-|to|and|or) ?\d`)
	namePattern       = lazy.Regexp(`(\p{Lu}\pL*)[ -]?$`)
	partsPattern      = lazy.Regexp(`\d \d|^\d\d?\.\d\d?\.\d{4}$`)
	groupedPattern    = lazy.Regexp(`^\D*\d+(,\d{1,2}|(,\d{3})+)($|[^\d,])`)
)

func writtenInDigits(passage string) []Figure {
	passage = dottedTimePattern().ReplaceAllString(passage, "$1:$2")
	passage = yearsPattern().ReplaceAllString(passage, "$1$2-$1$3")
	var figures []Figure
	syntax := figurePattern()
	for _, match := range syntax.FindAllStringSubmatchIndex(passage, -1) {
		part := partsOf(syntax, passage, match)
		start, end := match[0], match[1]
		var found Figure
		if part("advisory") != "" {
			found.Advisory = strings.ToLower(strings.ReplaceAll(part("advisory"), " ", "-"))
		} else {
			var length int
			found.Unit, length = unitAt(passage[end:])
			if sign := strings.TrimSpace(part("sign")); sign != "" && found.Unit != sign {
				found.Unit, length = sign, 0
			}
			end += length
			found.IsPartOfName = endsInName(passage[max(0, start-reach):start])
			found.IsInRange = isInRange(passage, start, end)
			found.readAmount(part("digits"), part("scale"), part("hedge") != "")
		}
		found.Written = strings.TrimPrefix(passage[start:end], part("hedge"))
		found.readNeighbours(passage, start, end)
		figures = append(figures, found)
	}
	return figures
}

// readAmount sets the values of a figure whose unit is known.
func (f *Figure) readAmount(number, scaleWord string, isHedged bool) {
	scale := scaleOf(scaleWord)
	hasPoint := strings.Contains(number, ".")
	if f.Unit == "" && scale == 1 && hasPoint {
		f.Version = number
	}
	for _, value := range amounts(number) {
		f.Values = append(f.Values, value*scale)
		if scaleWord == "m" && f.Unit == "" {
			f.Values = append(f.Values, value) // metres or minutes
		}
	}
	isMeasured := f.Unit != "" && hasPoint
	if scale > 1 || isMeasured || isHedged {
		f.rounding = scale * lastPlace(number, isHedged)
	}
	if scale > 1 && isHedged && len(f.Values) > 0 {
		// "over 12k" may be 12,945.
		f.rounding = max(f.rounding, min(2*f.rounding, f.Values[0]/10))
	}
}

// readNeighbours notes the words on either side of the figure's span of a passage.
func (f *Figure) readNeighbours(passage string, start, end int) {
	f.setNeighbours(text.Words(passage[max(0, start-reach):start]), text.Words(passage[end:min(len(passage), end+reach)]))
}

func (f *Figure) setNeighbours(before, after []string) {
	const nearby = 3
	if len(before) > 0 {
		f.Before = before[len(before)-1]
	}
	if len(after) > 0 {
		f.After = after[0]
	}
	for _, word := range slices.Concat(before[max(0, len(before)-nearby):], after[:min(len(after), nearby)]) {
		if word != "" && !text.IsStopWord(word) && !text.HasDigit(word) {
			f.Near = append(f.Near, text.Stem(word))
		}
	}
}

// IsBorneOutBy reports whether known is the same figure, perhaps respelt or less rounded.
func (f Figure) IsBorneOutBy(known Figure) bool {
	switch {
	case f.Advisory != "" || known.Advisory != "":
		return f.Advisory != "" && strings.HasPrefix(known.Advisory+"-", f.Advisory+"-")
	case f.Version != "" && known.Version != "":
		// 3.5 is 3.5.0, and the series of 3.5.2. It is not 3.50.
		return strings.HasPrefix(known.Version+".0.", f.Version+".")
	case f.Unit != "" && known.Unit != "" && f.Unit != known.Unit:
		return false
	}
	for _, value := range f.Values {
		for _, exact := range known.Values {
			distance := math.Abs(value - exact)
			if distance <= value*1e-15 || (distance <= f.rounding && known.rounding <= f.rounding) {
				return true
			}
		}
	}
	return false
}

func isInRange(passage string, start, end int) bool {
	return rangeStartPattern().MatchString(passage[max(0, start-reach):start]) ||
		rangeEndPattern().MatchString(passage[end:min(len(passage), end+reach)])
}

func endsInName(passage string) bool {
	match := namePattern().FindStringSubmatch(passage)
	if match == nil {
		return false
	}
	word := text.Fold(match[1])
	return len(word) == 1 || (!text.IsStopWord(word) && !IsCalendarWord(word))
}
