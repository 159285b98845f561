package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// flushBody first changes the lines that are there, and then adds the new parts of each kind.
func (p *Page) flushBody() error {
	var changed []*slot
	added := map[Kind][]string{}
	for _, kind := range []Kind{Prose, Now, Entry, Listed} {
		for _, place := range p.bodySlots.edited(kind) {
			movesInList := kind == Entry && entryDate(place.text) != entryDate(place.was)
			isNew := place.was == "" || movesInList
			if isNew && place.text != "" {
				added[kind] = append(added[kind], place.text)
				place.text = ""
			}
			if place.was != "" {
				changed = append(changed, place)
			}
		}
	}
	if len(changed)+len(added) == 0 {
		return nil
	}
	p.bodySlots = nil
	return cmp.Or(p.changeLines(changed), p.addProse(added[Prose]), p.addNow(added[Now]),
		p.addEntries(added[Entry]), p.addListed(added[Listed]))
}

// changeLines gives each slot its new text. Lines that go take a blank line along, unless it parts what is left.
func (p *Page) changeLines(changed []*slot) error {
	if len(changed) == 0 {
		return nil
	}
	slices.SortFunc(changed, func(a, b *slot) int { return a.lines.start - b.lines.start })
	body := p.Body()
	var kept []byte
	copied := 0
	for _, place := range changed {
		kept = append(kept, body[copied:place.lines.start]...)
		copied = place.lines.end
		if place.text != "" {
			kept = append(kept, p.withLineBreaks(p.inPlaceOf(place))...)
			continue
		}
		if !isBlank(lineFrom(body, copied)) {
			continue
		}
		above := bytes.LastIndexByte(kept[:max(0, len(kept)-1)], '\n') + 1
		if len(kept) == 0 {
			copied = lineEnd(body, copied)
		} else if isBlank(string(kept[above:])) {
			kept = kept[:above]
		}
	}
	return p.setBody(string(kept) + body[copied:])
}

// inPlaceOf returns the new text of a slot with the bullet of its old one. Another would start a new list.
func (p *Page) inPlaceOf(place *slot) string {
	old := p.linesOf(place.lines)
	bullet := old[:len(old)-len(strings.TrimLeft(old, " \t"))+1]
	switch place.key.Kind() {
	case Entry:
		return bullet + place.text[1:]
	case Listed:
		return bullet + " " + place.text + "\n"
	}
	return place.text
}

func (p *Page) setBody(body string) error {
	if opensLikeFront(body) && body != p.Body() {
		p.ensureFront()
	}
	edited, err := reparse(p.text[:p.bodyStart]+body, &p.document)
	if err == nil {
		p.document = edited
		p.bodySlots = nil
	}
	return err
}

// opensLikeFront reports whether a text needs frontmatter above it, so that its first line is not taken for a fence.
func opensLikeFront(text string) bool {
	found, err := split(strings.TrimLeft(text, whiteSpace))
	if err != nil {
		return true
	}
	return found.hasFront()
}

// SwapLines gives each line of the body that is among the keys its value. None of them has a line break.
func (p *Page) SwapLines(swaps map[string]string) error {
	var body strings.Builder
	for line := range strings.Lines(p.Body()) {
		if other, isSwapped := swaps[trimEnd(line)]; isSwapped {
			line = other + line[len(trimEnd(line)):]
		}
		body.WriteString(line)
	}
	return p.setBody(body.String())
}

// newBlock inserts lines at an offset in the body, with blank lines around them and outside any open block.
func (d *document) newBlock(offset int, lines string) splice {
	at := d.bodyStart + offset
	before := strings.TrimPrefix(d.text[:at], byteOrderMark)
	lead := missingNewline(before)
	if isBlank(d.Body()[offset:]) {
		lead += closer(d.Body()[:offset])
	}
	before += lead
	if !isBlank(lineAbove(before, len(before))) {
		lead += "\n"
	}
	if !isBlank(lineFrom(d.text, at)) {
		lines += "\n"
	}
	return insertion(at, lead+lines)
}

// addProse puts paragraphs above our sections.
func (p *Page) addProse(notes []string) error {
	if len(notes) == 0 {
		return nil
	}
	if opensLikeFront(notes[0]) {
		p.ensureFront()
	}
	return p.addBlock(p.startOfFirst(sectionOrder()), strings.Join(notes, "\n"))
}

func (p *Page) addNow(now []string) error {
	if len(now) == 0 {
		return nil
	}
	found, err := p.ensureSection(nowSection)
	if err != nil {
		return err
	}
	return p.addBlock(found.content, now[0])
}

// addBlock inserts paragraphs, and checks that the sections below them still read as sections.
func (p *Page) addBlock(offset int, lines string) error {
	edit := p.newBlock(offset, lines)
	keepsSections := func(edited *document) bool {
		for _, name := range sectionOrder() {
			_, had := p.section(name, withSubsections)
			_, has := edited.section(name, withSubsections)
			if had != has {
				return false
			}
		}
		return true
	}
	if !p.apply(keepsSections, edit) {
		const problem = "the note would change how the text around it reads; remove its indentation"
		return LineError{lineAt(p.text, edit.at), problem}
	}
	return nil
}

// addEntries puts each entry in its place by date. Among those of one day, the last to come is the first.
func (p *Page) addEntries(entries []string) error {
	if len(entries) == 0 {
		return nil
	}
	found, err := p.ensureSection(timelineSection)
	if err != nil {
		return err
	}
	slices.Reverse(entries)
	entries = NewestFirst(entries)
	isUndated := func(item span) bool { return entryDate(p.linesOf(item)) == "" }
	dated := slices.DeleteFunc(found.bullets(p.Body()), isUndated)
	if len(dated) == 0 {
		return p.addItems(timelineSection, len(entries), p.newBlock(found.end, strings.Join(entries, "")))
	}

	var list strings.Builder
	copied := dated[0].start
	next := 0
	for _, entry := range entries {
		for next < len(dated) && entryDate(p.linesOf(dated[next])) > entryDate(entry) {
			next++
		}
		neighbour := dated[min(next, len(dated)-1)]
		at := neighbour.start
		if next == len(dated) {
			at = neighbour.end
		}
		between := p.Body()[copied:at]
		list.WriteString(between + p.withLineBreaks(missingNewline(between)+p.linesOf(neighbour)[:1]+entry[1:]))
		copied = at
	}
	edit := replacement(p.bodyStart+dated[0].start, p.bodyStart+copied, list.String())
	edit.isVerbatim = true
	return p.addItems(timelineSection, len(entries), edit)
}

// addListed puts sources at the end of their section. A list under a subheading is about something else.
func (p *Page) addListed(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	found, err := p.ensureSection(sourcesSection)
	if err != nil {
		return err
	}
	items := func(bullet string) string { return bullet + strings.Join(lines, "\n"+bullet) + "\n" }
	if list, isList := found.last.(*ast.List); isList && !list.IsOrdered() {
		at := p.bodyStart + found.end
		edit := insertion(at, missingNewline(p.text[:at])+items(string(list.Marker)+" "))
		return p.addItems(sourcesSection, len(lines), edit)
	}
	return p.addItems(sourcesSection, len(lines), p.newBlock(found.end, items("- ")))
}

// addItems makes an edit, and checks that the lists of a section then have so many more items.
func (p *Page) addItems(name string, count int, edit splice) error {
	countIn := func(d *document) int {
		found, ok := d.section(name, withoutSubsections)
		if !ok {
			return 0
		}
		return len(found.bullets(d.Body()))
	}
	if !p.apply(func(edited *document) bool { return countIn(edited) == countIn(&p.document)+count }, edit) {
		return p.unreadableAt(edit, "a line of ## "+name)
	}
	return nil
}
