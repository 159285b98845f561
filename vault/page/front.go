package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// readFront finds the summary, and the items of the lists that we write.
func (d *document) readFront() *slots {
	found := newSlots()
	if value := valueOf(d.root, string(Summary)); value != nil && !isEmpty(value) {
		summary := cmp.Or(textOf(value), renderInline(value, false))
		found.add(slot{key: SummaryKey, was: summary, node: value, isFixed: !isSimple(value)})
	}
	for _, kind := range []Kind{Aliases, Tags, Sources} {
		items, err := d.list(string(kind))
		if err != nil {
			items = []*yaml.Node{valueOf(d.root, string(kind))}
		}
		for _, item := range items {
			for _, name := range itemNames(kind, item) {
				isEditable := err == nil && isSimple(item)
				found.add(slot{key: kind.Key(name), was: itemText(item), node: item, isFixed: !isEditable})
			}
		}
	}
	return found
}

func itemNames(kind Kind, item *yaml.Node) []string {
	if kind == Sources {
		return frontCitation(item).keys()
	}
	if item.Kind != yaml.ScalarNode || isEmpty(item) {
		return nil
	}
	return []string{ListItem(kind, item.Value).Key.Name()}
}

// ListItem returns a tag or an alias as a part. Two spellings of one have the same key.
func ListItem(kind Kind, item string) Part {
	return Part{kind.Key(text.Fold(prose.Clean(strings.TrimPrefix(item, "#")))), renderInline(textNode(item), true)}
}

// ItemValue is the reverse of ListItem.
func ItemValue(item Part) string { return parseInline(item.Text).Value }

// itemText returns an item in the form in which we write it. Note apps write the whole
// frontmatter anew when one property changes, with keys in another order and dates in quotes.
func itemText(item *yaml.Node) string {
	if item.Kind != yaml.MappingNode {
		return renderInline(item, true)
	}
	pairs := slices.Collect(slices.Chunk(item.Content, 2))
	order := []string{"added_by", "date", "title", "url"} // from the last; any other key follows
	slices.SortStableFunc(pairs, func(a, b []*yaml.Node) int {
		return slices.Index(order, b[0].Value) - slices.Index(order, a[0].Value)
	})
	sorted := &yaml.Node{Kind: yaml.MappingNode}
	for _, pair := range pairs {
		value := pair[1]
		if pair[0].Value == "date" && IsDay(value.Value) {
			value = dayNode(value.Value)
		}
		sorted.Content = append(sorted.Content, pair[0], value)
	}
	return renderInline(sorted, true)
}

// isSimple reports whether itemText says all that a value does: it is a text, or a mapping of such, with no comment.
func isSimple(node *yaml.Node) bool {
	isBare := func(n *yaml.Node) bool { return n.LineComment == "" && n.Anchor == "" }
	for i, child := range node.Content {
		isOddKey := i%2 == 0 && !isPlain(child.Value, true)
		hasCommentLine := i > 0 && child.HeadComment != ""
		if child.Kind != yaml.ScalarNode || !isBare(child) || isOddKey || hasCommentLine {
			return false
		}
	}
	return isBare(node) && (node.Kind == yaml.ScalarNode || node.Kind == yaml.MappingNode)
}

// FrontParts returns the parts of the frontmatter that another page could take. Those that are
// fixed only by a comment at the end of their line are among them, without the comment.
func (p *Page) FrontParts() []Part {
	var parts []Part
	for _, place := range p.slotsOf(Summary).all {
		isCutShort := place.key == SummaryKey && place.isFixed // "Tracks issue #12" is read as "Tracks issue"
		isText := place.node != nil && place.node.Kind == yaml.ScalarNode
		if place.text != "" && !isCutShort && (isText || !place.isFixed) {
			parts = append(parts, Part{place.key, place.text})
		}
	}
	return parts
}

// FrontWithout returns the lines of the frontmatter, less the fields that hold nothing but these parts.
func (p *Page) FrontWithout(parts map[Part]bool) string {
	moved := map[*yaml.Node]bool{}
	for _, place := range p.slotsOf(Summary).all {
		if parts[Part{place.key, place.text}] && !place.isFixed {
			moved[place.node] = true
		}
	}
	var emptied []string
	for _, kind := range []Kind{Aliases, Tags, Summary, Sources} {
		value := valueOf(p.root, string(kind))
		if value == nil {
			continue
		}
		isLeft := func(item *yaml.Node) bool { return !moved[item] }
		isListMoved := value.Kind == yaml.SequenceNode && !slices.ContainsFunc(value.Content, isLeft)
		if (isListMoved || isEmpty(value) || moved[value]) && !p.fieldHasComment(string(kind)) {
			emptied = append(emptied, string(kind))
		}
	}
	_, rest := cutFields(p.Front(), emptied...)
	return withLF(rest)
}

// fieldHasComment looks at the lines of a field. The parser hands a comment to whichever node is near.
func (d *document) fieldHasComment(key string) bool {
	var hasComment func(node *yaml.Node) bool
	hasComment = func(node *yaml.Node) bool {
		return node.LineComment != "" || slices.ContainsFunc(node.Content, hasComment)
	}
	i := valueIndex(d.root, key)
	lines, _ := cutFields(d.Front(), key)
	hasCommentLine := slices.ContainsFunc(strings.Split(lines, "\n"), isCommentLine)
	return hasCommentLine || hasComment(d.root.Content[i-1]) || hasComment(d.root.Content[i])
}

func isCommentLine(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// list returns the items under key, and an error when its value is something that cannot take more.
func (d *document) list(key string) ([]*yaml.Node, error) {
	value := valueOf(d.root, key)
	switch {
	case value == nil || isEmpty(value):
		return nil, nil
	case value.Kind != yaml.SequenceNode:
		return nil, LineError{value.Line, fmt.Sprintf(`%s is not a list; write one "- item" a line below it`, key)}
	case isFlow(value) && len(value.Content) > 0 && value.Content[0].Kind == yaml.SequenceNode:
		problem := key + ` is an unquoted wiki-link, which YAML reads as nested lists; write ["[[Page]]"]`
		return nil, LineError{value.Line, problem}
	default:
		return value.Content, nil
	}
}

func (d *document) offset(node *yaml.Node) int { return d.offsets([]*yaml.Node{node})[0] }

// offsets returns where each of some nodes, given in order, starts in the page.
// YAML counts columns in runes, and has five line breaks.
func (d *document) offsets(nodes []*yaml.Node) []int {
	var offsets []int
	line, column := 2, 1
	at := d.frontStart
	for _, node := range nodes {
		for at < d.frontEnd && cmp.Or(line-node.Line, column-node.Column) < 0 {
			r, size := utf8.DecodeRuneInString(d.text[at:])
			column++
			if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(d.text[at:], "\r\n") {
				line++
				column = 1
			}
			at += size
		}
		offsets = append(offsets, at)
	}
	return offsets
}

// valueEnd returns the offset after the last line of the value that starts at an offset. Programs that
// write YAML fold a long one over several lines, which are indented more than its key or bullet.
func (d *document) valueEnd(start, indent int) int {
	end := lineEnd(d.text, start)
	for end < d.frontEnd && strings.HasPrefix(d.text[end:], strings.Repeat(" ", indent+1)) {
		if isCommentLine(lineFrom(d.text, end)) {
			break
		}
		end = lineEnd(d.text, end)
	}
	return end
}
