package skill

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"unicode/utf8"
)

// Output is where an operation prints, and in what form. Each operation writes once.
type Output struct {
	W        io.Writer
	JSON     bool
	MaxBytes int // 0 for no limit
}

func (o Output) write(text string) error {
	if _, err := io.WriteString(o.W, strings.ToValidUTF8(text, "\uFFFD")); err != nil {
		return fmt.Errorf("writing the output: %w", err)
	}
	return nil
}

func (o Output) writeEither(text string, value any) error {
	if o.JSON {
		text = jsonLine(value)
	}
	return o.write(text)
}

// writeIfJSON lets a program read the errors of a run that failed.
func (o Output) writeIfJSON(value any) error {
	if !o.JSON {
		return nil
	}
	return o.write(jsonLine(value))
}

func (o Output) fits(size int) bool { return o.MaxBytes == 0 || size <= o.MaxBytes }

func errBudgetTooSmall(out Output) error {
	return Usagef("--max-bytes %d is too small for even one entry", out.MaxBytes)
}

// jsonLine encodes one of our own types, none of which can fail to encode.
func jsonLine(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return out.String()
}

// listing is rows that are printed a page at a time.
type listing[Row any] struct {
	key   string // of the rows in JSON
	rows  []Row
	text  func(Row) string
	empty string
	// tail closes the text of the first page, and extra joins the rows in JSON.
	tail  string
	extra map[string]any
	// again repeats the call; it is nil for a call that must not be repeated.
	again *Call
	from  int
	limit int // of rows on a page; 0 for none
	// uncounted says that there may be more rows than were found.
	uncounted bool
}

func (l listing[Row]) print(s *Skill, out Output) error {
	if l.from < 0 || l.from > 0 && l.from >= len(l.rows) {
		return Usagef("there is nothing at --from %d; what is listed may have changed, so start again without it", l.from)
	}
	rows := l.rows[l.from:]
	size, shown := len(l.render(s, out, nil, len(l.rows), len(l.rows))), 0
	for ; shown < len(rows) && (l.limit == 0 || shown < l.limit); shown++ {
		if out.MaxBytes > 0 && out.JSON {
			size += len(jsonLine(rows[shown]))
		} else if out.MaxBytes > 0 {
			size += len(l.text(rows[shown]))
		}
		if !out.fits(size) {
			break
		}
	}
	if shown == 0 && len(rows) > 0 && l.again != nil {
		return errBudgetTooSmall(out)
	}
	return out.write(l.render(s, out, rows[:shown], len(rows)-shown, l.from+shown))
}

func (l listing[Row]) render(s *Skill, out Output, rows []Row, more, nextFrom int) string {
	next := ""
	if more > 0 && l.again != nil {
		next = s.Spell(l.again.With("from", nextFrom))
	}
	if out.JSON {
		object := map[string]any{l.key: append([]Row{}, rows...), "more": more > 0}
		if maps.Copy(object, l.extra); next != "" {
			object["next"] = next
		}
		return jsonLine(object)
	}
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(l.text(row))
	}
	if len(rows)+more == 0 {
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

// splitText cuts text into parts that fit the budget beside reserved bytes, between lines where it can.
// Each line also costs perLine bytes.
func splitText(text string, out Output, reserved, perLine int) []string {
	if out.MaxBytes == 0 {
		return []string{text}
	}
	room := max(out.MaxBytes-reserved, 64)
	var parts []string
	start, lineStart, wordStart, used := 0, 0, 0, perLine
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if used += printedSize(r, out.JSON, perLine); used > room && i > start {
			for _, cut := range []int{lineStart, wordStart} {
				if cut > start+(i-start)/2 {
					i = cut
					break
				}
			}
			parts, start, used = append(parts, text[start:i]), i, perLine
			continue
		}
		if i += size; r == '\n' {
			lineStart = i
		} else if r == ' ' {
			wordStart = i
		}
	}
	return append(parts, text[start:])
}

func printedSize(r rune, asJSON bool, perLine int) int {
	switch {
	case r == '\n':
		return 2 + perLine
	case asJSON && (r == '"' || r == '\\'):
		return 2
	case asJSON && (r < ' ' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError):
		return len(`\u0000`)
	}
	return utf8.RuneLen(r)
}
