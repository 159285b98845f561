package catalog

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Linked returns the pages that a link on page from may lead to. Among namesakes, a neighbour wins.
func (ix *Index) Linked(from, target string) []string {
	pages := ix.byName(target)
	if len(pages) > 1 || strings.HasPrefix(target, ".") {
		if near := ix.byName("/" + path.Join(path.Dir(from), target)); len(near) > 0 {
			return near
		}
	}
	return pages
}

// Canvases returns the files of Obsidian's canvases, which show pages and link to them.
func (ix *Index) Canvases() []string {
	return slices.DeleteFunc(slices.Clone(ix.Attachments), func(file string) bool { return !isCanvas(file) })
}

func isCanvas(file string) bool { return strings.EqualFold(path.Ext(file), ".canvas") }

// LinksIn returns the links of a page or a canvas with this text.
func LinksIn(file, content string) []page.Link {
	if !isCanvas(file) {
		return page.Read(content).Links()
	}
	var canvas struct {
		Nodes []struct{ File, Subpath, Text string }
	}
	_ = json.Unmarshal([]byte(content), &canvas) // a broken canvas shows nothing
	var links []page.Link
	for _, node := range canvas.Nodes {
		if node.File != "" {
			links = append(links, page.Link{Target: "/" + node.File, Anchor: strings.TrimPrefix(node.Subpath, "#")})
		}
		links = append(links, page.BracketedLinks(node.Text)...)
	}
	return links
}

// LinkingTo returns the other pages and the canvases that link to a page, by its name or by one of these aliases.
func (ix *Index) LinkingTo(target string, aliases []string) []string {
	isAlias := map[string]bool{}
	for _, alias := range aliases {
		isAlias[NameKey(alias)] = true
	}
	linking := parallel.Map(slices.Concat(ix.Pages, ix.Canvases()), func(from string) string {
		leadsHere := func(l page.Link) bool {
			pages := ix.Linked(from, l.Target)
			return slices.Contains(pages, target) || (len(pages) == 0 && isAlias[NameKey(l.Target)])
		}
		// Few pages have even the look of such a link, and only those are worth parsing.
		content := ix.Read(from).Text()
		isLikely := strings.Contains(content, ".md") || slices.ContainsFunc(page.BracketedLinks(content), leadsHere)
		if from != target && isLikely && slices.ContainsFunc(LinksIn(from, content), leadsHere) {
			return from
		}
		return ""
	})
	return slices.DeleteFunc(linking, func(from string) bool { return from == "" })
}

// WithValidLinks rewrites the links of a note that Obsidian would not follow. It knows no
// aliases, so [[Golang]] becomes [[Go|Golang]], and it reads [[C#]] as a link to C.
func (ix *Index) WithValidLinks(from, note string) string {
	return page.RewriteLinks(note, func(inside string) string {
		target, label, hasLabel := strings.Cut(inside, "|")
		name := BareName("[[" + strings.TrimSuffix(target, `\`) + "]]")
		if name == "" || name[0] == '#' {
			return inside
		}
		if !strings.Contains(name, "#") && len(ix.Linked(from, name)) > 0 {
			return inside
		}
		file := ix.linkTarget(name)
		if file == name {
			return inside
		}
		if !hasLabel {
			label = name
		}
		_, heading, _ := strings.Cut(target, name)
		return file + heading + "|" + label
	})
}

// linkTarget returns how to link to the page that a name means, or that it would start.
func (ix *Index) linkTarget(name string) string {
	if file, err := ix.Find(name); err == nil {
		return ix.Name(file)
	}
	isPathOrFile := strings.Contains(name, "/") || strings.Contains(name[1:], ".")
	if safe, err := FileStem(name); err == nil && !isPathOrFile {
		return safe
	}
	return name
}
