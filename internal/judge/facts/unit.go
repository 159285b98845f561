package facts

import (
	"cmp"
	"strings"
	"sync"
)

// unitNames has the spellings of each unit. Each may take a plural s. Those that are also ordinary
// words after a number, such as "in" and "second", are left out. A pound is money or weight.
const unitNames = `
	% percent pct prozent; $ dollar usd; € euro eur; £ pound gbp lb; ¥ yen yuan; ₹ rupee;
	kb kib kilobyte; mb mib megabyte; gb gib gigabyte; tb tib terabyte; mbps mbit; gbps gbit; hz; khz; mhz; ghz;
	mg milligram; gram; kg kilo kilogram; tonne ton; ounce oz;
	nm nanometre nanometer; mm millimetre millimeter; cm centimetre centimeter; metre meter; km kilometre kilometer kph;
	inch inches; foot feet ft; yard; mile mph; acre; hectare;
	ml millilitre milliliter; litre liter; gallon; barrel;
	watt; kw kilowatt kwh; mw megawatt mwh; gw gigawatt gwh; °c celsius; °f fahrenheit; magnitude 级; 倍;
	ms millisecond; sec seconds; minute min; hour hr; day; week; month; year yr`

var units = sync.OnceValue(func() map[string]string {
	bySpelling := map[string]string{}
	for unit := range strings.SplitSeq(unitNames, ";") {
		spellings := strings.Fields(unit)
		for _, spelling := range spellings {
			bySpelling[spelling] = spellings[0]
		}
	}
	return bySpelling
})

// unitAt returns the unit that begins at i and where it ends, or "" and i.
func (p pieces) unitAt(i int) (unit string, end int) {
	at := p.after(p.after(p.after(i, "+"), "-"), "metric", "degrees")
	spelling := p.at(at).folded
	if p.at(at).is("per", "°") {
		at++
		spelling += p.at(at).folded
	}
	unit = cmp.Or(units()[spelling], units()[strings.TrimSuffix(spelling, "s")])
	if unit == "" {
		return "", i
	}
	return unit, at + 1
}
