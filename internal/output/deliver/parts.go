package deliver

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"
	"unicode/utf16"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const maxTitleChars = 100

// Part is one message of a digest.
type Part struct {
	// Key is the same whenever this part of this text goes to this receiver. A
	// caller that stores the keys of the parts that arrived repeats none of them.
	Key string

	// Cut is set when the part leaves some of the digest out, which only the json format does.
	Cut bool

	day   string
	title string
	text  string // in the receiver's markup
}

// Split turns a digest's Markdown into the messages that the receiver takes, in order.
// day is "" for a message that is no digest.
func (r *Receiver) Split(day, markdown string) []Part {
	var parts []Part
	if r.format == JSON {
		parts = []Part{jsonPart(day, markdown)}
	} else {
		parts = r.chatParts(markdown)
	}
	for i, part := range parts {
		parts[i].Key = shortHash(fmt.Sprintf("%q %q", r.address, part.title+part.text))
	}
	return parts
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}

// bytesOf returns what a part counts for against its service's limit.
func (r *Receiver) bytesOf(part Part) int {
	if r.format == Ntfy {
		pushed, _ := json.Marshal(part.text)
		return len(pushed)
	}
	return len(r.request(part, time.Time{}).Body)
}

// chatParts fills each message with as many whole stories as fit.
func (r *Receiver) chatParts(markdown string) []Part {
	title, blocks := readDigest(markdown)
	title = prose.Truncate(title, maxTitleChars)
	fits := func(text string) bool {
		part := r.chatPart(title+" (999/999)", text)
		chars := len(utf16.Encode([]rune(part.text)))
		return chars <= r.maxChars && r.bytesOf(part) <= r.maxBytes
	}

	texts := []string{""}
	for _, piece := range writeToFit(blocks, r.markup, fits) {
		last := len(texts) - 1
		joined := texts[last] + "\n\n" + piece
		switch {
		case texts[last] == "":
			texts[last] = piece
		case fits(joined):
			texts[last] = joined
		default:
			texts = append(texts, piece)
		}
	}

	parts := make([]Part, len(texts))
	for i, text := range texts {
		numbered := title
		if len(texts) > 1 {
			numbered = fmt.Sprintf("%s (%d/%d)", title, i+1, len(texts))
		}
		parts[i] = r.chatPart(numbered, text)
	}
	return parts
}

// chatPart gives every message the title, because Feishu and DingTalk bots can
// be set to refuse a message that lacks a keyword. ntfy shows the title by itself.
func (r *Receiver) chatPart(title, text string) Part {
	if r.format != Ntfy {
		text = r.markup.write(block{{heading: true, spans: []span{{text: title}}}}) + "\n\n" + text
	}
	return Part{title: title, text: text}
}

// writeToFit writes each block, in several pieces if it is too long for a message of its own.
func writeToFit(blocks []block, style markup, fits func(string) bool) []string {
	var pieces []string
	for _, whole := range blocks {
		text := style.write(whole)
		halves := whole.halve()
		if len(halves) == 1 || fits(text) {
			pieces = append(pieces, text)
		} else {
			pieces = append(pieces, writeToFit(halves, style, fits)...)
		}
	}
	return pieces
}
