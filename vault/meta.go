package vault

import (
	"strings"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

var (
	aliasKeys = []string{"aliases", "alias"}
	nameKeys  = []string{"aliases", "alias", "title"}
)

// meta is the frontmatter that names and describes a page. The fields are nodes
// because people write a list, a string or a number for any of them.
type meta struct {
	Aliases yaml.Node `yaml:"aliases"`
	Alias   yaml.Node `yaml:"alias"`
	Title   yaml.Node `yaml:"title"`
	Tags    yaml.Node `yaml:"tags"`
	Summary yaml.Node `yaml:"summary"`
}

// readMeta decodes what parts.fields cut out. Fields that are broken read as empty.
func readMeta(fields string) *meta {
	var m meta
	if fields != "" {
		// adrg/frontmatter takes an indented --- for the end of the block, so it gets a fence that YAML text cannot hold.
		const edge = "\x00"
		block := strings.NewReader(edge + "\n" + fields + edge)
		_, _ = frontmatter.Parse(block, &m, frontmatter.NewFormat(edge, edge, yaml.Unmarshal))
	}
	return &m
}

func (m *meta) aliases() []string { return append(texts(&m.Aliases), texts(&m.Alias)...) }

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
