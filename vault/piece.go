package vault

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// The keys of the frontmatter that we write.
const (
	aliasesKey = "aliases"
	tagsKey    = "tags"
	summaryKey = "summary"
	sourcesKey = "sources"
)

// The key of a piece is its kind and, after a slash, what tells it from others of that kind.
// An item of a list in the frontmatter has that list's key as its kind, and its text is YAML.
const (
	entryPiece  = "entry"  // entry/ID
	nowPiece    = "now"    // one on a page, as is the summary
	prosePiece  = "prose"  // prose/CHECKSUM
	listedPiece = "listed" // listed/URL: a line of the Sources section, without its bullet
	linePiece   = "line"   // line/NUMBER: a line that is not ours, whose link we mended; Old is how it was

	pageFrame    = history.FramePrefix + "page"
	frontFrame   = history.FramePrefix + "front"
	fieldFrame   = history.FramePrefix + "field/"
	sectionFrame = history.FramePrefix + "section/"
)

func keyOf(kind, name string) string { return kind + "/" + name }

func proseKey(text string) string { return keyOf(prosePiece, checksum(text)) }

func kindOf(key string) string {
	kind, _, _ := strings.Cut(key, "/")
	return kind
}

func nameOf(key string) string {
	_, name, _ := strings.Cut(key, "/")
	return name
}

func isListKey(kind string) bool { return kind == aliasesKey || kind == tagsKey || kind == sourcesKey }

// isSource reports whether a piece is a source, in the frontmatter or in the Sources section.
func isSource(key string) bool { return kindOf(key) == sourcesKey || kindOf(key) == listedPiece }

// locate returns where a piece of the body stands, if it is as it was written.
func (d *document) locate(piece history.Piece) (span, bool) {
	within := d.wholeBody()
	switch kindOf(piece.Key) {
	case entryPiece:
		return d.findListItem(piece.Text)
	case listedPiece:
		return d.findListItem("- " + piece.Text + "\n")
	case nowPiece:
		within, _ = d.nowContent()
	}
	found, _, ok := findLines(d.body(), within, piece.Text)
	return found, ok
}

// has reports whether the page has a piece as it was written.
func (d *document) has(piece history.Piece) bool {
	kind := kindOf(piece.Key)
	if isListKey(kind) {
		return d.findItem(kind, parseInline(piece.Text)) >= 0
	}
	if kind == summaryKey {
		return piece.Text != "" && textOf(valueOf(d.root, summaryKey)) == piece.Text
	}
	_, ok := d.locate(piece)
	return ok
}

// isTaken reports whether the page has this piece, or something that stands in its place.
func (d *document) isTaken(piece history.Piece) bool {
	name := nameOf(piece.Key)
	switch kind := kindOf(piece.Key); kind {
	case entryPiece:
		return d.hasEntry(name) || d.has(piece)
	case nowPiece:
		_, hasContent := d.nowContent()
		return hasContent
	case summaryKey:
		value := valueOf(d.root, summaryKey)
		return value != nil && !isEmpty(value)
	case prosePiece:
		return d.hasParagraphs(piece.Text)
	case listedPiece:
		return d.has(piece) || keysOf(d.sectionCitations())[name]
	case sourcesKey:
		items, _ := d.list(sourcesKey)
		return d.has(piece) || keysOf(frontCitations(items))[name]
	case aliasesKey, tagsKey:
		isSame := func(item string) bool { return itemName(item) == name }
		return slices.ContainsFunc(texts(valueOf(d.root, kind)), isSame)
	}
	return true
}

// itemName is equal for two spellings of a tag or an alias.
func itemName(item string) string { return nameKey(strings.TrimPrefix(item, "#")) }

func textItem(list, item string) history.Piece {
	return history.Piece{Key: keyOf(list, itemName(item)), Text: renderInline(textNode(item), true)}
}

// insert adds a piece whose place is not taken. One that comes back has newer pieces, which it goes before.
func (d *document) insert(piece history.Piece, newer []history.Piece) (history.Spacing, error) {
	kind := kindOf(piece.Key)
	switch kind {
	case entryPiece:
		return d.addEntry(piece.Text, func(id string) bool {
			return slices.ContainsFunc(newer, func(other history.Piece) bool { return other.Key == keyOf(kind, id) })
		})
	case nowPiece:
		return d.addNow(piece.Text)
	case prosePiece:
		return d.addProse(piece.Text)
	case listedPiece:
		return d.addSourceLines([]string{piece.Text}, func(line string) bool {
			return slices.ContainsFunc(newer, func(other history.Piece) bool { return other.Text == line })
		})
	case summaryKey:
		return history.Spacing{}, d.fill(summaryKey, textNode(piece.Text), newer)
	case aliasesKey, tagsKey, sourcesKey:
		return history.Spacing{}, d.addItem(kind, parseInline(piece.Text), newer)
	}
	return history.Spacing{}, errors.New("the log of changes has a piece of the unknown kind " + kind)
}

func (d *document) addItem(list string, item *yaml.Node, newer []history.Piece) error {
	for _, other := range newer {
		if kindOf(other.Key) != list {
			continue
		}
		if place := d.findItem(list, parseInline(other.Text)); place >= 0 {
			return d.insertItem(list, place, item)
		}
	}
	return d.appendItems(list, []*yaml.Node{item}, newer)
}

// remove takes a piece out, if it is as it was written.
func (d *document) remove(piece history.Piece) bool {
	kind := kindOf(piece.Key)
	switch {
	case isListKey(kind):
		return d.removeItem(kind, parseInline(piece.Text))
	case kind == summaryKey:
		return d.replaceSummary(piece.Text, "")
	case kind == linePiece:
		return d.replace(piece, piece.Old, nil)
	case kind != prosePiece:
		piece.Spacing.BlankAbove = true // the last piece of a section takes the blank line below the heading
	}
	found, ok := d.locate(piece)
	return ok && d.removeLines(found, piece.Spacing)
}

// replace gives a piece another text, if it is as it was written.
func (d *document) replace(piece history.Piece, text string, newer []history.Piece) bool {
	kind := kindOf(piece.Key)
	if kind == summaryKey {
		return d.replaceSummary(piece.Text, text)
	}
	moves := kind == entryPiece && entryDate(text) != entryDate(piece.Text)
	if moves || isListKey(kind) || kind == listedPiece {
		edited := *d
		if !edited.remove(piece) {
			return false
		}
		if _, err := edited.insert(history.Piece{Key: piece.Key, Text: text}, newer); err != nil {
			return false
		}
		// A list that was empty for a moment keeps the frame that it had.
		wasRefilled := func(frame history.Piece) bool { return frame.Old != "" }
		edited.newFrames = slices.DeleteFunc(edited.newFrames, wasRefilled)
		*d = edited
		return true
	}
	found, ok := d.locate(piece)
	if ok && kind == entryPiece {
		text = withBullet(d.linesOf(found), text)
	}
	return ok && d.replaceLines(found, text)
}
