package page

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// The sections that we write, by their headings.
const (
	nowSection      = "Now"
	timelineSection = "Timeline"
	sourcesSection  = "Sources"
	sourcesHeading  = "## " + sourcesSection
)

// sectionOrder is how the sections follow each other on a page, below its prose.
func sectionOrder() []string { return []string{nowSection, timelineSection, sourcesSection} }

// section is a part of a page's body under a heading.
type section struct {
	span             // from its heading to its last line that is not blank
	content int      // where the line after the heading starts
	heading ast.Node // its first block
	last    ast.Node // its last block, which may be the heading
}

// A section ends at the next heading of this level or a higher rank.
const (
	withSubsections    = 2
	withoutSubsections = 6
)

// section returns the first section of this name outside code, quotes and comments.
func (d *document) section(name string, level int) (section, bool) {
	body := d.Body()
	heading := d.outline().FirstChild()
	for heading != nil && !isHeadingOf(name, body, heading) {
		heading = heading.NextSibling()
	}
	if heading == nil {
		return section{}, false
	}
	found := section{heading: heading, last: heading}
	for block := heading.NextSibling(); block != nil; block = block.NextSibling() {
		if next, isHeading := block.(*ast.Heading); isHeading && next.Level <= level {
			break
		}
		if block.Kind() != ast.KindThematicBreak { // a closing rule belongs between the sections
			found.last = block
		}
	}
	found.span = span{blockStart(body, heading), blockEnd(body, found.last)}
	found.content = blockEnd(body, heading)
	return found, true
}

// blockEnd returns the offset after the last line of a block that is not blank.
func blockEnd(body string, block ast.Node) int {
	for block != nil && block.NextSibling() == nil {
		block = block.Parent()
	}
	end := len(body)
	if block != nil {
		end = blockStart(body, block.NextSibling())
	}
	return lineEnd(body, len(trimEnd(body[:end])))
}

func isHeadingOf(name, markdown string, block ast.Node) bool {
	heading, ok := block.(*ast.Heading)
	if !ok || heading.Level != 2 || heading.Lines().Len() != 1 {
		return false
	}
	line := heading.Lines().At(0)
	return strings.EqualFold(strings.Trim(markdown[line.Start:line.Stop], "*_: \t\r\n"), name)
}

// lists returns those of a section that are in no other block.
func (s section) lists() []*ast.List { return listsAmong(s.heading, s.last.NextSibling()) }

// listsAmong returns the lists from one block up to a later sibling, or to the last if that is nil.
func listsAmong(first, end ast.Node) []*ast.List {
	var lists []*ast.List
	for block := first; block != end; block = block.NextSibling() {
		if list, isList := block.(*ast.List); isList {
			lists = append(lists, list)
		}
	}
	return lists
}

// bulletsOf returns the items of those lists that have no numbers.
func bulletsOf(lists []*ast.List) []ast.Node {
	var items []ast.Node
	for _, list := range lists {
		for item := list.FirstChild(); item != nil && !list.IsOrdered(); item = item.NextSibling() {
			items = append(items, item)
		}
	}
	return items
}

// bullets returns the lines of each bulleted item of a section.
func (s section) bullets(body string) []span {
	var items []span
	for _, item := range bulletsOf(s.lists()) {
		items = append(items, spanOf(body, item))
	}
	return items
}

func spanOf(body string, block ast.Node) span {
	return span{blockStart(body, block), blockEnd(body, block)}
}

// startOfFirst returns where the first of these sections starts, or the end of the body.
func (d *document) startOfFirst(names []string) int {
	start := len(d.Body())
	for _, name := range names {
		if found, ok := d.section(name, withSubsections); ok {
			start = min(start, found.start)
		}
	}
	return start
}

func (d *document) unreadableAt(edit splice, what string) error {
	return LineError{lineAt(d.text, edit.at), what + " would not read as such here; close the code or HTML above"}
}

// ensureSection returns a section without its subsections. It adds the heading if the page lacks it.
func (p *Page) ensureSection(name string) (section, error) {
	if found, ok := p.section(name, withoutSubsections); ok {
		return found, nil
	}
	order := sectionOrder()
	edit := p.newBlock(p.startOfFirst(order[slices.Index(order, name):]), "## "+name+"\n")
	hasSection := func(edited *document) bool {
		_, ok := edited.section(name, withoutSubsections)
		return ok
	}
	if !p.apply(hasSection, edit) {
		return section{}, p.unreadableAt(edit, "## "+name)
	}
	p.Scaffolds = append(p.Scaffolds, sectionScaffold+name)
	return p.ensureSection(name)
}

// HasSections is a quick test that passes every page with a Now or a Timeline.
func (p *Page) HasSections() bool {
	for at := range occurrences(p.Body(), "## ") {
		title := strings.ToLower(lineFrom(p.Body(), at))
		if strings.Contains(title, "now") || strings.Contains(title, "timeline") {
			return true
		}
	}
	return strings.Contains(p.Body(), "\n---") // a heading may be underlined
}
