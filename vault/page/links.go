package page

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

const maxLinkBytes = 1024

// Link is a link to another file of the vault.
type Link struct {
	Target string // without heading or label; "" for a link within the page
	Anchor string // a heading, or ^ and the id of a block; "" for the whole file
	Line   int
	offset int
}

// wikiTarget reads the wiki-link that text starts with. The length is 0 if there is none.
func wikiTarget(text string) (found Link, length int) {
	end := 2 + strings.IndexAny(text[2:], "[]\n")
	if end <= 2 || !strings.HasPrefix(text[end:], "]]") {
		return Link{}, 0
	}
	return ReadLink(text[2:end]), end + 2
}

// ReadLink reads the text between the brackets of a wiki-link.
func ReadLink(inside string) Link {
	target, _, _ := strings.Cut(inside, "|")
	target, anchor, _ := strings.Cut(strings.TrimSuffix(target, `\`), "#") // in a table, the bar is escaped
	return Link{Target: strings.TrimSpace(target), Anchor: strings.TrimSpace(anchor)}
}

func linkLabel(inside string) string { return inside[strings.LastIndexByte(inside, '|')+1:] }

// BracketedLinks returns all that looks like a wiki-link, in code or not. It is much quicker than Links.
func BracketedLinks(text string) []Link {
	var links []Link
	for at := range occurrences(text, "[[") {
		if found, length := wikiTarget(text[at:]); length > 0 {
			found.offset = at
			links = append(links, found)
		}
	}
	return links
}

// Links returns the wiki-links and relative Markdown links to other files, outside code.
func (p *Page) Links() []Link {
	if checkComplexity(p.text) != nil {
		return nil
	}
	links := BracketedLinks(p.text[:p.frontEnd])
	walkInline(p.Body(), func(node ast.Node, _ []byte) {
		switch node := node.(type) {
		case *wikiLink:
			links = append(links, Link{Target: node.Target, Anchor: node.Anchor, offset: p.bodyStart + node.offset})
		case *ast.Link:
			u, err := url.Parse(string(node.Destination))
			if err == nil && u.Scheme == "" && u.Host == "" && strings.EqualFold(path.Ext(u.Path), ".md") {
				offset := p.bodyStart + max(node.Pos(), 0)
				links = append(links, Link{Target: u.Path, Anchor: u.Fragment, offset: offset})
			}
		}
	})
	line, counted := 1, 0
	for i, found := range links {
		at := max(found.offset, counted)
		line += strings.Count(p.text[counted:at], "\n")
		counted = at
		links[i].Line = line
	}
	return slices.DeleteFunc(links, func(found Link) bool { return found.Target == "" })
}

// HasRelativeLinks reports whether any link or image of a text would lead elsewhere from another folder.
func HasRelativeLinks(markdown string) (isFound bool) {
	isRelative := func(destination []byte) bool {
		u, err := url.Parse(string(destination))
		return err == nil && u.Scheme == "" && u.Path != "" && !path.IsAbs(u.Path)
	}
	walkInline(markdown, func(node ast.Node, _ []byte) {
		switch node := node.(type) {
		case *wikiLink:
			isFound = isFound || strings.HasPrefix(node.Target, "./") || strings.HasPrefix(node.Target, "../")
		case *ast.Link:
			isFound = isFound || isRelative(node.Destination)
		case *ast.Image:
			isFound = isFound || isRelative(node.Destination)
		}
	})
	return isFound
}

// RewriteLinks gives each wiki-link outside code what rewrite makes of the text between its brackets.
func RewriteLinks(markdown string, rewrite func(inside string) string) string {
	if !strings.Contains(markdown, "[[") {
		return markdown
	}
	var rewritten strings.Builder
	copied := 0
	walkInline(markdown, func(node ast.Node, _ []byte) {
		found, isLink := node.(*wikiLink)
		if !isLink || found.offset < copied {
			return
		}
		_, rest, _ := strings.Cut(markdown[found.offset:], "[[")
		inside, _, _ := strings.Cut(rest, "]]")
		start := len(markdown) - len(rest)
		rewritten.WriteString(markdown[copied:start] + rewrite(inside))
		copied = start + len(inside)
	})
	return rewritten.String() + markdown[copied:]
}

// occurrences yields each offset of needle in text.
func occurrences(text, needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			skipped := strings.Index(text[at:], needle)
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

// URLKey is equal for two spellings of one URL, including the one that a Markdown link needs.
func URLKey(raw string) string { return link.Canonical(secret.HideByName(encodeParentheses(raw))) }

func encodeParentheses(raw string) string {
	return strings.ReplaceAll(strings.ReplaceAll(raw, "(", "%28"), ")", "%29")
}
