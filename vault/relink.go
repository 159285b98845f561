package vault

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// rewriteLinks gives each wiki-link outside code what rewrite makes of the text between its brackets.
func rewriteLinks(markdown string, rewrite func(inside string) string) string {
	if !strings.Contains(markdown, "[[") {
		return markdown
	}
	var rewritten strings.Builder
	copied := 0
	walkInline(markdown, func(node ast.Node, _ []byte) {
		link, isLink := node.(*wikiLink)
		if !isLink || link.offset < copied {
			return
		}
		_, rest, _ := strings.Cut(markdown[link.offset:], "[[")
		inside, _, _ := strings.Cut(rest, "]]")
		start := len(markdown) - len(rest)
		rewritten.WriteString(markdown[copied:start] + rewrite(inside))
		copied = start + len(inside)
	})
	return rewritten.String() + markdown[copied:]
}

// withValidLinks rewrites the links of a note that Obsidian would not follow. It knows no
// aliases, so [[Golang]] becomes [[Go|Golang]], and it reads [[C#]] as a link to C.
func (ix *index) withValidLinks(from, note string) string {
	return rewriteLinks(note, func(inside string) string {
		target, label, hasLabel := strings.Cut(inside, "|")
		name := bareName("[[" + strings.TrimSuffix(target, `\`) + "]]")
		if name == "" || name[0] == '#' || !strings.Contains(name, "#") && len(ix.linked(from, name)) > 0 {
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
func (ix *index) linkTarget(name string) string {
	if page, err := ix.find(name); err == nil {
		return ix.name(page)
	}
	isPathOrFile := strings.Contains(name, "/") || strings.Contains(name[1:], ".")
	if safe, err := fileStem(name); err == nil && !isPathOrFile {
		return safe
	}
	return name
}

// relink points the links that lead to one page at another, on the pages that we may write.
// It reports whether any link is left, which then needs a stub to lead somewhere. It passes over
// the ignored pages.
func (p *plan) relink(from, to string, ignored []string) (linksRemain bool) {
	pages := p.ix.linkingTo(from, nil)
	pages = slices.DeleteFunc(pages, func(page string) bool { return slices.Contains(ignored, page) })
	slices.Sort(pages)
	if !slices.Contains(pages, to) && !slices.Contains(ignored, to) {
		pages = append(pages, to) // it may have got such links from the other page just now
	}
	for _, page := range pages {
		if !p.ix.isWritable(page) {
			linksRemain = true
			continue
		}
		isOpen := slices.ContainsFunc(p.drafts, func(d *draft) bool { return d.page == page })
		d, err := p.open(page)
		if err != nil || !isOpen && (isReadOnly(d.before) || p.ix.movedTo(page) != "") {
			linksRemain = true
			continue
		}
		leadsThere := func(target string) bool { return slices.Equal(p.ix.linked(page, target), []string{from}) }
		d.relink(func(inside string) string {
			target, _ := wikiTarget("[[" + inside + "]]")
			if target == "" || !leadsThere(target) {
				return inside
			}
			return strings.Replace(inside, target, p.ix.name(to), 1)
		})
		for _, link := range d.links() {
			if slices.Contains(p.ix.linked(page, link.target), from) {
				linksRemain = true
			}
		}
	}
	return linksRemain
}

// relink rewrites links in our pieces. The log knows every line of a page that it saw
// being made. Other pages under agent/ are older than the log or were written by the
// agent's own tools, so all of their lines count as ours for this one purpose.
func (d *draft) relink(rewrite func(inside string) string) {
	_, isKnownWhole := d.ours()[pageFrame]
	mendsAll := d.plan.vault.IsAgentPage(d.page) && !isKnownWhole
	for _, piece := range d.ours().InOrder() {
		kind := kindOf(piece.Key)
		if kind != entryPiece && kind != nowPiece && kind != prosePiece || piece.Carried && !mendsAll {
			continue
		}
		mended := rewriteLinks(piece.Text, rewrite)
		if mended != piece.Text && d.replace(piece, mended, nil) {
			d.log(history.Step{Action: history.Amend, Key: piece.Key, Old: piece.Text, Text: mended})
		}
	}
	if !mendsAll {
		return
	}
	oldLines := slices.Collect(strings.Lines(d.body()))
	start := 0
	for i, line := range slices.Collect(strings.Lines(rewriteLinks(d.body(), rewrite))) {
		old := span{start, start + len(oldLines[i])}
		if line != oldLines[i] && d.replaceLines(old, withLF(line)) {
			key := keyOf(linePiece, strconv.FormatInt(d.plan.nextNumber(), 10))
			piece := history.Piece{Key: key, Text: withLF(line), Old: withLF(oldLines[i]), Carried: true}
			d.logPut(piece, origin{}, true)
		}
		start = lineEnd(d.body(), start)
	}
}
