package prose

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// NeverShown reports whether a browser keeps the element's text from the reader.
func NeverShown(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Object, atom.Svg, atom.Title,
		atom.Audio, atom.Video, atom.Noembed, atom.Noframes:
		return true
	}
	return false
}

// Hides reports whether an attribute makes its element invisible.
func Hides(key, value string) bool {
	if key != "style" {
		return key == "hidden"
	}
	for declaration := range strings.SplitSeq(strings.ToLower(value), ";") {
		property, setting, _ := strings.Cut(declaration, ":")
		setting, _, _ = strings.Cut(setting, "!")
		switch strings.TrimSpace(property) + ":" + strings.TrimSpace(setting) {
		case "display:none", "visibility:hidden", "opacity:0":
			return true
		}
	}
	return false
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
		atom.Header, atom.Footer, atom.Main, atom.Nav, atom.Aside, atom.Details, atom.Summary, atom.Address, atom.Center:
		return true
	}
	return kindOf(tag) == Heading
}

func breaksLine(tag atom.Atom) bool {
	return IsBlock(tag) || tag == atom.Br || tag == atom.Option || tag == atom.Button || tag == atom.Form
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}
