package page

import (
	"slices"
	"strings"
)

// A scaffold is what a page was given only to hold parts. These names are stored in the log.
const (
	frontScaffold   = "front"
	fieldScaffold   = "field/"
	sectionScaffold = "section/"
)

// Tidy takes out those of some scaffolds that hold nothing any more. The page must have been flushed.
func (p *Page) Tidy(scaffolds []string) error {
	for _, name := range sectionOrder() {
		if slices.Contains(scaffolds, sectionScaffold+name) {
			if err := p.removeHeading(name); err != nil {
				return err
			}
		}
	}
	for _, kind := range []Kind{Aliases, Tags, Summary, Sources} {
		if slices.Contains(scaffolds, fieldScaffold+string(kind)) {
			p.removeField(string(kind))
		}
	}
	if slices.Contains(scaffolds, frontScaffold) {
		p.removeFront()
	}
	p.frontSlots = nil
	p.bodySlots = nil
	return nil
}

// removeHeading takes out one that has nothing under it. A paragraph that a person has added to the end of the page
// is under Sources only by chance, so that heading goes too, unless the text would then fall to another of our sections.
func (p *Page) removeHeading(name string) error {
	found, ok := p.section(name, withSubsections)
	if !ok || trimEnd(p.Body()[found.start:found.content]) != "## "+name {
		return nil
	}
	isFirst := p.startOfFirst(sectionOrder()) == found.start
	isByChance := name == sourcesSection && isFirst && len(found.lists()) == 0
	if found.last != found.heading && !isByChance {
		return nil
	}
	return p.changeLines([]*slot{{lines: span{found.start, found.content}}})
}

func (p *Page) removeField(key string) {
	i := valueIndex(p.root, key)
	items, err := p.list(key)
	isEmptied := i > 0 && err == nil && len(items) == 0
	if !isEmptied || p.fieldHasComment(key) {
		return
	}
	start := lineStart(p.text, p.offset(p.root.Content[i-1]))
	onlyThisKey := func(edited *document) bool { return p.differsOnlyIn(key, edited) }
	p.apply(onlyThisKey, replacement(start, lineEnd(p.text, start), ""))
}

func (p *Page) removeFront() {
	if !p.hasFront() || !isBlank(p.Front()) {
		return
	}
	end := p.bodyStart
	if isBlank(lineFrom(p.text, end)) {
		end = lineEnd(p.text, end)
	}
	start := len(p.text) - len(strings.TrimPrefix(p.text, byteOrderMark))
	p.apply(func(edited *document) bool { return !edited.hasFront() }, replacement(start, end, ""))
}

// IsEmpty reports whether a page has nothing but white space and, perhaps, one alias.
func (p *Page) IsEmpty(alias string) bool {
	rest := p.Front()
	if alias != "" {
		item := ListItem(Aliases, alias)
		rest = p.FrontWithout(map[Part]bool{item: true})
	}
	return isBlank(rest) && isBlank(p.Body())
}
