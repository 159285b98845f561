package vault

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
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// document is a page that we understand well enough to edit.
type document struct {
	parts
	root *yaml.Node // always a mapping; it has no keys when the page has no frontmatter

	blocks    ast.Node        // nil until outline needs it
	newFrames []history.Piece // made by edits, and not yet in the log
}

// parse refuses every page whose frontmatter two programs could read differently.
func parse(text string) (document, error) { return reparse(text, &document{}) }

// reparse keeps from an earlier version of the page what was parsed of the half that is the same.
func reparse(text string, earlier *document) (document, error) {
	if err := cmp.Or(checkEncoding(text), checkComplexity(text)); err != nil {
		return document{}, err
	}
	content, err := split(text)
	if err != nil {
		return document{}, err
	}
	if !content.hasFront() && opensWithFrontmatter(strings.TrimLeft(content.body(), " \t\r\n")) {
		return document{}, lineError{1, "white space comes before the frontmatter; remove it"}
	}
	d := document{parts: content, root: earlier.root}
	if content.body() == earlier.body() {
		d.blocks = earlier.blocks
	}
	if earlier.root == nil || content.front() != earlier.front() {
		d.root, err = parseFront(content.front())
	}
	return d, err
}

func checkEncoding(text string) error {
	if isUTF16(text) {
		return lineError{1, "UTF-16, " + prose.ErrNotUnicode.Error()}
	}
	if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		return lineError{1, "lines end in a bare CR; save the file with LF or CRLF line endings"}
	}
	if isText(text) {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !isText(line) {
			return lineError{number, prose.ErrNotUnicode.Error()}
		}
	}
	return nil
}

func isText(text string) bool { return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 }

// opensWithFrontmatter tells frontmatter from prose between two horizontal rules.
func opensWithFrontmatter(text string) bool {
	content, _ := split(text)
	root, err := parseFront(content.front())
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
		return nil, lineError{second.Line, "the frontmatter holds a second YAML document; remove its marker"}
	}
	if !errors.Is(err, io.EOF) {
		return nil, invalidYAML(err)
	}
	root := first.Content[0]
	if root.Kind != yaml.MappingNode {
		const problem = `the frontmatter is not "key: value" lines; mend it, or remove the --- above it`
		return nil, lineError{root.Line, problem}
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
	return lineError{line, "invalid YAML in the frontmatter (" + problem + "); " + advice}
}

func checkKeys(node *yaml.Node) error {
	seen := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			if first, repeated := seen[child.Value]; repeated {
				problem := fmt.Sprintf("duplicate key %q, first on line %d; merge the two", child.Value, first)
				return lineError{child.Line, problem}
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

// offset returns where a node starts in the page. YAML counts columns in runes, and has five line breaks.
func (d *document) offset(node *yaml.Node) int {
	line, column := 2, 1
	front := d.front()
	for i, r := range front {
		if line > node.Line || line == node.Line && column >= node.Column {
			return d.frontStart + i
		}
		column++
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(front[i:], "\r\n") {
			line++
			column = 1
		}
	}
	return d.frontEnd
}

// splice inserts text at an offset, and may drop a span that ends at or before it.
type splice struct {
	at               int
	text             string
	dropFrom, dropTo int
}

func insertion(at int, text string) splice { return splice{at: at, text: text} }

func replacement(from, to int, text string) splice {
	return splice{at: to, text: text, dropFrom: from, dropTo: to}
}

// apply makes the first of the splices after which the page parses and is as
// expected. It is the only way a document changes.
func (d *document) apply(expected func(*document) bool, candidates ...splice) bool {
	for _, s := range candidates {
		inserted := strings.ReplaceAll(s.text, "\n", d.newline())
		edited, err := reparse(d.text[:s.dropFrom]+d.text[s.dropTo:s.at]+inserted+d.text[s.at:], d)
		if err == nil && expected(&edited) {
			edited.newFrames = d.newFrames
			*d = edited
			return true
		}
	}
	return false
}

// newline returns the line break that the page uses.
func (d *document) newline() string {
	if strings.HasSuffix(d.text[:lineEnd(d.text, 0)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// outline returns the blocks of the body.
func (d *document) outline() ast.Node {
	if d.blocks == nil {
		d.blocks = outline(d.body())
	}
	return d.blocks
}
