package prose

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// BlockKind says what a block of text is to a reader.
type BlockKind int

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	ListItem
	Code
	Aside // captions, tables, navigation and controls
)

// Block is the clean text between two block-level tags or line breaks.
type Block struct {
	Kind BlockKind
	Text string
}

// maxDepth bounds the open elements we track, so that hostile nesting costs linear time.
const maxDepth = 256

// Text returns the visible text of an HTML fragment as one clean line.
func Text(fragment string) string {
	return Excerpt(fragment, len(fragment)*3)
}

// Excerpt is Text cut to limit characters. It reads no further than it must.
func Excerpt(fragment string, limit int) string {
	var text strings.Builder
	for block := range Blocks(fragment) {
		if text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(block.Text)
		if text.Len() > limit && len([]rune(text.String())) > limit {
			break
		}
	}
	return Truncate(text.String(), limit)
}

// Title returns a title as plain text. Feeds do not say reliably whether one is HTML, so IsMarkup decides.
func Title(raw string) string {
	if IsMarkup(raw) {
		return Text(raw)
	}
	return Clean(html.UnescapeString(raw))
}

// IsMarkup tells HTML from text that speaks of tags: "<b>Hi</b>" is markup, and "Stop using <br> and <dialog>" is not.
func IsMarkup(text string) bool {
	if !strings.Contains(text, "<") {
		return false
	}
	lower := strings.ToLower(text[:min(len(text), 4096)])
	if strings.HasPrefix(lower, "<p>") || strings.Contains(lower, "<img src") || strings.Contains(lower, "<!--") && strings.Contains(lower, "-->") ||
		strings.Count(lower, "<br") > strings.Count(" "+lower+" ", " <br> ") || strings.Contains(lower, `="`) && strings.Contains(lower, `">`) {
		return true
	}
	for before, rest, found := strings.Cut(lower, "</"); found; before, rest, found = strings.Cut(rest, "</") {
		name, _, _ := strings.Cut(rest, ">")
		if opened := strings.Contains(before, "<"+name+">") || strings.Contains(before, "<"+name+" "); opened && !strings.HasSuffix(before, "<"+name+">") {
			return true
		}
	}
	return false
}

// Blocks yields the visible text of an HTML fragment in reading order.
func Blocks(fragment string) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		reader := blockReader{tokens: html.NewTokenizer(strings.NewReader(fragment)), open: []element{{}}}
		for {
			block, more := reader.next()
			if block.Text != "" && !yield(block) || !more {
				return
			}
		}
	}
}

type element struct {
	name   string
	kind   BlockKind
	hidden bool
}

type blockReader struct {
	tokens *html.Tokenizer
	open   []element // never empty: the first stands for the fragment
}

func (r *blockReader) current() element { return r.open[len(r.open)-1] }

func (r *blockReader) next() (block Block, more bool) {
	var line lineBuilder
	for {
		block.Kind = r.current().kind
		switch token := r.tokens.Next(); token {
		case html.ErrorToken:
			// "a <b" at the very end is a comparison, unless it has an attribute and so is a cut-off tag.
			if rest := r.tokens.Raw(); !r.current().hidden && !bytes.Contains(rest, []byte(`="`)) {
				line.write(string(rest))
			}
			block.Text = line.String()
			return block, false
		case html.TextToken:
			if !r.current().hidden {
				line.write(string(r.tokens.Text()))
			}
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			if r.tag(token, &line) && line.Len() > 0 {
				block.Text = line.String()
				return block, true
			}
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

// tag handles one tag and reports whether it ends a block.
func (r *blockReader) tag(token html.TokenType, line *lineBuilder) bool {
	var buffer [48]byte
	raw := append(buffer[:0], r.tokens.Raw()[:min(len(r.tokens.Raw()), len(buffer))]...) // TagName lower-cases in place
	nameBytes, hasAttributes := r.tokens.TagName()
	tag := atom.Lookup(bytes.TrimPrefix(nameBytes, []byte("xhtml:")))
	name := tag.String()
	if tag == 0 {
		name = string(nameBytes)
	}
	if token == html.EndTagToken {
		r.close(name)
		return breaksLine(tag)
	}
	if token == html.StartTagToken && tag == 0 && raw[len(raw)-1] == '>' && isTypeParameter(raw) {
		if !r.current().hidden {
			line.write(string(raw))
		}
		return false
	}
	if token == html.SelfClosingTagToken {
		r.tokens.NextIsNotRawText() // XHTML's <iframe/> has no content to skip
	} else if !isVoid(tag) {
		r.push(tag, name, hasAttributes)
	}
	return breaksLine(tag)
}

// isTypeParameter tells the <T> of "Vec<T>" and the <me@example.com> of a signature from custom elements.
func isTypeParameter(raw []byte) bool {
	return !bytes.ContainsAny(raw, "=:-") && (raw[1] < 'a' || bytes.ContainsAny(raw, "@,0123456789"))
}

func (r *blockReader) push(tag atom.Atom, name string, hasAttributes bool) {
	if (tag == atom.P || tag == atom.Li) && r.current().name == name {
		r.close(name) // these need no end tag
	}
	opened := r.current()
	opened.name = name
	opened.hidden = opened.hidden || NeverShown(tag)
	opened.kind = max(opened.kind, kindOf(tag))
	for hasAttributes {
		var key, value []byte
		key, value, hasAttributes = r.tokens.TagAttr()
		opened.hidden = opened.hidden || Hides(string(key), string(value))
		if string(key) == "class" && (bytes.Contains(value, []byte("caption")) || bytes.Contains(value, []byte("credit"))) {
			opened.kind = Aside
		}
	}
	if len(r.open) < maxDepth || opened.hidden && !r.current().hidden {
		r.open = append(r.open, opened)
	}
}

func (r *blockReader) close(name string) {
	for i, open := range slices.Backward(r.open) {
		if open.name == name && i > 0 {
			r.open = r.open[:i]
			return
		}
	}
}
