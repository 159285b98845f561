package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// span is some whole lines of a page's body. Its offsets count from the start of the body.
type span struct{ start, end int }

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

func (d *document) linesOf(lines span) string { return d.Body()[lines.start:lines.end] }

// asBlock returns lines without the blank ones around them.
func asBlock(lines string) string {
	lines = withLF(lines)
	start := lineStart(lines, len(lines)-len(strings.TrimLeft(lines, whiteSpace)))
	lines = lines[start:lineEnd(lines, len(trimEnd(lines)))]
	return lines + missingNewline(lines)
}

// readBody finds all parts of the body but prose, which only its own words tell from other text.
func (d *document) readBody() *slots {
	found := newSlots()
	if lines, ok := d.nowLines(); ok {
		found.add(slot{key: NowKey, was: asBlock(d.linesOf(lines)), lines: lines})
	}
	for _, lines := range d.entryLines() {
		entry := d.entryAt(lines)
		found.add(slot{key: Entry.Key(cmp.Or(EntryID(entry), Checksum(entry))), was: entry, lines: lines})
	}

	items := map[int]span{} // by where they start
	if sources, ok := d.section(sourcesSection, withoutSubsections); ok {
		for _, lines := range sources.bullets(d.Body()) {
			items[lines.start] = lines
		}
	}
	for _, cited := range d.sectionCitations() {
		keys := cited.keys()
		if lines, isItem := items[cited.start]; isItem {
			found.add(slot{key: Listed.Key(keys[0]), was: withoutBullet(d.linesOf(lines)), lines: lines})
			delete(items, cited.start)
		}
		for _, key := range keys {
			found.add(slot{key: Listed.Key(key), was: cited.text, isFixed: true})
		}
	}
	return found
}

// nowLines returns the text of the Now section, if there is any.
func (d *document) nowLines() (span, bool) {
	found, ok := d.section(nowSection, withSubsections)
	if !ok || found.last == found.heading {
		return span{}, false
	}
	return span{blockStart(d.Body(), found.heading.NextSibling()), found.end}, true
}

// entryLines returns the items of the Timeline that have a date or an id, from the top.
func (d *document) entryLines() []span {
	found, ok := d.section(timelineSection, withSubsections)
	if !ok {
		return nil
	}
	return d.entriesIn(found.lists())
}

// entriesIn also looks below an item that only heads a group of entries, such as a month's.
func (d *document) entriesIn(lists []*ast.List) []span {
	var entries []span
	for _, item := range bulletsOf(lists) {
		lines := spanOf(d.Body(), item)
		below := listsAmong(item.FirstChild(), nil)
		hasID := EntryID(d.linesOf(lines)) != ""
		switch {
		case hasID && len(below) > 0 && EntryID(d.Body()[lines.start:blockStart(d.Body(), below[0])]) == "":
			entries = append(entries, d.entriesIn(below)...)
		case hasID || entryDate(d.linesOf(lines)) != "":
			entries = append(entries, lines)
		}
	}
	return entries
}

func (d *document) entryAt(lines span) string {
	return "-" + strings.TrimLeft(asBlock(d.linesOf(lines)), " \t")[1:]
}

func withoutBullet(item string) string {
	item = strings.TrimLeft(withLF(item), " ")
	return strings.TrimSpace(item[min(1, len(item)):])
}

// findProse gives prose a slot if it stands on the page, outside every other part.
func (p *Page) findProse(part Part) bool {
	known := p.slotsOf(Prose)
	within := span{0, len(p.Body())}
	for {
		lines, ok := findParagraphs(p.Body(), within, part.Text)
		if !ok {
			return false
		}
		if !slices.ContainsFunc(known.all, func(other *slot) bool { return other.lines.overlaps(lines) }) {
			known.add(slot{key: part.Key, was: asBlock(p.linesOf(lines)), lines: lines})
			return true
		}
		within.start = lines.end
	}
}

func (p *Page) narrowNow(text string) bool {
	now := p.slot(NowKey)
	lines, ok := findParagraphs(p.Body(), now.lines, text)
	if !ok || now.text != now.was {
		return false
	}
	now.lines = lines
	now.was = asBlock(p.linesOf(lines))
	now.text = now.was
	return true
}

// BodyParts cuts the whole body into parts, from the top. What lies between
// the known ones is returned as prose. Only the headings of our sections are left out.
func (p *Page) BodyParts() []Part {
	var placed []*slot
	for _, place := range p.slotsOf(Prose).all {
		if place.lines != (span{}) {
			placed = append(placed, place)
		}
	}
	for _, name := range sectionOrder() {
		if found, ok := p.section(name, withSubsections); ok {
			placed = append(placed, &slot{lines: span{found.start, found.content}})
		}
	}
	slices.SortFunc(placed, func(a, b *slot) int { return a.lines.start - b.lines.start })
	placed = append(placed, &slot{lines: span{len(p.Body()), len(p.Body())}})

	var parts []Part
	end := 0
	for _, next := range placed {
		if between := p.Body()[end:max(end, next.lines.start)]; !isBlank(between) {
			parts = append(parts, ProsePart(fitIn(asBlock(between))))
		}
		if next.text != "" {
			parts = append(parts, Part{next.key, next.text})
		}
		end = max(end, next.lines.end)
	}
	return parts
}

// ProsePart returns paragraphs as a part.
func ProsePart(text string) Part { return Part{Prose.Key(Checksum(text)), text} }

// Opening returns the text above our sections.
func (p *Page) Opening() string { return withLF(p.Body()[:p.startOfFirst(sectionOrder())]) }

var asOf = lazy.Regexp(`(?m)\s*\(as of (\d{4}-\d\d-\d\d)\)$`)

// DatedNow returns a tidy Now that says which day's news it rests on.
func DatedNow(now, date string) string {
	if date == "" {
		return now
	}
	now = trimEnd(asOf().ReplaceAllString(now, ""))
	gap := "\n\n"
	if last := outline(now).LastChild(); last != nil && last.Kind() == ast.KindParagraph {
		gap = " "
	}
	return now + gap + "(as of " + date + ")\n"
}

// Now returns the whole text of that section without its date, and the date. Either may be "".
func (p *Page) Now() (text, date string) {
	lines, _ := p.nowLines()
	return SplitNow(p.linesOf(lines))
}

// SplitNow parts the text of a Now from its date.
func SplitNow(now string) (text, date string) {
	text = trimEnd(withLF(now))
	if match := asOf().FindStringSubmatch(text); match != nil {
		return strings.Replace(text, match[0], "", 1), match[1]
	}
	return text, ""
}
