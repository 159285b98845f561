package render

import (
	"fmt"
	"maps"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/skill"
)

// fit returns how many of count things can be shown within the budget, which may be 0. All paging goes through it.
// draw returns the whole output for the first few of them.
func (p Printer) fit(count int, draw func(shown int) string) int {
	if p.MaxBytes == 0 {
		return count
	}
	tooLong := func(shown int) bool { return len(draw(shown)) > p.MaxBytes }
	// Doubling first keeps the cost in proportion to one page, however many things there are.
	fitting := 0
	trial := min(16, count)
	for trial > fitting && !tooLong(trial) {
		fitting = trial
		trial = min(2*trial, count)
	}
	return fitting + sort.Search(max(trial-fitting-1, 0), func(i int) bool { return tooLong(fitting + i + 1) })
}

// fitShrinking is fit, but makes the first thing smaller until it can be shown, so that every run makes progress.
func (p Printer) fitShrinking(count int, draw func(shown int) string, shrinkFirst func() bool) (int, error) {
	for {
		shown := p.fit(count, draw)
		if shown > 0 || count == 0 {
			return shown, nil
		}
		if !shrinkFirst() {
			return 0, p.errBudgetTooSmall()
		}
	}
}

// fitAside keeps as much of a list as takes a quarter of the budget, so that it cannot crowd out the main result.
func fitAside[T any](p Printer, all []T) []T {
	p.MaxBytes = (p.MaxBytes + 3) / 4
	return all[:p.fit(len(all), func(shown int) string { return jsonLine(all[:shown]) })]
}

// writeFitting prints as many of count things as fit, and fails if not even what goes round them does.
func (p Printer) writeFitting(count int, draw func(shown int) string) error {
	text := draw(p.fit(count, draw))
	if p.MaxBytes > 0 && len(text) > p.MaxBytes {
		return p.errBudgetTooSmall()
	}
	return p.write(text)
}

func (p Printer) errBudgetTooSmall() error {
	return skill.BadOptionf("max-bytes", "%d is too small for even one entry", p.MaxBytes)
}

// split cuts a text into parts of which each fits the budget when drawn, between lines or words where it can.
func (p Printer) split(text string, draw func(part string) string) []string {
	// With less room than this a text would take thousands of pages, so the budget is exceeded instead.
	const leastPart = 64
	var parts []string
	for p.MaxBytes > 0 {
		length := p.fit(min(len(text), p.MaxBytes), func(length int) string { return draw(text[:length]) })
		length = max(length, leastPart)
		if length >= len(text) {
			break
		}
		length = breakBefore(text, length)
		parts = append(parts, text[:length])
		text = text[length:]
	}
	return append(parts, text)
}

// breakBefore returns where to cut a text so that the first part is no longer than limit, and not much shorter.
func breakBefore(text string, limit int) int {
	for _, separator := range []string{"\n", " "} {
		if end := strings.LastIndex(text[:limit], separator) + 1; end > limit/2 {
			return end
		}
	}
	for limit > 1 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// list is rows that are printed a page at a time.
type list[Row any] struct {
	key   string // of the rows in JSON
	rows  []Row
	text  func(Row) string
	empty string // what is printed for no rows
	// head and tail open and close the text of each page, and extra joins the rows in JSON.
	head  string
	tail  string
	extra map[string]any
	// again is the call that lists these rows, without its --from. It is empty if it must not be repeated.
	again Call
	from  int
	limit int // of rows on a page; 0 for none
	// uncounted says that there may be more rows than were found.
	uncounted bool
}

func (l list[Row]) print(p Printer) error {
	if l.from < 0 || (l.from > 0 && l.from >= len(l.rows)) {
		return skill.BadOptionf("from",
			"%d is past the end; what is listed may have changed, so start again without it", l.from)
	}
	available := len(l.rows) - l.from
	if l.limit > 0 {
		available = min(available, l.limit)
	}
	draw := func(shown int) string {
		end := l.from + shown
		return l.draw(p, l.rows[l.from:end], end, len(l.rows)-end)
	}
	shown := p.fit(available, draw)
	if shown == 0 && available > 0 && l.again.Command != "" {
		return p.errBudgetTooSmall()
	}
	return p.write(draw(shown))
}

// longestNumber stands for a number that is not yet known, where text is measured.
const longestNumber = 999_999

// drawAlone is for measuring a page that has just this row.
func (l list[Row]) drawAlone(p Printer, row Row) string {
	l.rows = []Row{row}
	return l.draw(p, l.rows, longestNumber, longestNumber)
}

// draw writes the page of some rows, which end at the place end with so many more to come.
func (l list[Row]) draw(p Printer, rows []Row, end, more int) string {
	next := ""
	if more > 0 && l.again.Command != "" {
		next = p.Voice.Say(l.again.with("--from", end))
	}

	if p.JSON {
		object := map[string]any{l.key: append([]Row{}, rows...), "more": more > 0}
		maps.Copy(object, l.extra)
		if next != "" {
			object["next"] = next
		}
		return jsonLine(object)
	}

	var text strings.Builder
	text.WriteString(l.head)
	for _, row := range rows {
		text.WriteString(l.text(row))
	}
	if len(l.rows) == 0 {
		text.WriteString(l.empty + "\n")
	}
	text.WriteString(l.tail)
	switch {
	case more == 0:
	case next == "":
		fmt.Fprintf(&text, "And %d more.\n", more)
	case l.uncounted:
		fmt.Fprintf(&text, "There is more. Next: %s\n", next)
	default:
		fmt.Fprintf(&text, "%d more. Next: %s\n", more, next)
	}
	return text.String()
}
