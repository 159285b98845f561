package facts

import (
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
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
	watt; kw kilowatt kwh; mw megawatt mwh; gw gigawatt gwh; °c celsius; °f fahrenheit;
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

var unitPattern = lazy.Regexp(`^\+?[ -]?(?:metric |degrees )?([%$€£¥₹]|(?i:per cent)\b|°? ?\pL+)`)

// unitAt returns the unit that a passage begins with and its length there, or "" and 0.
func unitAt(passage string) (unit string, length int) {
	match := unitPattern().FindStringSubmatch(passage[:min(len(passage), reach)])
	if match == nil {
		return "", 0
	}
	spelling := strings.ToLower(strings.ReplaceAll(match[1], " ", ""))
	unit = units()[spelling]
	if unit == "" {
		unit = units()[strings.TrimSuffix(spelling, "s")]
	}
	if unit == "" {
		return "", 0
	}
	return unit, len(match[0])
}
