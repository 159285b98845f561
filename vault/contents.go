package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// contents cuts a whole page into pieces, whoever wrote them, in an order in which
// inserting them into another page keeps their own. Only our headings and other frontmatter are left out.
func (d *draft) contents() []history.Piece {
	return append(d.frontPieces(), d.bodyPieces()...)
}

func (d *draft) frontPieces() []history.Piece {
	var pieces []history.Piece
	for _, list := range []string{aliasesKey, tagsKey} {
		for _, item := range texts(valueOf(d.root, list)) {
			pieces = append(pieces, textItem(list, item))
		}
	}
	if summary := textOf(valueOf(d.root, summaryKey)); summary != "" {
		pieces = append(pieces, history.Piece{Key: summaryKey, Text: summary})
	}
	items, _ := d.list(sourcesKey)
	for i, cited := range frontCitations(items) {
		pieces = append(pieces, history.Piece{Key: keyOf(sourcesKey, cited.key()), Text: renderInline(items[i], true)})
	}
	return pieces
}

// placedPiece is a piece and where it stands. A heading of ours has no key.
type placedPiece struct {
	span
	history.Piece
}

func (d *draft) bodyPieces() []history.Piece {
	var placed []placedPiece
	claim := func(lines span, key, text string) {
		overlaps := func(other placedPiece) bool { return other.start < lines.end && lines.start < other.end }
		if !slices.ContainsFunc(placed, overlaps) {
			placed = append(placed, placedPiece{lines, history.Piece{Key: key, Text: text}})
		}
	}
	for _, piece := range d.ours().InOrder() {
		kind := kindOf(piece.Key)
		if kind != prosePiece && kind != nowPiece && kind != entryPiece && kind != listedPiece {
			continue
		}
		if lines, ok := d.locate(piece); ok {
			claim(lines, piece.Key, piece.Text)
		}
	}
	for _, name := range sectionOrder() {
		if found, ok := d.section(name, withSubsections); ok && trimEnd(lineFrom(d.body(), found.start)) == "## "+name {
			claim(span{found.start, found.content}, "", "")
		}
	}
	if lines, ok := d.nowContent(); ok {
		claim(lines, nowPiece, asBlock(d.linesOf(lines)))
	}
	for _, lines := range d.entries() {
		entry := withBullet("-", asBlock(d.linesOf(lines)))
		claim(lines, keyOf(entryPiece, cmp.Or(entryID(entry), checksum(entry))), entry)
	}
	if found, ok := d.section(sourcesSection, withoutSubsections); ok {
		for _, lines := range found.bullets(d.body()) {
			line := withoutBullet(d.linesOf(lines))
			if line != "" {
				claim(lines, keyOf(listedPiece, citation{text: line, urls: lastURL(line)}.key()), line)
			}
		}
	}
	slices.SortFunc(placed, func(a, b placedPiece) int { return a.start - b.start })
	return d.withProseBetween(placed)
}

// withProseBetween adds what lies between the pieces, as prose. The entries come last, oldest first.
func (d *draft) withProseBetween(placed []placedPiece) []history.Piece {
	var pieces, entries []history.Piece
	end := 0
	for _, next := range append(placed, placedPiece{span: span{len(d.body()), len(d.body())}}) {
		if between := d.linesOf(span{end, next.start}); !isBlank(between) {
			text := asBlock(between)
			text += closer(text)
			pieces = append(pieces, history.Piece{Key: proseKey(text), Text: text})
		}
		end = next.end
		if kindOf(next.Key) == entryPiece {
			entries = append(entries, next.Piece)
		} else if next.Key != "" {
			pieces = append(pieces, next.Piece)
		}
	}
	slices.Reverse(entries)
	return append(pieces, entries...)
}

// asBlock returns lines without the blank ones around them.
func asBlock(lines string) string {
	lines = withLF(lines)
	start := lineStart(lines, len(lines)-len(strings.TrimLeft(lines, " \t\n")))
	lines = lines[start:lineEnd(lines, len(trimEnd(lines)))]
	return lines + missingNewline(lines)
}

// lastURL passes over a URL in the title of a link.
func lastURL(line string) []string {
	urls := slices.Collect(urlsIn(line))
	return urls[max(0, len(urls)-1):]
}

// key is that of the source which a citation is of.
func (c citation) key() string {
	if len(c.urls) > 0 {
		return urlKey(c.urls[0])
	}
	return c.text
}
