package page

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// renderInline writes a node on one line; inFlow says that it stands inside [ ] or { }.
func renderInline(node *yaml.Node, inFlow bool) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "[" + renderFlowItems(node.Content) + "]"
	case node.Kind == yaml.MappingNode:
		return "{" + strings.Join(renderPairs(node, true), ", ") + "}"
	case node.Tag != "!!str" || isPlain(node.Value, inFlow):
		return node.Value
	}
	return strconv.Quote(node.Value) // Go's escapes are a subset of YAML's
}

func renderFlowItems(items []*yaml.Node) string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = renderInline(item, true)
	}
	return strings.Join(rendered, ", ")
}

func renderPairs(mapping *yaml.Node, inFlow bool) []string {
	var pairs []string
	for pair := range slices.Chunk(mapping.Content, 2) {
		pairs = append(pairs, pair[0].Value+": "+renderInline(pair[1], inFlow))
	}
	return pairs
}

// renderBlockItems writes items one below the other, each after a bullet such as "  - ".
func renderBlockItems(items []*yaml.Node, bullet string) string {
	var lines strings.Builder
	for _, item := range items {
		text := renderInline(item, false)
		if item.Kind == yaml.MappingNode {
			text = strings.Join(renderPairs(item, false), "\n"+strings.Repeat(" ", len(bullet)))
		}
		lines.WriteString(bullet + text + "\n")
	}
	return lines.String()
}

// isPlain reports whether text reads back as itself without quotes, in YAML 1.1 too.
func isPlain(text string, inFlow bool) bool {
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !strings.Contains(text+" ", ": ") &&
		!strings.ContainsFunc(text, func(r rune) bool {
			return r == '#' || !strconv.IsPrint(r) || (inFlow && strings.ContainsRune(",[]{}?:", r))
		})
}

func sameValue(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && a.Anchor == b.Anchor &&
		(a.Kind != yaml.ScalarNode || a.ShortTag() == b.ShortTag()) &&
		slices.EqualFunc(a.Content, b.Content, sameValue)
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func dayNode(day string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!timestamp", Value: day}
}

// parseInline reads what renderInline wrote.
func parseInline(text string) *yaml.Node {
	var list yaml.Node
	err := yaml.Unmarshal([]byte("["+text+"]"), &list)
	if err == nil && len(list.Content[0].Content) == 1 {
		return list.Content[0].Content[0]
	}
	return textNode(text)
}
