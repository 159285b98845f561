package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// metaFields is the frontmatter that names and describes a page. The fields are nodes
// because people write a list, a string or a number for any of them.
type metaFields struct {
	Aliases yaml.Node `yaml:"aliases"`
	Alias   yaml.Node `yaml:"alias"`
	Title   yaml.Node `yaml:"title"`
	Tags    yaml.Node `yaml:"tags"`
	Summary yaml.Node `yaml:"summary"`
	MovedTo yaml.Node `yaml:"moved_to"`

	body string
}

// Meta is what names and describes a page.
type Meta struct {
	Title   string
	Aliases []string
	Tags    []string
	Summary string // from the frontmatter
	Opening string // the first line of prose
	MovedTo string // the link on a stub
}

// Meta reads even frontmatter that Parse refuses, as far as it can.
func (p *Page) Meta() Meta {
	m := readMeta(p.text)
	return Meta{
		Title: textOf(&m.Title), Aliases: append(texts(&m.Aliases), texts(&m.Alias)...), Tags: texts(&m.Tags),
		Summary: textOf(&m.Summary), Opening: firstProse(m.body), MovedTo: textOf(&m.MovedTo),
	}
}

func firstProse(body string) string {
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, sourcesHeading) {
			break
		}
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, `*_["“`))
		if unicode.IsLetter(first) || unicode.IsDigit(first) {
			line, _ = SplitNow(line)
			return prose.Clean(line)
		}
	}
	return ""
}

// readMeta reads a whole page. Frontmatter that is broken reads as empty.
func readMeta(page string) *metaFields {
	page = strings.TrimPrefix(page, byteOrderMark)
	// The library would take an indented --- in a text of several lines for the end of the
	// frontmatter. An invisible space, which prose.Clean drops again, keeps it from that.
	page = strings.ReplaceAll(page, " "+fence, " "+fence+"\u200b")
	m := &metaFields{body: page}
	body, err := frontmatter.Parse(strings.NewReader(page), m, frontmatter.NewFormat(fence, fence, decodeMeta))
	if err == nil {
		m.body = string(body)
	}
	return m
}

// decodeMeta leaves out the other keys. A long list of sources then costs no time, and
// a mistake in a key that we do not need does not hide a page's aliases.
func decodeMeta(front []byte, m any) error {
	fields, _ := cutFields(string(front), string(Aliases), "alias", "title", string(Tags), string(Summary), movedToKey)
	if fields != "" {
		_ = yaml.Unmarshal([]byte(fields), m)
	}
	return nil
}

// texts returns a scalar, or the scalars of a list, each as one clean line.
func texts(node *yaml.Node) []string {
	if node == nil {
		return nil
	}
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var found []string
	for _, item := range items {
		if item.Kind == yaml.ScalarNode && !isEmpty(item) {
			found = append(found, prose.Clean(item.Value))
		}
	}
	return found
}

func textOf(node *yaml.Node) string { return strings.Join(texts(node), ", ") }

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.Value == "" || node.ShortTag() == "!!null")
}
