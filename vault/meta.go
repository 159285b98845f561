package vault

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const (
	movedToKey      = "moved_to"
	maxSummaryRunes = 200
)

// meta is the frontmatter that names and describes a page. The fields are nodes
// because people write a list, a string or a number for any of them.
type meta struct {
	Aliases yaml.Node `yaml:"aliases"`
	Alias   yaml.Node `yaml:"alias"`
	Title   yaml.Node `yaml:"title"`
	Tags    yaml.Node `yaml:"tags"`
	Summary yaml.Node `yaml:"summary"`
	MovedTo yaml.Node `yaml:"moved_to"`

	body string
}

// readMeta reads a whole page. Frontmatter that is broken reads as empty.
func readMeta(page string) *meta {
	page = strings.TrimPrefix(page, byteOrderMark)
	// The library would take an indented --- in a text of several lines for the end of the
	// frontmatter. An invisible space, which prose.Clean drops again, keeps it from that.
	page = strings.ReplaceAll(page, " "+fence, " "+fence+"\u200b")
	m := &meta{body: page}
	body, err := frontmatter.Parse(strings.NewReader(page), m, frontmatter.NewFormat(fence, fence, decodeMeta))
	if err == nil {
		m.body = string(body)
	}
	return m
}

// decodeMeta leaves out the other keys. A long list of sources then costs no time, and
// a mistake in a key that we do not need does not hide a page's aliases.
func decodeMeta(front []byte, m any) error {
	fields, _ := cutFields(string(front), aliasesKey, "alias", "title", tagsKey, summaryKey, movedToKey)
	if fields != "" {
		_ = yaml.Unmarshal([]byte(fields), m)
	}
	return nil
}

func (m *meta) aliases() []string { return append(texts(&m.Aliases), texts(&m.Alias)...) }

// summary returns the page's summary, else its first line of prose, else its latest note.
func (m *meta) summary() string {
	summary := textOf(&m.Summary)
	for line := range strings.Lines(m.body) {
		if summary != "" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, sourcesHeading) {
			break
		}
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, `*_["“`))
		if unicode.IsLetter(first) || unicode.IsDigit(first) {
			summary = prose.Clean(line)
		}
	}
	if summary == "" {
		summary = latestNote(m.body).Text
	}
	return strings.Clone(prose.Truncate(summary, maxSummaryRunes)) // or it would keep its whole page in memory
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
