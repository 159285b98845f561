package facts

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Figure is a number, version or advisory number in a text. "1.200" can be read
// in several ways, so a figure keeps every reading.
type Figure struct {
	Written string
	InWords bool // it begins with no digit

	Before, After string   // the words on either side
	Near          []string // the stems of the telling words around it
	Name          string   // the rest of a name that it is part of, as in "COVID-19" and "Java 7"; folded
	IsInRange     bool     // as in "5 to 10%", where the unit is written once for both

	Advisory string    // such as "cve-2027-1234"; an advisory has no other reading
	Version  string    // the digits as written, if they have a dot and no unit or scale
	Values   []float64 // as an amount, with its scale multiplied in
	Unit     string    // one spelling for each unit, such as "$", "%" or "kg"

	rounding   float64   // how far from an exact amount this one may be
	alsoMeans  []float64 // what else it bears out, though it does not claim that
	start, end int       // among the pieces, with its sign and its unit
}

const digits = "0123456789"

var (
	yearsPattern      = lazy.Regexp(`\b(19|20)(\d\d)[-/](1[3-9]|[2-9]\d)\b`) // "2017-18"
	dottedTimePattern = lazy.Regexp(`\b(\d\d?)\.(\d\d ?[ap]\.?m\b)`)
	wholeHourPattern  = lazy.Regexp(`\b(\d\d?):00\b`)
	afternoonPattern  = lazy.Regexp(`(?i)^\d\d?(?::\d\d)? ?p\.?m\b`)
	// "In 2020 100 people" and "1,2,3" may be several numbers and not one. So is the date "18.06.2024".
	severalPattern = lazy.Regexp(`\d \d|^\d\d?\.\d\d?\.\d{4}$|,\d\d?,|,\d{4}`)
	// CVE-2026-1234, DSA-5801-1, RHSA-2026:1234, GHSA-abcd-efgh-ijkl
	advisoryPattern = lazy.Regexp(`^(?:GHSA(?:-\w{4}){3}|(?i:cve)[- ]\d{4}-\d+|` +
		`[A-Z]{2,}(?:-[A-Z]+)*-\d{2,}(?:[-:]\d+)+|[A-Z]{3,}-\d{4,})\b`)

	isHedge = lazy.WordSet("about around roughly nearly almost over under some than approximately ~ 约")
)

// Figures returns the figures of a text, be they in digits or in words.
func Figures(plain string) []Figure {
	plain = dottedTimePattern().ReplaceAllString(normalize(plain), "$1:$2")
	plain = wholeHourPattern().ReplaceAllString(plain, "$1")
	plain = yearsPattern().ReplaceAllString(plain, "$1$2-$1$3")
	all := split(plain).withDigitsApart()
	figures := all.figures()
	for i := range figures {
		figures[i].readNeighbours(all)
	}
	return figures
}

// figures takes pieces that have their digits apart.
func (p pieces) figures() []Figure {
	var figures []Figure
	for i := 0; i < len(p); i++ {
		found := p.advisoryAt(i)
		if found.end == 0 {
			found = p.numberAt(i)
		}
		if found.end > 0 {
			found.Written = p[found.start:found.end].String()
			figures = append(figures, found)
			i = found.end - 1
		}
	}
	return figures
}

// ahead returns the next few pieces as text, for a pattern to look at.
func (p pieces) ahead(i int) string {
	const enough = 24
	return p[i:min(len(p), i+enough)].String()
}

func (p pieces) advisoryAt(i int) Figure {
	mayBegin := p[i].is("cve") || (p.at(i+1).is("-") && HasInnerCapital(p[i].written))
	if !mayBegin {
		return Figure{}
	}
	written := advisoryPattern().FindString(p.ahead(i))
	if written == "" {
		return Figure{}
	}
	advisory := strings.ToLower(strings.ReplaceAll(written, " ", "-"))
	return Figure{Advisory: advisory, start: i, end: i + len(split(written).withDigitsApart())}
}

// numberAt returns the figure whose number begins at i, or an empty one.
func (p pieces) numberAt(i int) Figure {
	end := p.numberEnd(i)
	if end == i {
		return Figure{}
	}
	f := Figure{InWords: !p[i].isNumber(), start: i, end: end}
	if !isOrdinal(p[end-1].folded) && !p[end-1].is("half") {
		f.Unit, f.end = p.unitAt(end)
	}
	if sign := p.at(i - 1); sign.is("$", "€", "£", "¥", "₹") {
		f.start--
		if f.Unit != sign.written {
			f.Unit, f.end = sign.written, end
		}
	}

	if f.InWords {
		f.Values = []float64{valueAfter(0, p[i:end])}
		if end == i+1 && p[i].is("half") {
			f.alsoMeans = []float64{50} // per cent
		}
		return f
	}
	digitsEnd := i + 1
	for digitsEnd < end && p[digitsEnd].isNumber() {
		digitsEnd++
	}
	f.readDigits(p[i:digitsEnd].String(), p[digitsEnd:end], isHedge(p.at(f.start-1).folded))
	if len(f.Values) > 0 && p.at(i+1).is(":", "p", "pm") && afternoonPattern().MatchString(p.ahead(i)) {
		f.alsoMeans = append(f.alsoMeans, f.Values[0]+12)
	}
	return f
}

// readDigits sets the values of a figure whose unit is known. scales are the rest of its number.
func (f *Figure) readDigits(number string, scales pieces, isHedged bool) {
	hasPoint := strings.Contains(number, ".")
	if f.Unit == "" && len(scales) == 0 && hasPoint {
		f.Version = number
	}
	for _, value := range amounts(number) {
		f.Values = append(f.Values, valueAfter(value, scales))
		if scales.String() == "m" && f.Unit == "" {
			f.Values = append(f.Values, value) // metres or minutes
		}
	}
	if severalPattern().MatchString(number) {
		for part := range strings.FieldsFuncSeq(number, func(r rune) bool { return !unicode.IsDigit(r) }) {
			f.alsoMeans = append(f.alsoMeans, amounts(part)...)
		}
	}

	scale := scaleOf(scales.at(len(scales) - 1).folded)
	isMeasured := f.Unit != "" && hasPoint
	if scale > 1 || isMeasured || isHedged {
		f.rounding = scale * lastPlace(number, isHedged)
	}
	if scale > 1 && isHedged && len(f.Values) > 0 {
		// "over 12k" may be 12,945.
		f.rounding = max(f.rounding, min(2*f.rounding, f.Values[0]/10))
	}
}

// IsBorneOutBy reports whether known is the same figure, perhaps respelt or less rounded.
func (f Figure) IsBorneOutBy(known Figure) bool {
	switch {
	case f.Written == known.Written:
		return true
	case f.Advisory != "" || known.Advisory != "":
		return f.Advisory != "" && strings.HasPrefix(known.Advisory+"-", f.Advisory+"-")
	case f.Version != "" && known.Version != "":
		// 3.5 is 3.5.0, and the series of 3.5.2. It is not 3.50.
		return strings.HasPrefix(known.Version+".0.", f.Version+".")
	case f.Unit != "" && known.Unit != "" && f.Unit != known.Unit:
		return false
	}
	for _, value := range f.Values {
		for _, exact := range slices.Concat(known.Values, known.alsoMeans) {
			distance := math.Abs(value - exact)
			if distance <= value*1e-15 || (distance <= f.rounding && known.rounding <= f.rounding) {
				return true
			}
		}
	}
	return false
}
