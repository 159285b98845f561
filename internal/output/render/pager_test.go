package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFitFindsTheMostThatTheBudgetHolds(t *testing.T) {
	draw := func(shown int) string { return "head\n" + strings.Repeat("row\n", shown) }
	for _, c := range []struct{ budget, count, want int }{
		{budget: 0, count: 1000, want: 1000},
		{budget: 3, count: 10, want: 0},
		{budget: 8, count: 10, want: 0},
		{budget: 9, count: 10, want: 1},
		{budget: 69, count: 1000, want: 16},
		{budget: 73, count: 1000, want: 17},
		{budget: 405, count: 1000, want: 100},
		{budget: 405, count: 99, want: 99},
		{budget: 405, count: 0, want: 0},
	} {
		if got := (Printer{MaxBytes: c.budget}).fit(c.count, draw); got != c.want {
			t.Errorf("%d rows in %d bytes: got %d, want %d", c.count, c.budget, got, c.want)
		}
	}
}

func TestSplitLosesNothingAndCutsNoCharacter(t *testing.T) {
	const budget = 100
	for name, c := range map[string]struct{ text, partsEnd string }{
		"lines":     {strings.Repeat("the tide came in\n", 40), "\n"},
		"words":     {strings.Repeat("harbour ", 90), " "},
		"no spaces": {strings.Repeat("潮", 200), "潮"},
	} {
		parts := Printer{MaxBytes: budget}.split(c.text, func(part string) string { return "> " + part })
		if strings.Join(parts, "") != c.text {
			t.Errorf("%s: the parts do not add up to the text", name)
		}
		for _, part := range parts {
			if len("> "+part) > budget || !utf8.ValidString(part) || !strings.HasSuffix(part, c.partsEnd) {
				t.Errorf("%s: bad part %q", name, part)
			}
		}
	}
}

// fromVoice says only where a call goes on.
type fromVoice struct{ Voice }

func (fromVoice) Say(call Call) string { return fmt.Sprint("from ", call.Value("--from")) }

func TestAListSaysWhereItGoesOn(t *testing.T) {
	const row = "a row of twenty-two.\n\n"
	for name, c := range map[string]struct {
		printer     Printer
		from, limit int
		want, err   string
	}{
		"all":        {want: row + row + row},
		"the budget": {printer: Printer{MaxBytes: 50}, want: row + "2 more. Next: from 1\n"},
		"a limit":    {from: 1, limit: 1, want: row + "1 more. Next: from 2\n"},
		"last page":  {from: 2, want: row},
		"JSON":       {printer: Printer{JSON: true}, limit: 2, want: `{"more":true,"next":"from 2","rows":[1,2]}` + "\n"},
		"past end":   {from: 3, err: "past the end"},
		"no room":    {printer: Printer{MaxBytes: 30}, err: "too small"},
	} {
		var out strings.Builder
		c.printer.W = &out
		c.printer.Voice = fromVoice{}
		err := list[int]{
			key: "rows", rows: []int{1, 2, 3}, from: c.from, limit: c.limit,
			text:  func(int) string { return row },
			again: call("rows"),
		}.print(c.printer)
		if out.String() != c.want || (err != nil) != (c.err != "") || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %q and %v", name, out.String(), err)
		}
	}
}

func TestAnAsideTakesAQuarterOfTheBudget(t *testing.T) {
	all := slices.Repeat([]string{"1234567"}, 50) // ten bytes each in JSON
	for budget, want := range map[int]int{0: 50, 8: 0, 408: 10} {
		if got := len(fitAside(Printer{MaxBytes: budget}, all)); got != want {
			t.Errorf("%d bytes: got %d, want %d", budget, got, want)
		}
	}
}
