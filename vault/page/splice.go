package page

import "strings"

// splice inserts text at an offset, and may drop a span that ends at or before it.
type splice struct {
	at               int
	text             string
	dropFrom, dropTo int
	isVerbatim       bool // the text has the page's line breaks already
}

func insertion(at int, text string) splice { return splice{at: at, text: text} }

func replacement(from, to int, text string) splice {
	return splice{at: to, text: text, dropFrom: from, dropTo: to}
}

// apply makes the first of the splices after which the page parses and is as expected.
func (d *document) apply(expected func(*document) bool, candidates ...splice) bool {
	for _, s := range candidates {
		if !s.isVerbatim {
			s.text = d.withLineBreaks(s.text)
		}
		edited, err := reparse(d.text[:s.dropFrom]+d.text[s.dropTo:s.at]+s.text+d.text[s.at:], d)
		if err == nil && expected(&edited) {
			*d = edited
			return true
		}
	}
	return false
}

// withLineBreaks returns text with the line breaks that the page uses.
func (d *document) withLineBreaks(text string) string {
	if strings.HasSuffix(lineFrom(d.text, 0), "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
