package prose

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxHolders bounds the nested elements that rewrite their content, each of which reads it once more.
const maxHolders = 6

// An element is an open HTML element.
type element struct {
	inherited
	tag     atom.Atom
	name    string
	written bool // its start tag was passed on

	shift        rewriteKind // superscript or subscript, where its style raises or lowers it
	unselectable bool        // copying leaves it out, as it does line numbers
	startsLink   bool        // it is in a link, and no text of the link comes before it

	rewrite    rewriteKind
	heldFrom   int  // where its content starts among the held pieces
	runeBefore rune // the last of the text before it
}

// inherited is what an element passes down to those inside it.
type inherited struct {
	block      BlockKind
	hidden     bool
	struck     bool
	linked     bool
	keepsLines bool
	inListing  bool // in code, or in the frame that a highlighter puts around it
	wantsMedia bool // in a player whose address is still to come

	// Unlike hidden, an inner element can undo these. Newsletters set font-size:0 on their frames.
	tiny, transparent, invisible bool
}

func (i inherited) unreadable() bool { return i.tiny || i.transparent || i.invisible }

func (i inherited) conceals() bool { return i.hidden || i.unreadable() }

// enter opens an element, whose attributes are in w.attributes.
func (w *walker) enter(tag atom.Atom, name, raw string) {
	parent := w.current().inherited
	class := w.attribute("class")
	opened := element{inherited: parent, tag: tag, name: name, runeBefore: w.lastRune}
	opened.block = max(parent.block, kindOf(tag))
	opened.startsLink = parent.linked && !w.linkHasText
	opened.linked = parent.linked || tag == atom.A
	// An <s> that is never closed is a word of the text, as in a paper on language models.
	opened.struck = parent.struck || (isStruck(tag) && w.sourceHas("</"+name+">"))
	opened.inListing = parent.inListing || tag == atom.Pre || tag == atom.Code
	// Some pages stay invisible as a whole until a script has run.
	if len(w.attributes) > 0 && tag != atom.Html && tag != atom.Body {
		w.applyAttributes(&opened, class)
	}
	if tag == atom.A {
		w.linkHasText = false
	}
	w.open = append(w.open, opened)

	switch {
	case tag == atom.Source && parent.wantsMedia:
		w.player(&w.open[len(w.open)-2])
	case opened.hidden:
	case w.formula(tag, class):
		w.current().hidden = true
	case tag == atom.Img:
		w.picture(raw)
	case isPlayer(tag):
		w.player(w.current())
		w.current().hidden = true
	case neverShown(tag):
		w.current().hidden = true
	case isStruck(tag):
		if !opened.struck {
			w.text(raw)
		}
	default:
		w.writeStartTag(raw, class)
	}
}

func (w *walker) applyAttributes(opened *element, class string) {
	for _, attribute := range w.attributes {
		// Text that is hidden "until-found" is a folded section, which a reader can open.
		if attribute.Key == "hidden" && attribute.Val != "until-found" {
			opened.hidden = true
		}
	}
	if class != "" {
		opened.keepsLines = opened.keepsLines || strings.Contains(class, "whitespace-pre")
		opened.inListing = opened.inListing || containsAny(class, "highlight", "code", "syntax", "hljs", "blob")
		opened.hidden = opened.hidden || w.repeatsFormula(class)
		if containsAny(class, "caption", "credit") {
			opened.block = Aside
		}
	}
	if declarations := w.attribute("style"); declarations != "" {
		parseStyle(declarations).apply(opened)
	}
	if w.afterFormula && w.attribute("aria-hidden") == "true" {
		opened.hidden = true // the drawn copy of the formula
	}
}

// writeStartTag passes on the current element's start tag, and starts to hold its content if that may be rewritten.
func (w *walker) writeStartTag(raw, class string) {
	opened := w.current()
	if w.holders < maxHolders {
		opened.rewrite = w.rewriteFor(opened, class)
	}
	if opened.rewrite != noRewrite {
		w.holders++
	}
	if isRawText(opened.tag) { // its text is passed on escaped, which a parser would not undo there
		opened.tag = atom.Pre
	}
	if (opened.tag != 0 && opened.name != opened.tag.String()) || strings.HasPrefix(raw, "<xhtml:") {
		opened.name = cmp.Or(opened.tag.String(), opened.name)
		raw = html.Token{Type: html.StartTagToken, Data: opened.name, Attr: w.attributes}.String()
	}
	opened.written = true
	w.emitTag(opened.tag, raw)
	opened.heldFrom = len(w.held)
}

// attribute returns an attribute of the element that is being entered.
func (w *walker) attribute(key string) string { return Attribute(w.attributes, key) }

// Attribute returns the value of one of an element's attributes without the spaces around it, or "".
func Attribute(attributes []html.Attribute, key string) string {
	for _, attribute := range attributes {
		if attribute.Key == key {
			return strings.TrimSpace(attribute.Val)
		}
	}
	return ""
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
