package vault

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// ensureFront gives a page without frontmatter an empty block.
func (d *document) ensureFront() {
	if d.hasFront() {
		return
	}
	block := fence + "\n" + fence + "\n"
	frame := history.Piece{Key: frontFrame}
	if !isBlank(lineFrom(d.body(), 0)) {
		block += "\n"
		frame.Spacing.BlankBelow = true
	}
	if d.apply((*document).hasFront, insertion(d.bodyStart, block)) {
		d.newFrames = append(d.newFrames, frame)
	}
}

// list returns the items under key, and an error when its value is something that cannot take more.
func (d *document) list(key string) ([]*yaml.Node, error) {
	value := valueOf(d.root, key)
	switch {
	case value == nil || isEmpty(value):
		return nil, nil
	case value.Kind != yaml.SequenceNode:
		return nil, lineError{value.Line, fmt.Sprintf(`%s is not a list; write one "- item" a line below it`, key)}
	case isFlow(value) && len(value.Content) > 0 && value.Content[0].Kind == yaml.SequenceNode:
		problem := key + ` is an unquoted wiki-link, which YAML reads as nested lists; write ["[[Page]]"]`
		return nil, lineError{value.Line, problem}
	default:
		return value.Content, nil
	}
}

// appendItems adds to the list under key in that list's own style.
// A list that it has to start has its items on one line, unless they are sources.
func (d *document) appendItems(key string, items []*yaml.Node, newer []history.Piece) error {
	if len(items) == 0 {
		return nil
	}
	old, err := d.list(key)
	if err != nil {
		return err
	}
	longer := &yaml.Node{Kind: yaml.SequenceNode, Content: slices.Concat(old, items)}
	if key != sourcesKey {
		longer.Style = yaml.FlowStyle
	}
	i := valueIndex(d.root, key)
	switch {
	case i == 0 || isEmpty(d.root.Content[i]):
		return d.fill(key, longer, newer)
	case isFlow(d.root.Content[i]):
		return d.set(key, longer, d.flowListEnds(i, items)...)
	}
	return d.set(key, longer, d.blockListEnds(i, items)...)
}

// fill gives a value to a key that is absent or empty. A key that comes back goes above the newer ones of ours.
func (d *document) fill(key string, value *yaml.Node, newer []history.Piece) error {
	d.ensureFront()
	indent := strings.Repeat(" ", d.root.Column-1)
	inline := " " + renderInline(value, isFlow(d.root))
	below := ""
	if value.Kind == yaml.SequenceNode && !isFlow(value) && !isFlow(d.root) {
		inline = ""
		below = renderBlockItems(value.Content, indent+"  - ")
	}
	frame := history.Piece{Key: fieldFrame + key}
	at := d.frontEnd
	for _, other := range newer {
		if i := valueIndex(d.root, strings.TrimPrefix(other.Key, fieldFrame)); i > 0 && history.IsFrame(other.Key) {
			at = min(at, lineStart(d.text, d.offset(d.root.Content[i-1])))
		}
	}
	candidates := []splice{insertion(at, indent+key+":"+inline+"\n"+below)}
	if i := valueIndex(d.root, key); i > 0 {
		frame.Old = withLF(lineFrom(d.text, lineStart(d.text, d.offset(d.root.Content[i-1]))))
		candidates = []splice{d.inPlaceOfEmpty(d.root.Content[i], inline, below)}
	} else if isFlow(d.root) {
		end := d.frontStart + max(0, strings.LastIndexByte(d.front(), '}'))
		candidates = []splice{insertion(end, key+":"+inline), insertion(end, ", "+key+":"+inline)}
	}
	if err := d.set(key, value, candidates...); err != nil {
		return err
	}
	d.newFrames = append(d.newFrames, frame)
	return nil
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
	rendered := renderFlowItems(items)
	forms := []string{", " + rendered, " " + rendered + ","} // the second is for a list that ends in a comma
	if len(d.root.Content[i].Content) == 0 {
		forms = []string{rendered}
	}
	var candidates []splice
	start, end := d.span(i)
	for range bracketsTried {
		end = strings.LastIndexByte(d.text[:end], ']')
		if end < start {
			break
		}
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
	return lineError{line, fmt.Sprintf("cannot add to %s without changing other frontmatter; %s", key, advice)}
}

// differsOnlyIn reports whether edited is the same page but for one key of the frontmatter.
func (d *document) differsOnlyIn(key string, edited *document) bool {
	others := func(root *yaml.Node) []*yaml.Node {
		if i := valueIndex(root, key); i > 0 {
			return slices.Concat(root.Content[:i-1], root.Content[i+1:])
		}
		return root.Content
	}
	return edited.body() == d.body() && slices.EqualFunc(others(d.root), others(edited.root), sameValue)
}
