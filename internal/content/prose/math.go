package prose

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// formula passes on the text of the element that is being entered, and reports true, if that is a formula.
func (w *walker) formula(tag atom.Atom, class string) bool {
	var text string
	switch {
	case w.selfClosing && tag != atom.Img:
		return false
	case tag == atom.Math && (w.sourceHas("</math>") || w.sourceHas(":math>")):
		content := w.readMathML()
		text = cmp.Or(w.attribute("alttext"), content.formula())
	case tag == atom.Script && strings.HasPrefix(w.attribute("type"), "math/tex"):
		text = w.readScript()
	case tag == atom.Img && containsAny(class, "latex", "math", "equation"):
		text = w.attribute("alt")
	default:
		return false
	}
	text = Clean(text)
	if inner, wrapped := strings.CutPrefix(text, `{\displaystyle `); wrapped {
		text = strings.TrimSuffix(inner, "}")
	}
	if tag == atom.Img && w.afterFormula {
		return true // a picture of the formula before it
	}
	w.text(text)
	w.afterFormula = text != ""
	return true
}

// repeatsFormula reports whether an element of that class is a drawn copy of a formula that we have as text.
func (w *walker) repeatsFormula(class string) bool {
	switch {
	case strings.Contains(class, "katex-html"):
		return w.afterFormula
	case strings.HasPrefix(class, "MathJax"):
		return w.sourceHas(`type="math/tex`)
	}
	return false
}

// readScript returns the content of the script element that was just entered.
func (w *walker) readScript() string {
	kind := w.tokens.Next()
	raw := w.consume()
	if kind != html.TextToken {
		w.selfClosing = true // its end tag is read here
		return ""
	}
	return raw
}

// A mathNode is an element of MathML, or a text when it has no name.
type mathNode struct {
	name, text string
	isTeX      bool // an annotation that holds the author's own TeX
	hidden     bool
	children   []*mathNode
}

// readMathML reads up to the end of the math element that was just entered.
func (w *walker) readMathML() *mathNode {
	w.selfClosing = true // its end tag is read here
	root := &mathNode{name: "math"}
	open := []*mathNode{root}
	for {
		kind := w.tokens.Next()
		w.consume()
		token := w.tokens.Token()
		name := token.Data[strings.IndexByte(token.Data, ':')+1:]
		parent := open[len(open)-1]
		switch {
		case kind == html.ErrorToken, kind == html.EndTagToken && name == "math":
			return root
		case kind == html.TextToken && strings.TrimSpace(token.Data) != "":
			parent.children = append(parent.children, &mathNode{text: token.Data})
		case kind == html.EndTagToken && name == parent.name && parent != root:
			open = open[:len(open)-1]
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			child := newMathNode(name, token.Attr)
			parent.children = append(parent.children, child)
			if kind == html.StartTagToken && len(open) < maxMathDepth {
				open = append(open, child)
			}
		}
	}
}

// maxMathDepth bounds the cost of a formula, whose text is copied once for each level.
const maxMathDepth = 40

func newMathNode(name string, attributes []html.Attribute) *mathNode {
	node := &mathNode{name: name, hidden: name == "mphantom" || neverShown(atom.Lookup([]byte(name)))}
	for _, attribute := range attributes {
		if attribute.Key == "style" {
			var styled element
			parseStyle(attribute.Val).apply(&styled)
			node.hidden = node.hidden || styled.conceals()
		}
		if attribute.Key == "encoding" && name == "annotation" {
			node.isTeX = strings.HasSuffix(strings.ToLower(attribute.Val), "tex")
		}
	}
	return node
}

// formula returns the node on one line: as its author's TeX if it has that, or else in the manner of "(a+b)/2".
func (n *mathNode) formula() string {
	var parts []string
	for _, child := range n.children {
		switch {
		case child.isTeX:
			return child.formula()
		case !child.hidden && !strings.HasPrefix(child.name, "annotation"):
			parts = append(parts, child.formula())
		}
	}
	switch n.name {
	case "":
		return n.text
	case "msup", "mover":
		return joinTerms(parts, "^")
	case "msub", "munder":
		return joinTerms(parts, "_")
	case "msubsup", "munderover":
		return joinTerms(parts, "_", "^")
	case "mfrac":
		return joinTerms(parts, "/")
	case "msqrt":
		return "√(" + joinRow(parts) + ")"
	case "mroot":
		return "root(" + strings.Join(parts, ", ") + ")"
	case "mfenced":
		return "(" + strings.Join(parts, ", ") + ")"
	case "mtable":
		return "[" + strings.Join(parts, "; ") + "]"
	case "mtr":
		return strings.Join(parts, ", ")
	case "mspace":
		return " "
	}
	return joinRow(parts)
}

// joinTerms puts one operator between each two terms, and brackets around the terms that need them.
func joinTerms(terms []string, operators ...string) string {
	var joined strings.Builder
	for i, term := range terms {
		if i > 0 && i <= len(operators) {
			joined.WriteString(operators[i-1])
		}
		isNumber := strings.Trim(term, "0123456789.") == ""
		isWord := !strings.ContainsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) })
		isSimple := isNumber || (isWord && i == 0) || utf8.RuneCountInString(term) == 1
		if !isSimple {
			term = "(" + term + ")"
		}
		joined.WriteString(term)
	}
	return joined.String()
}

// joinRow keeps an exponent or a fraction apart from a term beside it: "x^2 y" is not "x^2y".
func joinRow(parts []string) string {
	var row strings.Builder
	previous := ""
	for _, part := range parts {
		isCompound := strings.ContainsAny(previous, "^_/") || strings.Contains(part, "/")
		if isCompound && endsInWord(previous) && startsWithWord(part) {
			row.WriteByte(' ')
		}
		row.WriteString(part)
		previous = part
	}
	return row.String()
}
