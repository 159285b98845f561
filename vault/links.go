package vault

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

const maxLinkBytes = 1024

// pageLink is a link to another file of the vault.
type pageLink struct {
	target string // without heading or label; "" for a link within the page
	offset int
}

// wikiTarget reads the wiki-link that text starts with. The length is 0 if there is none.
func wikiTarget(text string) (target string, length int) {
	end := 2 + strings.IndexAny(text[2:], "[]\n")
	if end <= 2 || !strings.HasPrefix(text[end:], "]]") {
		return "", 0
	}
	target = text[2:end]
	if cut := strings.IndexAny(target, "|#"); cut >= 0 {
		target = strings.TrimSuffix(target[:cut], `\`) // in a table, the bar is escaped
	}
	return strings.TrimSpace(target), end + 2
}

// bracketedLinks returns all that looks like a wiki-link, in code or not.
func bracketedLinks(text string) []pageLink {
	var links []pageLink
	for at := range occurrences(text, "[[") {
		if target, length := wikiTarget(text[at:]); length > 0 {
			links = append(links, pageLink{target, at})
		}
	}
	return links
}

// links returns the wiki-links and relative Markdown links of a page, outside code.
func (p parts) links() []pageLink {
	if checkComplexity(p.text) != nil {
		return nil
	}
	links := bracketedLinks(p.text[:p.frontEnd])
	walkInline(p.body(), func(node ast.Node, _ []byte) {
		switch node := node.(type) {
		case *wikiLink:
			links = append(links, pageLink{node.target, p.bodyStart + node.offset})
		case *ast.Link:
			u, err := url.Parse(string(node.Destination))
			if err == nil && u.Scheme == "" && u.Host == "" && trimExtension(u.Path) != u.Path {
				links = append(links, pageLink{u.Path, p.bodyStart + max(node.Pos(), 0)})
			}
		}
	})
	return slices.DeleteFunc(links, func(l pageLink) bool { return l.target == "" })
}

// linked returns the pages that a link on page from may lead to. Among namesakes, a neighbour wins.
func (ix *index) linked(from, target string) []string {
	pages := ix.byName(target)
	if len(pages) > 1 || strings.HasPrefix(target, ".") {
		if near := ix.byName("/" + path.Join(path.Dir(from), target)); len(near) > 0 {
			return near
		}
	}
	return pages
}

// occurrences yields each offset of mark in text.
func occurrences(text, mark string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			skipped := strings.Index(text[at:], mark)
			at += skipped
			if skipped < 0 || !yield(at) {
				return
			}
		}
	}
}

// urlsIn yields the http(s) URLs in text, whether bare or inside Markdown or YAML.
func urlsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := 0
		for at := range occurrences(text, "://") {
			start := len(strings.TrimSuffix(text[:at], "s")) - len("http")
			if start < end || !strings.HasPrefix(text[start:], "http") {
				continue
			}
			end = start + urlLength(text[start:])
			if !yield(text[start:end]) {
				return
			}
		}
	}
}

func urlLength(text string) int {
	open := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[':
			open++
		case ')', ']':
			open--
			if open < 0 {
				return i
			}
		case '"', '<', '>', '`':
			return i
		case ' ', '\t', '\r', '\n':
			return len(strings.TrimRight(text[:i], ".,;:!?'*}"))
		}
	}
	return urlLength(text + " ")
}

// urlKey is equal for two spellings of one URL, including the one that a Markdown link needs.
func urlKey(raw string) string { return link.Canonical(encodeParentheses(raw)) }

func encodeParentheses(raw string) string {
	return strings.ReplaceAll(strings.ReplaceAll(raw, "(", "%28"), ")", "%29")
}
