package prose

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// rewriteKind names the elements whose text would mislead if their tags were simply dropped.
type rewriteKind int

const (
	noRewrite     rewriteKind = iota
	superscript               // 10^6
	subscript                 // x_i
	rubyNote                  // 東京(とうきょう)
	lineNumbers               // named so by its class; left out if it holds only numbers
	numbersOrCode             // left out if it counts 1, 2, 3
)

// maxScriptBytes is the length past which raised or lowered text is small print, and no exponent or index.
const maxScriptBytes = 60

func (w *walker) rewriteFor(opened *element, class string) rewriteKind {
	switch {
	case opened.tag == atom.Sup || opened.shift == superscript:
		return superscript
	case opened.tag == atom.Sub || opened.shift == subscript:
		return subscript
	case opened.tag == atom.Rt:
		return rubyNote
	case opened.inListing && (namesLineNumbers(class) || opened.unselectable):
		return lineNumbers
	case opened.tag == atom.Td && w.sourceHas("<pre"):
		return numbersOrCode
	}
	return noRewrite
}

// namesLineNumbers knows the class names that highlighters give to line numbers.
func namesLineNumbers(class string) bool {
	for name := range strings.FieldsSeq(strings.ToLower(class)) {
		name = strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", "")
		if name == "ln" || name == "lnt" || containsAny(name, "lineno", "linenum", "lnnum", "blobnum", "gutter") {
			return true
		}
	}
	return false
}

// rewriteHeld rewrites the held content of an element that is being closed.
func (w *walker) rewriteHeld(closed element) {
	content := w.held[closed.heldFrom:]
	text := Clean(textOf(content))
	switch closed.rewrite {
	case lineNumbers:
		if strings.Trim(text, "0123456789 .:|") == "" {
			w.dropLineNumbers(closed)
		}
	case numbersOrCode:
		if countsLines(text) && hasTag(content, atom.Pre) {
			w.dropLineNumbers(closed)
		}
	case rubyNote:
		if text != "" {
			w.enclose(closed, "(", ")")
		}
	default:
		w.markScript(closed, text)
	}
}

func (w *walker) dropLineNumbers(closed element) {
	w.held = w.held[:closed.heldFrom]
	w.emitTag(atom.Span, "<span "+LineNumbersMark+"></span>")
}

// countsLines reports whether text is numbers that go up by one, and either several or just "1".
func countsLines(text string) bool {
	previous := -1
	for field := range strings.FieldsSeq(text) {
		number, err := strconv.Atoi(field)
		if err != nil {
			return false
		}
		if previous >= 0 && number != previous+1 {
			return false
		}
		previous = number
	}
	return text == "1" || strings.Contains(text, " ")
}

// markScript keeps raised or lowered text from fusing with its neighbours.
func (w *walker) markScript(closed element, text string) {
	raised := closed.rewrite == superscript
	before := closed.runeBefore
	switch {
	case !strings.ContainsFunc(text, isLetterOrDigit), strings.HasPrefix(text, "["): // ®, or a footnote's [1]
	case len(text) > maxScriptBytes:
		w.enclose(closed, " ", " ")
	case closed.startsLink || hasTag(w.held[closed.heldFrom:], atom.A):
		w.enclose(closed, "[", "]") // a footnote
	case raised && isOrdinalEnding(before, text):
	case raised && w.fractionFollows():
		w.enclose(closed, " ", "")
	case !raised && (before == '/' || before == '⁄'): // the lower half of a fraction
	case !raised && (unicode.IsLetter(before) || before == ')') && strings.Trim(text, "0123456789") == "":
		w.gapBefore = unicode.IsDigit // H2O and CO2 are how people write and search for them
	default:
		w.markExponentOrIndex(closed, text)
	}
}

func (w *walker) markExponentOrIndex(closed element, text string) {
	mark := "_"
	if closed.rewrite == superscript {
		mark = "^"
	}
	if isOneTerm(text) {
		w.enclose(closed, mark, "")
		w.gapBefore = isLetterOrDigit
		return
	}
	w.enclose(closed, mark+"(", ")")
}

// enclose puts text before and after the held content of an element.
func (w *walker) enclose(closed element, before, after string) {
	w.held = slices.Insert(w.held, closed.heldFrom, w.textPiece(before))
	w.emitText(after)
}

func (w *walker) fractionFollows() bool {
	for _, slash := range []string{"/", "⁄", "&frasl;"} {
		if strings.HasPrefix(w.source[w.offset:], slash+"<sub") {
			return true
		}
	}
	return false
}

// isOrdinalEnding knows the raised letters of "1st" and "XIXe".
func isOrdinalEnding(before rune, text string) bool {
	switch text {
	case "st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "o", "º", "ª":
		return unicode.IsDigit(before) || unicode.IsUpper(before)
	}
	return false
}

// isOneTerm reports whether text needs no brackets as an exponent: it is one number or word, with or without a sign.
func isOneTerm(text string) bool {
	text = strings.TrimLeft(text, "+-−–")
	return !strings.ContainsFunc(text, func(r rune) bool { return !isLetterOrDigit(r) && r != '.' })
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

func textOf(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		switch {
		case p.kind == textPiece:
			text.WriteString(p.text)
		case p.kind == mediaPiece:
			text.WriteString("\uFFFC") // so that a picture does not pass for nothing
		case breaksLine(p.tag):
			text.WriteByte(' ')
		}
	}
	return text.String()
}

func hasTag(pieces []piece, tag atom.Atom) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.tag == tag })
}
