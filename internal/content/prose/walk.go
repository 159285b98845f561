package prose

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth bounds the open elements we track, so that hostile nesting costs linear time.
const maxDepth = 256

type pieceKind int

const (
	textPiece    pieceKind = iota
	tagPiece               // a start or end tag
	newlinePiece           // a line break that was a newline in the text
	mediaPiece             // a picture or a player
)

// A piece is one thing that a reader sees.
type piece struct {
	kind   pieceKind
	text   string    // the text itself, or a description of media
	markup string    // the HTML of a tag or of media
	tag    atom.Atom // of a tagPiece

	// Where a text stands.
	block          BlockKind
	struck, linked bool
}

// A walker reads HTML token by token and passes on what a reader would see.
// Every rule about that is applied here, so plain text and Markdown always agree.
// It builds no tree, as most callers want only the first few lines.
type walker struct {
	source string
	tokens *html.Tokenizer
	offset int // where the next token starts in source
	yield  func(piece) bool
	done   bool

	open []element // never empty: the first stands for the fragment

	// Of the element that is being entered.
	attributes  []html.Attribute
	selfClosing bool

	held    []piece // pieces that wait for the end of an element that may rewrite them
	holders int     // how many such elements are open

	lastRune     rune            // of the text so far
	gapBefore    func(rune) bool // if set, a space goes before the next text when this holds of its first rune
	linkHasText  bool            // text has come since the last link started
	afterFormula bool            // no text has come since the last formula
	found        map[string]bool // the answers of sourceHas
}

// walk yields the visible pieces of a fragment or page, until yield returns false.
func walk(source string, yield func(piece) bool) {
	source = WithLineBreaks(source)
	w := &walker{source: source, tokens: html.NewTokenizer(strings.NewReader(source)), yield: yield}
	w.open = make([]element, 1, 8)
	for !w.done {
		kind := w.tokens.Next()
		raw := w.consume()
		switch kind {
		case html.ErrorToken:
			// "a <b" at the very end is a comparison, unless it has an attribute and so is a cut-off tag.
			if !strings.Contains(raw, `="`) {
				w.text(DecodeEntities(raw))
			}
			w.closeFrom(1)
			return
		case html.TextToken:
			w.text(w.decoded(raw))
		case html.StartTagToken, html.SelfClosingTagToken:
			w.startTag(raw, kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			w.endTag()
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

// consume returns the source of the current token.
func (w *walker) consume() string {
	start := w.offset
	w.offset += len(w.tokens.Raw())
	return w.source[start:w.offset]
}

func (w *walker) decoded(raw string) string {
	if strings.IndexByte(raw, '&') < 0 && strings.IndexByte(raw, '\r') < 0 {
		return raw
	}
	return string(w.tokens.Text())
}

// sourceHas reports whether text occurs anywhere in the source. It searches once for each text.
func (w *walker) sourceHas(text string) bool {
	has, known := w.found[text]
	if !known {
		has = strings.Contains(w.source, text) || strings.Contains(w.source, strings.ToUpper(text))
		if w.found == nil {
			w.found = map[string]bool{}
		}
		w.found[text] = has
	}
	return has
}

func (w *walker) current() *element { return &w.open[len(w.open)-1] }

func (w *walker) emit(p piece) {
	switch {
	case w.holders > 0:
		w.held = append(w.held, p)
	case !w.done:
		w.done = !w.yield(p)
	}
}

// text passes on the text of the current element, if it can be seen.
func (w *walker) text(text string) {
	current := w.current()
	switch {
	case text == "" || current.hidden:
	case current.unreadable():
		if strings.TrimSpace(text) == "" {
			w.emitText(" ") // it may be all that parts two readable neighbours
		}
	case current.keepsLines && current.block != Code:
		w.lines(text)
	default:
		w.emitText(text)
	}
}

// lines passes on text whose newlines are line breaks.
func (w *walker) lines(text string) {
	for line := range strings.Lines(text) {
		w.emitText(strings.TrimSuffix(line, "\n"))
		if strings.HasSuffix(line, "\n") {
			w.emit(piece{kind: newlinePiece, tag: atom.Br, markup: "<br>"})
		}
	}
}

func (w *walker) emitText(text string) {
	if text == "" {
		return
	}
	if first, _ := utf8.DecodeRuneInString(text); w.gapBefore != nil && w.gapBefore(first) {
		text = " " + text
	}
	w.gapBefore = nil
	w.linkHasText = true
	w.afterFormula = w.afterFormula && strings.TrimSpace(text) == ""
	w.lastRune, _ = utf8.DecodeLastRuneInString(text)
	w.emit(w.textPiece(text))
}

func (w *walker) textPiece(text string) piece {
	current := w.current()
	return piece{kind: textPiece, text: text, block: current.block, struck: current.struck, linked: current.linked}
}

func (w *walker) emitTag(tag atom.Atom, markup string) {
	if breaksLine(tag) {
		w.lastRune = ' '
		w.gapBefore = nil
	}
	w.emit(piece{kind: tagPiece, tag: tag, markup: markup})
}

// tagName returns the current tag without the prefix that XHTML in a feed may have.
func (w *walker) tagName() (tag atom.Atom, name string, hasAttributes bool) {
	written, hasAttributes := w.tokens.TagName()
	written = bytes.TrimPrefix(written, []byte("xhtml:"))
	if bytes.HasSuffix(written, []byte(":math")) {
		return atom.Math, "math", hasAttributes
	}
	tag = atom.Lookup(written)
	if tag != 0 {
		return tag, tag.String(), hasAttributes
	}
	return 0, string(written), hasAttributes
}

func (w *walker) startTag(raw string, selfClosing bool) {
	tag, name, hasAttributes := w.tagName()
	if isComparison(raw, name) || (tag == 0 && !selfClosing && isTypeParameter(raw)) {
		w.falseTag(raw)
		return
	}
	w.attributes = w.attributes[:0]
	for hasAttributes {
		var key, value []byte
		key, value, hasAttributes = w.tokens.TagAttr()
		w.attributes = append(w.attributes, html.Attribute{Key: atom.String(key), Val: string(value)})
	}
	if selfClosing {
		w.tokens.NextIsNotRawText() // XHTML's <iframe/> has no content to skip
	}
	w.selfClosing = selfClosing
	w.closeImplied(tag)
	w.enter(tag, name, raw)
	if w.selfClosing || isVoid(tag) || w.isPastDepth() {
		w.closeFrom(len(w.open) - 1)
	}
}

// isPastDepth reports whether the current element is too deep to track. One that starts hidden text never is.
func (w *walker) isPastDepth() bool {
	return len(w.open) > maxDepth && (!w.current().conceals() || w.open[len(w.open)-2].conceals())
}

// isComparison tells a tag from the "<" of a formula such as "$a<b$", which the next ">" only seems to close.
func isComparison(raw, name string) bool {
	const signs = `$\{}^()+`
	beforeValues, _, _ := strings.Cut(raw, "=")
	return strings.ContainsAny(name, signs) || strings.ContainsAny(beforeValues, `$\`)
}

// falseTag passes on text that the tokenizer took for a tag. The ">" that ended it may be that of a real one.
func (w *walker) falseTag(raw string) {
	if last := strings.LastIndexByte(raw, '<'); last > 0 {
		w.offset -= len(raw) - last
		w.tokens = html.NewTokenizer(strings.NewReader(w.source[w.offset:]))
		raw = raw[:last]
	}
	w.tokens.NextIsNotRawText()
	w.text(DecodeEntities(raw))
}

// isTypeParameter tells the <T> of "Vec<T>" and the <me@example.com> of a signature from custom elements.
func isTypeParameter(raw string) bool {
	return !strings.ContainsAny(raw, "=:-") && (raw[1] < 'a' || strings.ContainsAny(raw, "@,0123456789"))
}

func (w *walker) endTag() {
	tag, name, _ := w.tagName()
	for i := len(w.open) - 1; i > 0; i-- {
		if w.open[i].name == name {
			w.closeFrom(i)
			return
		}
		if w.open[i].tag == atom.Td && !isTablePart(tag) { // nothing outside a table is closed from within a cell
			break
		}
	}
	if breaksLine(tag) && !w.current().hidden { // a stray end tag still parts the words around it
		w.emitTag(atom.Br, "<br>")
	}
}

// closeImplied closes the elements that need no end tag, such as a paragraph when the next one starts.
func (w *walker) closeImplied(next atom.Atom) {
	if !IsBlock(next) && !isRubyNote(next) && next != atom.Option && next != atom.A && next != atom.Body {
		return
	}
	outermost := len(w.open)
	for i, open := range slices.Backward(w.open) {
		if endsAt(open.tag, next) {
			outermost = i
		} else if IsBlock(open.tag) || open.tag == atom.Ruby || neverShown(open.tag) {
			break
		}
	}
	w.closeFrom(outermost)
}

// closeFrom closes the open elements from the innermost out to the one at depth.
func (w *walker) closeFrom(depth int) {
	for len(w.open) > depth {
		closed := *w.current()
		if closed.rewrite != noRewrite {
			w.rewriteHeld(closed)
		}
		w.open = w.open[:len(w.open)-1]
		if closed.written && !isVoid(closed.tag) {
			w.emitTag(closed.tag, "</"+closed.name+">")
		}
		if closed.rewrite != noRewrite {
			w.release()
		}
	}
}

// release ends one hold, and passes on the held pieces if it was the last.
func (w *walker) release() {
	w.holders--
	if w.holders > 0 {
		return
	}
	for _, p := range w.held {
		w.emit(p)
	}
	w.held = w.held[:0]
}
