package feed

import (
	"bytes"
	"html"
)

// tagKind says what the scanner found.
type tagKind int

const (
	endOfText tagKind = iota // also a tag, comment or CDATA section that never ends
	startTag                 // <a>
	emptyTag                 // <a/>
	endTag                   // </a>
	cdata                    // <![CDATA[…]]>
	comment                  // also a declaration or a processing instruction
	bareAngle                // a "<" in text, as in "a < b" and "<me@example.com>"
)

const (
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
)

// A tag is one piece of markup in a document.
type tag struct {
	kind       tagKind
	start, end int // its place in the document
	name       []byte
	attributes int
}

// nextTag finds the first markup at or after from. It jumps over text without
// reading it, so a walk through a document costs a small part of parsing it.
func nextTag(document []byte, from int) tag {
	offset := bytes.IndexByte(document[from:], '<')
	if offset < 0 || from+offset+1 == len(document) {
		return tag{}
	}
	start := from + offset
	rest := document[start:]
	switch {
	case bytes.HasPrefix(rest, []byte(cdataStart)):
		return markupUntil(document, start, cdataEnd, cdata)
	case bytes.HasPrefix(rest, []byte("<!--")):
		return markupUntil(document, start, "-->", comment)
	case rest[1] == '!' || rest[1] == '?':
		return markupUntil(document, start, ">", comment)
	case rest[1] == '/':
		found := markupUntil(document, start, ">", endTag)
		found.name = leadingName(rest[2:])
		return found
	}
	return openingTag(document, start)
}

func markupUntil(document []byte, start int, closer string, kind tagKind) tag {
	length := bytes.Index(document[start:], []byte(closer))
	if length < 0 {
		return tag{}
	}
	return tag{kind: kind, start: start, end: start + length + len(closer)}
}

func openingTag(document []byte, start int) tag {
	found := tag{kind: startTag, start: start, name: leadingName(document[start+1:])}
	if len(found.name) == 0 {
		return tag{kind: bareAngle, start: start, end: start + 1}
	}
	for i := start + 1 + len(found.name); i < len(document); i++ {
		switch document[i] {
		case '=':
			found.attributes++
		case '"', '\'':
			if document[i-1] == '=' { // a quoted value may hold a ">"
				i += 1 + bytes.IndexByte(document[i+1:], document[i])
			}
		case '>':
			if document[i-1] == '/' {
				found.kind = emptyTag
			}
			found.end = i + 1
			return found
		}
	}
	return tag{}
}

// leadingName returns the element name that text starts with, or nil if what follows it cannot follow a name.
func leadingName(text []byte) []byte {
	for i, c := range text {
		isLetter := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || c == '_' || c >= 0x80
		isDigitOrJoiner := ('0' <= c && c <= '9') || c == ':' || c == '-' || c == '.'
		if isLetter || (isDigitOrJoiner && i > 0) {
			continue
		}
		if c <= ' ' || c == '>' || (c == '/' && !bytes.HasPrefix(text[i:], []byte("//"))) {
			return text[:i]
		}
		return nil
	}
	return text
}

// attribute returns the value of one of the tag's attributes and the place of its name in the document, or -1.
func (t tag) attribute(document []byte, name string) (value string, place int) {
	if t.attributes == 0 {
		return "", -1
	}
	source := document[t.start:t.end]
	at := bytes.Index(source, []byte(name))
	if at < 1 || source[at-1] > ' ' {
		return "", -1
	}
	quoted := bytes.TrimLeft(source[at+len(name):], "= \t\r\n")
	if quoted[0] != '"' && quoted[0] != '\'' {
		return "", -1
	}
	unquoted, _, _ := bytes.Cut(quoted[1:], quoted[:1])
	return html.UnescapeString(string(unquoted)), t.start + at
}

// isNamed compares the tag's name, without its prefix and in any case, with each of names.
func (t tag) isNamed(names ...string) bool {
	local := t.name[bytes.IndexByte(t.name, ':')+1:]
	for _, name := range names {
		if len(local) == len(name) && bytes.EqualFold(local, []byte(name)) {
			return true
		}
	}
	return false
}

// prefix returns the namespace prefix of the tag's name, with its colon.
func (t tag) prefix() []byte {
	return t.name[:bytes.IndexByte(t.name, ':')+1]
}

// isItem reports whether the tag opens an item of the document with that root.
func (t tag) isItem(root tag) bool {
	prefix := t.prefix()
	return t.isNamed("item", "entry") && (len(prefix) == 0 || bytes.Equal(prefix, root.prefix()))
}

// holdsText reports whether the tag, as a child of item, opens its title or one of its bodies.
func (t tag) holdsText(item tag) bool {
	if bytes.Equal(t.prefix(), item.prefix()) {
		return t.isNamed("title", "description", "summary", "content")
	}
	return t.isNamed("encoded", "summary")
}
