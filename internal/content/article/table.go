package article

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Every row is padded to the widest, so width must be bounded.
const (
	maxColumns = 24
	maxSpan    = 8
)

// holdsData tells a table of data from one that lays out a newsletter or a code listing.
func holdsData(table *html.Node) bool {
	var rows, widest, cells int
	for node := range table.Descendants() {
		switch node.DataAtom {
		case atom.Table, atom.Pre, atom.Blockquote:
			return false
		case atom.Tr:
			rows++
			cells = 0
		case atom.Td, atom.Th:
			cells++
			widest = max(widest, cells)
		}
	}
	return attribute(table, "role") != "presentation" && rows > 1 && widest > 1 && widest <= maxColumns
}

func (s scope) copyTable(into, table *html.Node) {
	caption := appendElement(into, atom.Div)
	copied := appendElement(into, atom.Table)
	s.oneLine = true
	for node := range table.Descendants() {
		switch tag := node.DataAtom; {
		case tag == atom.Caption:
			s.copyChildren(caption, node)
		case tag == atom.Tr:
			appendElement(copied, tag)
		case (tag == atom.Td || tag == atom.Th) && copied.LastChild != nil:
			cell := appendElement(copied.LastChild, atom.Td) // the first row becomes the header
			copyNumber(cell, node, "colspan", maxSpan)
			copyNumber(cell, node, "rowspan", maxSpan)
			s.copyChildren(cell, node)
		}
	}
}

func copyNumber(into, from *html.Node, key string, limit int) {
	if number, err := strconv.Atoi(attribute(from, key)); err == nil && number > 0 {
		into.Attr = append(into.Attr, html.Attribute{Key: key, Val: strconv.Itoa(min(number, limit))})
	}
}
