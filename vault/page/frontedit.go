package page

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// flushFront edits one field at a time, in the order in which a new page gets them.
func (p *Page) flushFront() (remarks []string, err error) {
	pending := p.frontSlots
	for _, kind := range []Kind{Aliases, Tags, Summary, Sources} {
		edited := pending.edited(kind)
		if len(edited) == 0 {
			continue
		}
		p.frontSlots = nil
		if kind == Summary {
			err = p.setSummary(edited[0])
		} else {
			err = p.editList(string(kind), edited)
		}
		if err != nil && kind == Sources {
			return nil, err
		}
		if err != nil {
			remarks = append(remarks, string(kind)+" not changed: "+err.Error())
		}
	}
	return remarks, nil
}

// ensureFront gives a page without frontmatter an empty block.
func (p *Page) ensureFront() {
	if p.hasFront() {
		return
	}
	block := fence + "\n" + fence + "\n"
	if !isBlank(lineFrom(p.Body(), 0)) {
		block += "\n"
	}
	if p.apply((*document).hasFront, insertion(p.bodyStart, block)) {
		p.Scaffolds = append(p.Scaffolds, frontScaffold)
		p.bodySlots = nil
	}
}

func (p *Page) setSummary(summary *slot) error {
	const key = string(Summary)
	if summary.was == "" {
		return p.fill(key, textNode(summary.text))
	}
	at := p.offset(valueOf(p.root, key))
	start := len(strings.TrimRight(p.text[:at], " "))
	end := len(trimEnd(p.text[:p.valueEnd(at, p.root.Column-1)]))
	if summary.text == "" {
		return p.set(key, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, replacement(start, end, ""))
	}
	value := textNode(summary.text)
	return p.set(key, value, replacement(start, end, " "+renderInline(value, false)))
}

// editList takes the old texts of some slots out of a list, and adds their new ones in the list's own style.
// A list that it has to start has its items on one line, unless they are sources.
func (p *Page) editList(key string, edited []*slot) error {
	going := map[string]bool{}
	var added []*yaml.Node
	for _, place := range edited {
		if place.was != "" {
			going[place.was] = true
		}
		if place.text != "" {
			added = append(added, parseInline(place.text))
		}
	}
	if err := p.removeItems(key, going); err != nil {
		return err
	}
	if len(added) == 0 {
		return nil
	}
	old, err := p.list(key)
	if err != nil {
		return err
	}
	longer := &yaml.Node{Kind: yaml.SequenceNode, Content: slices.Concat(old, added)}
	if key != string(Sources) {
		longer.Style = yaml.FlowStyle
	}
	i := valueIndex(p.root, key)
	switch {
	case i == 0 || isEmpty(p.root.Content[i]):
		return p.fill(key, longer)
	case isFlow(p.root.Content[i]):
		return p.set(key, longer, p.flowListEnds(i, added)...)
	}
	return p.set(key, longer, p.blockListEnds(i, added)...)
}

// removeItems takes the items with these texts out of a list.
func (d *document) removeItems(key string, going map[string]bool) error {
	if len(going) == 0 {
		return nil
	}
	i := valueIndex(d.root, key)
	list := d.root.Content[i]
	goes := func(item *yaml.Node) bool { return going[itemText(item)] && isSimple(item) }
	shorter := &yaml.Node{Kind: yaml.SequenceNode}
	starts := d.offsets(list.Content)
	var kept strings.Builder
	copied := d.frontStart
	for n, item := range list.Content {
		switch {
		case !goes(item):
			shorter.Content = append(shorter.Content, item)
		case isFlow(list):
			kept.WriteString(d.text[copied:starts[n]])
			copied = starts[min(n+1, len(starts)-1)]
		default:
			line := lineStart(d.text, starts[n])
			kept.WriteString(d.text[copied:line])
			copied = d.valueEnd(starts[n], strings.IndexByte(d.text[line:], '-'))
		}
	}

	text := kept.String()
	ends := []int{copied}
	switch {
	case isFlow(list) && goes(list.Content[len(starts)-1]):
		text = strings.TrimSuffix(trimEnd(text), ",")
		ends = slices.DeleteFunc(d.closingBrackets(i), func(end int) bool { return end < copied })
		slices.Reverse(ends) // a later one would be in a comment
	case !isFlow(list) && shorter.Content == nil:
		shorter = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	var candidates []splice
	for _, end := range ends {
		edit := replacement(d.frontStart, end, text)
		edit.isVerbatim = true
		candidates = append(candidates, edit)
	}
	return d.set(key, shorter, candidates...)
}

// closingBrackets proposes where the list at index i ends. The parser does not say, and a comment may have one too.
func (d *document) closingBrackets(i int) []int {
	const mostTried = 8
	var brackets []int
	start, end := d.fieldSpan(i)
	for range mostTried {
		end = strings.LastIndexByte(d.text[:end], ']')
		if end < start {
			break
		}
		brackets = append(brackets, end)
	}
	return brackets
}

// fill gives a value to a key that is absent or empty.
func (p *Page) fill(key string, value *yaml.Node) error {
	p.ensureFront()
	indent := strings.Repeat(" ", p.root.Column-1)
	inline := " " + renderInline(value, isFlow(p.root))
	below := ""
	if value.Kind == yaml.SequenceNode && !isFlow(value) && !isFlow(p.root) {
		inline = ""
		below = renderBlockItems(value.Content, indent+"  - ")
	}
	if empty := valueOf(p.root, key); empty != nil {
		return p.set(key, value, p.inPlaceOfEmpty(empty, inline, below))
	}
	p.Scaffolds = append(p.Scaffolds, fieldScaffold+key)
	if isFlow(p.root) {
		end := p.frontStart + max(0, strings.LastIndexByte(p.Front(), '}'))
		return p.set(key, value, insertion(end, key+":"+inline), insertion(end, ", "+key+":"+inline))
	}
	return p.set(key, value, insertion(p.frontEnd, indent+key+":"+inline+"\n"+below))
}

// inPlaceOfEmpty puts a value where nothing, null, ~ or "" stands, and keeps a comment on that line.
func (d *document) inPlaceOfEmpty(empty *yaml.Node, inline, below string) splice {
	start := d.offset(empty)
	end := start + len(empty.Value)
	if empty.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		end += len(`""`)
	}
	end = min(end, d.frontEnd)
	if end > start {
		start = len(strings.TrimRight(d.text[:start], " "))
	}
	if below == "" {
		return replacement(start, end, inline)
	}
	return splice{at: lineEnd(d.text, end), text: below, dropFrom: start, dropTo: end}
}

// fieldSpan returns the text from the key of the value at index i up to the next key.
func (d *document) fieldSpan(i int) (start, end int) {
	start, end = d.offset(d.root.Content[i-1]), d.frontEnd
	if i+1 < len(d.root.Content) {
		end = d.offset(d.root.Content[i+1])
	}
	return start, end
}

// flowListEnds proposes places before a closing bracket. A comma may
// belong to a comment, so apply picks one.
func (d *document) flowListEnds(i int, items []*yaml.Node) []splice {
	rendered := renderFlowItems(items)
	forms := []string{", " + rendered, " " + rendered + ","} // the second is for a list that ends in a comma
	if len(d.root.Content[i].Content) == 0 {
		forms = []string{rendered}
	}
	var candidates []splice
	for _, end := range d.closingBrackets(i) {
		for _, at := range []int{len(trimEnd(d.text[:end])), end} {
			for _, form := range forms {
				candidates = append(candidates, insertion(at, form))
			}
		}
	}
	return candidates
}

// blockListEnds proposes the line after the last item and, in case what looks
// like comments after it is the end of a block scalar, the line of the next key.
func (d *document) blockListEnds(i int, items []*yaml.Node) []splice {
	start, end := d.fieldSpan(i)
	end = lineStart(d.text, end)
	bullet, afterLast := "", end
	for at := lineEnd(d.text, start); at < end; at = lineEnd(d.text, at) {
		line := trimEnd(d.text[at:lineEnd(d.text, at)])
		content := strings.TrimLeft(line, " \t")
		if content != "" && content[0] != '#' {
			afterLast = lineEnd(d.text, at)
		}
		if rest, isItem := strings.CutPrefix(content, "-"); isItem && bullet == "" {
			gap := len(rest) - len(strings.TrimLeft(rest, " "))
			bullet = line[:len(line)-len(rest)] + strings.Repeat(" ", max(gap, 1))
		}
	}
	lines := renderBlockItems(items, bullet)
	return []splice{insertion(afterLast, lines), insertion(end, lines)}
}

// set applies the first candidate that gives key this value and changes nothing else.
func (d *document) set(key string, value *yaml.Node, candidates ...splice) error {
	hasValue := func(edited *document) bool {
		got := valueOf(edited.root, key)
		return got != nil && sameValue(got, value) && d.differsOnlyIn(key, edited)
	}
	if d.apply(hasValue, candidates...) {
		return nil
	}
	line := 1
	if i := valueIndex(d.root, key); i > 0 {
		line = d.root.Content[i-1].Line
	}
	const advice = "write it without anchors, tags or document markers"
	return LineError{line, fmt.Sprintf("cannot edit %s without changing other frontmatter; %s", key, advice)}
}

// differsOnlyIn reports whether edited is the same page but for one key of the frontmatter.
func (d *document) differsOnlyIn(key string, edited *document) bool {
	others := func(root *yaml.Node) []*yaml.Node {
		if i := valueIndex(root, key); i > 0 {
			return slices.Concat(root.Content[:i-1], root.Content[i+1:])
		}
		return root.Content
	}
	return edited.Body() == d.Body() && slices.EqualFunc(others(d.root), others(edited.root), sameValue)
}
