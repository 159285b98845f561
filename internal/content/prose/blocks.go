package prose

import (
	"bytes"
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// BlockKind says what a block of text is to a reader.
type BlockKind int

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	ListItem
	Code
	Aside // captions, tables, navigation and controls
)

// Block is the clean text between two block-level tags or line breaks.
type Block struct {
	Kind BlockKind
	Text string
}

// maxLabel is the length up to which a body that is all link is a label, such as "Comments" or "Read more".
const maxLabel = 24

// labelLength counts characters, but one of Chinese or Japanese as three, since it says as much.
func labelLength(label string) int {
	length := 0
	for _, r := range label {
		length++
		if text.IsCJK(r) {
			length += 2
		}
	}
	return length
}

// Text returns the visible text of an HTML fragment as one clean line.
func Text(fragment string) string {
	return Excerpt(fragment, math.MaxInt)
}

// Excerpt is Text cut to limit characters. It reads no further than it must.
func Excerpt(fragment string, limit int) string {
	var text strings.Builder
	characters := 0
	for block := range Blocks(fragment) {
		if text.Len() > 0 {
			text.WriteByte(' ')
			characters++
		}
		text.WriteString(block.Text)
		characters += utf8.RuneCountInString(block.Text)
		if characters > limit {
			break
		}
	}
	return Truncate(text.String(), limit)
}

// Blocks yields the visible text of an HTML fragment in reading order. A link's
// label alone is no text. A fragment with no text yields what its pictures and players say.
func Blocks(fragment string) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		media := readText(fragment, yield)
		for _, block := range media {
			if !yield(block) {
				return
			}
		}
	}
}

// HasText reports whether a fragment holds more than pictures, players and a link's label.
func HasText(fragment string) bool {
	found := false
	readText(fragment, func(Block) bool {
		found = true
		return false
	})
	return found
}

// readText yields the blocks of text. If there is none, it returns the descriptions of the fragment's media.
func readText(fragment string, yield func(Block) bool) (media []Block) {
	var waiting []Block // until it is certain that they are more than a label
	linked := 0
	hasText := false
	readBlocks(fragment, func(block textBlock) bool {
		if block.isMedia {
			media = append(media, block.Block)
			return true
		}
		waiting = append(waiting, block.Block)
		if !hasText && !block.hasUnlinked {
			linked += labelLength(block.Text)
		}
		hasText = hasText || block.hasUnlinked || linked > maxLabel
		if !hasText {
			return true
		}
		for _, ready := range waiting {
			if !yield(ready) {
				return false
			}
		}
		waiting = waiting[:0]
		return true
	})
	if hasText {
		return nil
	}
	return media
}

type textBlock struct {
	Block
	hasUnlinked bool // some of its text is outside links
	isMedia     bool // it describes a picture or player
}

// readBlocks gathers the pieces of a fragment into blocks, until yield returns false.
func readBlocks(fragment string, yield func(textBlock) bool) {
	var block textBlock
	var text []byte
	more := true
	finishBlock := func() {
		block.Text = Clean(string(text))
		if block.Text != "" {
			more = yield(block)
		}
		block = textBlock{}
		text = text[:0]
	}
	walk(fragment, func(p piece) bool {
		switch {
		case p.kind == textPiece && !p.struck:
			text = append(text, p.text...)
			if strings.TrimSpace(p.text) != "" {
				block.Kind = p.block
				block.hasUnlinked = block.hasUnlinked || !p.linked
			}
		case p.kind == newlinePiece && !bytes.HasSuffix(bytes.TrimRight(text, " \t"), []byte("\n")):
			text = append(text, '\n') // plain text is often wrapped in mid-sentence, so only an empty line ends a block
		case breaksLine(p.tag) && len(text) > 0:
			finishBlock()
		case p.kind == mediaPiece && p.text != "":
			more = yield(textBlock{Block: Block{Kind: Aside, Text: p.text}, isMedia: true})
		}
		return more
	})
	if more {
		finishBlock()
	}
}
