package vault

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/vault/history"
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
	body := d.body()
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

// bullets returns the items of the bulleted lists in a section.
func (s section) bullets(body string) []span {
	var items []span
	for block := s.heading; block != s.last.NextSibling(); block = block.NextSibling() {
		if list, isList := block.(*ast.List); isList && !list.IsOrdered() {
			for item := list.FirstChild(); item != nil; item = item.NextSibling() {
				items = append(items, span{blockStart(body, item), blockEnd(body, item)})
			}
		}
	}
	return items
}

// startOfFirst returns where the first of these sections starts, or the end of the body.
func (d *document) startOfFirst(names []string) int {
	start := len(d.body())
	for _, name := range names {
		if found, ok := d.section(name, withSubsections); ok {
			start = min(start, found.start)
		}
	}
	return start
}

// ensureSection returns a section without its subsections. It adds the heading if the page lacks it.
func (d *document) ensureSection(name string) (section, error) {
	if found, ok := d.section(name, withoutSubsections); ok {
		return found, nil
	}
	order := sectionOrder()
	edit, spacing := d.newBlock(d.startOfFirst(order[slices.Index(order, name):]), "## "+name+"\n")
	hasSection := func(edited *document) bool {
		_, ok := edited.section(name, withoutSubsections)
		return ok
	}
	if !d.apply(hasSection, edit) {
		return section{}, d.unreadableAt(edit, "## "+name)
	}
	d.newFrames = append(d.newFrames, history.Piece{Key: sectionFrame + name, Spacing: spacing})
	return d.ensureSection(name)
}

func (d *document) unreadableAt(edit splice, what string) error {
	return lineError{lineAt(d.text, edit.at), what + " would not read as such here; close the code or HTML above"}
}

// addToList inserts lines into a section, and checks that they start an item of a list.
// At an offset of -1 they start a list below what the section has.
func (d *document) addToList(name string, offset int, lines string) (history.Spacing, error) {
	var edit splice
	var spacing history.Spacing
	found, _ := d.section(name, withoutSubsections)
	if offset < 0 {
		edit, spacing = d.newBlock(found.end, lines)
	} else {
		edit, spacing = d.newLines(offset, lines)
	}
	count := len(found.bullets(d.body()))
	hasMoreItems := func(edited *document) bool {
		longer, ok := edited.section(name, withoutSubsections)
		return ok && len(longer.bullets(edited.body())) > count
	}
	if !d.apply(hasMoreItems, edit) {
		return spacing, d.unreadableAt(edit, "a line of ## "+name)
	}
	return spacing, nil
}

// removeHeading takes out a heading that we added, unless it still has something of its kind
// below it. A person's other text does not keep it: that is only at the end of the page.
func (d *document) removeHeading(frame history.Piece, nowIsGone bool) bool {
	name := strings.TrimPrefix(frame.Key, sectionFrame)
	found, ok := d.section(name, withoutSubsections)
	if !ok {
		return true
	}
	body := d.body()
	isInUse := slices.ContainsFunc(found.bullets(body), func(item span) bool {
		return entryDate(body[item.start:item.end]) != "" || strings.Contains(body[item.start:item.end], "://")
	})
	if name == nowSection {
		isInUse = found.last != found.heading && !nowIsGone
	}
	if isInUse || trimEnd(body[found.start:found.content]) != "## "+name {
		return false
	}
	return d.removeLines(span{found.start, found.content}, frame.Spacing)
}
