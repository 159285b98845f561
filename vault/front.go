package vault

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ensureFront gives a page without frontmatter an empty block.
func (d *document) ensureFront() {
	if !d.hasFront() {
		block := fence + "\n" + fence + "\n"
		if trimEnd(d.body()[:lineEnd(d.body(), 0)]) != "" {
			block += "\n"
		}
		d.apply(document.hasFront, insertion(d.bodyStart, block))
	}
}

// list returns the items under key, and an error when its value is something that cannot take more.
func (d *document) list(key string) ([]*yaml.Node, error) {
	switch value := valueOf(d.root, key); {
	case value == nil || isEmpty(value):
		return nil, nil
	case value.Kind != yaml.SequenceNode:
		return nil, lineError{value.Line, fmt.Sprintf(`%s is not a list; write one "- item" a line below it`, key)}
	case isFlow(value) && len(value.Content) > 0 && value.Content[0].Kind == yaml.SequenceNode:
		return nil, lineError{value.Line, fmt.Sprintf(`%s is an unquoted wiki-link, which YAML reads as nested lists; write ["[[Page]]"]`, key)}
	default:
		return value.Content, nil
	}
}

// appendItems adds to the list under key in that list's own style. A list that it has to start gets the given style.
func (d *document) appendItems(key string, style yaml.Style, items []*yaml.Node) error {
	if len(items) == 0 {
		return nil
	}
	old, err := d.list(key)
	if err != nil {
		return err
	}
	longer := &yaml.Node{Kind: yaml.SequenceNode, Style: style, Content: slices.Concat(old, items)}
	i := valueIndex(d.root, key)
	switch {
	case i == 0 || isEmpty(d.root.Content[i]):
		return d.fill(key, longer)
	case isFlow(d.root.Content[i]):
		return d.set(key, longer, d.flowListEnds(i, items)...)
	}
	return d.set(key, longer, d.blockListEnds(i, items)...)
}

// fill gives a value to a key that is absent or empty.
func (d *document) fill(key string, value *yaml.Node) error {
	d.ensureFront()
	indent := strings.Repeat(" ", d.root.Column-1)
	inline, below := " "+renderInline(value, isFlow(d.root)), ""
	if value.Kind == yaml.SequenceNode && !isFlow(value) && !isFlow(d.root) {
		inline, below = "", renderBlockItems(value.Content, indent+"  - ")
	}
	if i := valueIndex(d.root, key); i > 0 {
		return d.set(key, value, d.inPlaceOfEmpty(d.root.Content[i], inline, below))
	}
	if isFlow(d.root) {
		end := d.frontStart + max(0, strings.LastIndexByte(d.front(), '}'))
		return d.set(key, value, insertion(end, key+":"+inline), insertion(end, ", "+key+":"+inline))
	}
	return d.set(key, value, insertion(d.frontEnd, indent+key+":"+inline+"\n"+below))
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
		return splice{end, inline, start, end}
	}
	return splice{lineEnd(d.text, end), below, start, end}
}

// span returns the text from the key of the value at index i up to the next key.
func (d *document) span(i int) (start, end int) {
	start, end = d.offset(d.root.Content[i-1]), d.frontEnd
	if i+1 < len(d.root.Content) {
		end = d.offset(d.root.Content[i+1])
	}
	return start, end
}

// flowListEnds proposes places before a closing bracket. The parser gives no end
// positions, and a bracket or comma may belong to a comment, so apply picks one.
func (d *document) flowListEnds(i int, items []*yaml.Node) []splice {
	const bracketsTried = 8
	separators := []string{", ", " "}
	if len(d.root.Content[i].Content) == 0 {
		separators = []string{""}
	}
	var candidates []splice
	start, end := d.span(i)
	for range bracketsTried {
		if end = strings.LastIndexByte(d.text[:end], ']'); end < start {
			break
		}
		for _, at := range []int{len(trimEnd(d.text[:end])), end} {
			for _, separator := range separators {
				candidates = append(candidates, insertion(at, separator+renderFlowItems(items)))
			}
		}
	}
	return candidates
}

// blockListEnds proposes the line after the last item and, in case what looks
// like comments after it is the end of a block scalar, the line of the next key.
func (d *document) blockListEnds(i int, items []*yaml.Node) []splice {
	start, end := d.span(i)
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
	want, line := *d.root, 1
	want.Content = slices.Clone(want.Content)
	if i := valueIndex(d.root, key); i > 0 {
		want.Content[i], line = value, want.Content[i-1].Line
	} else {
		want.Content = append(want.Content, textNode(key), value)
	}
	if d.apply(func(edited document) bool { return sameValue(edited.root, &want) && edited.body() == d.body() }, candidates...) {
		return nil
	}
	return lineError{line, fmt.Sprintf("cannot add to %s without changing other frontmatter; write it without anchors, tags or document markers", key)}
}
