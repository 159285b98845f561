package vault

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// These edits take pieces out of the frontmatter, and put them back. They find a piece
// by its value, because note apps write the whole frontmatter anew when one property changes.

// findItem returns the place of an item in the list under key, or -1.
func (d *document) findItem(key string, item *yaml.Node) int {
	items, _ := d.list(key)
	return slices.IndexFunc(items, func(other *yaml.Node) bool { return saysTheSame(other, item) })
}

// saysTheSame is sameValue, but for the order of keys and for quotes around a date.
func saysTheSame(a, b *yaml.Node) bool {
	if a.Kind != yaml.MappingNode || b.Kind != yaml.MappingNode {
		return sameValue(a, b)
	}
	for pair := range slices.Chunk(a.Content, 2) {
		value := pair[1]
		other := valueOf(b, pair[0].Value)
		if other == nil || other.Value != value.Value || !slices.EqualFunc(other.Content, value.Content, sameValue) {
			return false
		}
	}
	return len(a.Content) == len(b.Content)
}

// insertItem puts an item before the one at this place in the list under key.
func (d *document) insertItem(key string, place int, item *yaml.Node) error {
	list := valueOf(d.root, key)
	longer := &yaml.Node{Kind: yaml.SequenceNode, Content: slices.Insert(slices.Clone(list.Content), place, item)}
	at := d.offset(list.Content[place])
	if isFlow(list) {
		return d.set(key, longer, insertion(at, renderInline(item, true)+", "))
	}
	start := lineStart(d.text, at)
	return d.set(key, longer, insertion(start, renderBlockItems([]*yaml.Node{item}, d.text[start:at])))
}

// removeItem takes an item out of the list under key, unless somebody has commented on it.
func (d *document) removeItem(key string, item *yaml.Node) bool {
	place := d.findItem(key, item)
	if place < 0 {
		return false
	}
	list := valueOf(d.root, key)
	item = list.Content[place]
	rest := slices.Delete(slices.Clone(list.Content), place, place+1)
	isShorter := func(edited *document) bool {
		items, err := edited.list(key)
		return err == nil && slices.EqualFunc(items, rest, sameValue) && d.differsOnlyIn(key, edited)
	}
	start := d.offset(item)
	if isFlow(list) {
		return d.apply(isShorter, d.flowItemSpans(start, item)...)
	}
	last := item
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	start = lineStart(d.text, start)
	end := d.scalarEnd(last, d.offset(item)-start)
	hasCommentLine := slices.ContainsFunc(strings.Split(d.text[start:end], "\n"), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "#")
	})
	return !hasComment(item) && !hasCommentLine && d.apply(isShorter, replacement(start, end, ""))
}

// scalarEnd returns the offset after the last line of a value. Programs that write YAML
// fold a long one over several lines, which are indented more than its key or bullet.
func (d *document) scalarEnd(value *yaml.Node, indent int) int {
	end := lineEnd(d.text, d.offset(value))
	for end < d.frontEnd && strings.HasPrefix(d.text[end:], strings.Repeat(" ", indent+1)) {
		if strings.HasPrefix(strings.TrimSpace(lineFrom(d.text, end)), "#") {
			break
		}
		end = lineEnd(d.text, end)
	}
	return end
}

// flowItemSpans proposes the text of an item with each separator that it may have come with.
func (d *document) flowItemSpans(start int, item *yaml.Node) []splice {
	var candidates []splice
	for _, written := range []string{renderInline(item, true), item.Value, `"` + item.Value + `"`} {
		for _, around := range [][2]string{{", ", ""}, {"", ", "}, {",", ""}, {"", ","}, {"", ""}} {
			if strings.HasSuffix(d.text[:start], around[0]) && strings.HasPrefix(d.text[start:], written+around[1]) {
				candidates = append(candidates, replacement(start-len(around[0]), start+len(written+around[1]), ""))
			}
		}
	}
	return candidates
}

func hasComment(node *yaml.Node) bool {
	return node.LineComment != "" || slices.ContainsFunc(node.Content, hasComment)
}

// replaceSummary swaps one summary for another, or for nothing.
func (d *document) replaceSummary(old, summary string) bool {
	value := valueOf(d.root, summaryKey)
	if textOf(value) != old || hasComment(value) {
		return false
	}
	start := len(strings.TrimRight(d.text[:d.offset(value)], " "))
	end := len(trimEnd(d.text[:d.scalarEnd(value, d.root.Column-1)]))
	written := ""
	if summary != "" {
		written = " " + renderInline(textNode(summary), false)
	}
	isReplaced := func(edited *document) bool {
		return textOf(valueOf(edited.root, summaryKey)) == summary && d.differsOnlyIn(summaryKey, edited)
	}
	return d.apply(isReplaced, replacement(start, end, written))
}

// removeField takes out a key that we added, once it is empty. A key that we only
// filled gets back the line that it had.
func (d *document) removeField(frame history.Piece) bool {
	key := strings.TrimPrefix(frame.Key, fieldFrame)
	i := valueIndex(d.root, key)
	if i == 0 {
		return true
	}
	items, err := d.list(key)
	if err != nil || len(items) > 0 {
		return false
	}
	onlyThisKey := func(edited *document) bool { return d.differsOnlyIn(key, edited) }
	if isFlow(d.root) {
		pair := textNode(key + ": []")
		return frame.Old != "" || d.apply(onlyThisKey, d.flowItemSpans(d.offset(d.root.Content[i-1]), pair)...)
	}
	start := lineStart(d.text, d.offset(d.root.Content[i-1]))
	line := lineFrom(d.text, start)
	_, comment, _ := strings.Cut(trimEnd(line), "#")
	return strings.Contains(frame.Old, comment) && d.apply(onlyThisKey, replacement(start, start+len(line), frame.Old))
}

// removeFront takes out the block of frontmatter that we added, once it is empty.
func (d *document) removeFront(frame history.Piece) bool {
	if !d.hasFront() || !isBlank(d.front()) {
		return !d.hasFront()
	}
	end := d.bodyStart
	if frame.Spacing.BlankBelow && isBlank(lineFrom(d.text, end)) {
		end = lineEnd(d.text, end)
	}
	start := len(d.text) - len(strings.TrimPrefix(d.text, byteOrderMark))
	return d.apply(func(edited *document) bool { return !edited.hasFront() }, replacement(start, end, ""))
}

// parseInline reads what renderInline wrote.
func parseInline(text string) *yaml.Node {
	var list yaml.Node
	err := yaml.Unmarshal([]byte("["+text+"]"), &list)
	if err != nil || len(list.Content[0].Content) != 1 {
		return textNode(text)
	}
	return list.Content[0].Content[0]
}
