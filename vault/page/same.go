package page

import (
	"strings"
	"unicode/utf8"
)

// Same reports whether two texts differ only as programs make them differ: in white space, in
// words that have become wiki-links or ceased to be, and in the pages that links lead to.
func Same(ours, theirs string) bool {
	length, matches := matchStart(ours, theirs)
	return matches && isBlank(theirs[length:])
}

// matchStart reports whether theirs starts with what is the Same as ours, and how long that is.
func matchStart(ours, theirs string) (length int, matches bool) {
	a := reader{rest: strings.TrimSpace(ours)}
	b := reader{rest: strings.TrimLeft(theirs, whiteSpace)}
	for !a.isDone() {
		// A link without words of its own follows its page when that is renamed.
		if a.linkLength() > 0 && b.linkLength() > 0 && !strings.Contains(b.rest[:b.linkLength()], "|") {
			a.rest = a.rest[a.linkLength():]
			b.rest = b.rest[b.linkLength():]
			continue
		}
		a.enterLink()
		b.enterLink()
		if b.isDone() {
			return 0, false
		}
		isInLink := a.label != "" || b.label != ""
		x, y := a.next(), b.next()
		// A link takes the case of its page's name.
		isSameLetter := isInLink && strings.EqualFold(x, y)
		if x != y && !isSameLetter {
			return 0, false
		}
	}
	return len(theirs) - len(b.rest), b.label == ""
}

// reader goes through a text as a person sees it.
type reader struct {
	label string // what is left of the words of a link
	rest  string
}

func (r *reader) isDone() bool { return r.label == "" && r.rest == "" }

// linkLength returns the length of the wiki-link that comes next, or 0.
func (r *reader) linkLength() int {
	if r.label != "" || !strings.HasPrefix(r.rest, "[[") {
		return 0
	}
	_, length := wikiTarget(r.rest)
	return length
}

func (r *reader) enterLink() {
	if length := r.linkLength(); length > 0 {
		r.label = linkLabel(r.rest[len("[[") : length-len("]]")])
		r.rest = r.rest[length:]
	}
}

// next returns one character, or one space for any white space.
func (r *reader) next() string {
	from := &r.rest
	if r.label != "" {
		from = &r.label
	}
	if trimmed := strings.TrimLeft(*from, whiteSpace); trimmed != *from {
		*from = trimmed
		return " "
	}
	_, size := utf8.DecodeRuneInString(*from)
	character := (*from)[:size]
	*from = (*from)[size:]
	return character
}

// findParagraphs returns where a text stands within some lines of the body, set apart from what is around it.
func findParagraphs(body string, within span, text string) (span, bool) {
	separates := func(line string) bool { return isBlank(line) || line[0] == '#' }
	above := ""
	for start := within.start; start < within.end; start += len(above) {
		line := lineFrom(body, start)
		if separates(above) && !isBlank(line) {
			length, matches := matchStart(text, body[start:within.end])
			end := lineEnd(body, start+length)
			if matches && isBlank(body[start+length:end]) && separates(lineFrom(body, end)) {
				return span{start, end}, true
			}
		}
		above = line
	}
	return span{}, false
}
