package page

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// reparse keeps from an earlier version of the page what was parsed of the half that is the same.
func reparse(text string, earlier *document) (document, error) {
	if err := cmp.Or(checkEncoding(text), checkComplexity(text)); err != nil {
		return document{}, err
	}
	content, err := split(text)
	if err != nil {
		return document{}, err
	}
	if !content.hasFront() && opensWithFrontmatter(strings.TrimLeft(content.Body(), " \t\r\n")) {
		return document{}, LineError{1, "white space comes before the frontmatter; remove it"}
	}
	d := document{layout: content, root: earlier.root}
	if content.Body() == earlier.Body() {
		d.blocks = earlier.blocks
	}
	if earlier.root == nil || content.Front() != earlier.Front() {
		d.root, err = parseFront(content.Front())
	}
	return d, err
}

func checkEncoding(text string) error {
	if IsUTF16(text) {
		return LineError{1, "UTF-16, " + prose.ErrNotUnicode.Error()}
	}
	if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		return LineError{1, "lines end in a bare CR; save the file with LF or CRLF line endings"}
	}
	if isText(text) {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !isText(line) {
			return LineError{number, prose.ErrNotUnicode.Error()}
		}
	}
	return nil
}

func isText(text string) bool { return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 }

// opensWithFrontmatter tells frontmatter from prose between two horizontal rules.
func opensWithFrontmatter(text string) bool {
	content, _ := split(text)
	root, err := parseFront(content.Front())
	return err == nil && len(root.Content) > 0
}

// parseFront keeps to nodes: "created: {{date}}" in a template is valid YAML, but no Go map can hold it.
func parseFront(front string) (*yaml.Node, error) {
	empty := &yaml.Node{Kind: yaml.MappingNode, Column: 1}
	// The blank line stands for the opening fence, so that line numbers are the page's.
	decoder := yaml.NewDecoder(strings.NewReader("\n" + front))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return empty, nil
	}
	if err != nil {
		return nil, invalidYAML(err)
	}
	err = decoder.Decode(&second)
	if err == nil {
		return nil, LineError{second.Line, "the frontmatter holds a second YAML document; remove its marker"}
	}
	if !errors.Is(err, io.EOF) {
		return nil, invalidYAML(err)
	}
	root := first.Content[0]
	if root.Kind != yaml.MappingNode {
		const problem = `the frontmatter is not "key: value" lines; mend it, or remove the --- above it`
		return nil, LineError{root.Line, problem}
	}
	return root, checkKeys(root)
}

func invalidYAML(err error) error {
	line, problem := 2, strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, found := strings.Cut(problem, ": "); found {
		if number, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			line, problem = number, rest
		}
	}
	const advice = `mend it, and quote any value that holds ": "`
	return LineError{line, "invalid YAML in the frontmatter (" + problem + "); " + advice}
}

func checkKeys(node *yaml.Node) error {
	seen := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			if first, repeated := seen[child.Value]; repeated {
				problem := fmt.Sprintf("duplicate key %q, first on line %d; merge the two", child.Value, first)
				return LineError{child.Line, problem}
			}
			seen[child.Value] = child.Line
		}
		if err := checkKeys(child); err != nil {
			return err
		}
	}
	return nil
}

// valueIndex returns the place of key's value in the content of a mapping, or 0.
func valueIndex(mapping *yaml.Node, key string) int {
	for i := 1; i < len(mapping.Content); i += 2 {
		if mapping.Content[i-1].Value == key {
			return i
		}
	}
	return 0
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if i := valueIndex(mapping, key); i > 0 {
		return mapping.Content[i]
	}
	return nil
}

// IsUTF16 reports whether a text starts with the byte order mark of UTF-16.
func IsUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

// outline returns the blocks of the body. One that would take too long to parse has none.
func (d *document) outline() ast.Node {
	if d.blocks == nil && checkComplexity(d.Body()) != nil {
		d.blocks = ast.NewDocument()
	}
	if d.blocks == nil {
		d.blocks = outline(d.Body())
	}
	return d.blocks
}
