package prose

import "golang.org/x/net/html/atom"

// neverShown reports whether a browser keeps the element's text from the reader.
// An rp holds the brackets around a ruby note, which we write ourselves.
func neverShown(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Object, atom.Svg, atom.Title,
		atom.Noembed, atom.Noframes, atom.Datalist, atom.Rp:
		return true
	}
	return isPlayer(tag)
}

func isPlayer(tag atom.Atom) bool {
	return tag == atom.Iframe || tag == atom.Video || tag == atom.Audio || tag == atom.Embed
}

func isStruck(tag atom.Atom) bool {
	return tag == atom.Del || tag == atom.S || tag == atom.Strike
}

func isRubyNote(tag atom.Atom) bool {
	return tag == atom.Rt || tag == atom.Rp || tag == atom.Rb
}

func isTablePart(tag atom.Atom) bool {
	return tag == atom.Table || tag == atom.Thead || tag == atom.Tbody || tag == atom.Tfoot || tag == atom.Tr
}

func isRawText(tag atom.Atom) bool {
	return tag == atom.Xmp || tag == atom.Plaintext
}

// endsAt reports whether an open element ends, with no end tag, where the next one starts.
func endsAt(open, next atom.Atom) bool {
	switch open {
	case atom.P:
		return IsBlock(next)
	case atom.Li, atom.Option, atom.A, atom.Tr:
		return next == open
	case atom.Dt, atom.Dd:
		return next == atom.Dt || next == atom.Dd
	case atom.Td, atom.Th:
		return next == atom.Td || next == atom.Th || next == atom.Tr
	case atom.Head:
		return next == atom.Body
	}
	return isRubyNote(open) && isRubyNote(next)
}

// IsHeading reports whether the element is h1 to h6.
func IsHeading(tag atom.Atom) bool {
	return kindOf(tag) == Heading
}

func kindOf(tag atom.Atom) BlockKind {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return Heading
	case atom.Li, atom.Dt:
		return ListItem
	case atom.Pre:
		return Code
	case atom.Figcaption, atom.Caption, atom.Th, atom.Nav, atom.Aside, atom.Footer, atom.Button, atom.Form:
		return Aside
	}
	return Paragraph
}

// IsBlock reports whether the element holds a block of text of its own.
func IsBlock(tag atom.Atom) bool {
	switch tag {
	case atom.P, atom.Div, atom.Pre, atom.Blockquote, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Hr,
		atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th, atom.Figure, atom.Figcaption, atom.Section, atom.Article,
		atom.Header, atom.Footer, atom.Main, atom.Nav, atom.Aside, atom.Details, atom.Summary,
		atom.Address, atom.Center:
		return true
	}
	return IsHeading(tag)
}

func breaksLine(tag atom.Atom) bool {
	return IsBlock(tag) || tag == atom.Br || tag == atom.Option || tag == atom.Button || tag == atom.Form ||
		tag == atom.Textarea
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}
