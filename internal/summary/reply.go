package summary

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// maxReplyChars keeps a runaway reply from the Markdown parser, which is slow on some inputs.
const maxReplyChars = 20000

var (
	thinking = lazyRegexp(`(?is)^.*</think(?:ing)?>|<think(?:ing)?>.*$`)
	// An address ends at a space or at CJK text, and leaves the sentence its punctuation.
	address  = lazyRegexp(`(?i) ?[(<]?\b(?:[a-z][a-z0-9+.-]*://|www\.|mailto:)(?:[!-~]*[\w/=#&%-])?[)>]?`)
	wikiLink = lazyRegexp(`!?\[\[(?:[^\]|]*\|)?([^\]]*)\]\]`)
)

// plainReply reduces what a model wrote to one line of text with no address in
// it: an item can talk a model into writing any link it likes.
func plainReply(reply string) string {
	reply = prose.Truncate(thinking().ReplaceAllString(reply, ""), maxReplyChars)
	var rendered strings.Builder
	// Raw HTML is let through only to be read as text, which keeps the <T> of "Vec<T>".
	markdown := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe()))
	if markdown.Convert([]byte(reply), &rendered) != nil {
		return ""
	}
	text := ""
	for block := range prose.Blocks(rendered.String()) {
		line := wikiLink().ReplaceAllString(block.Text, "$1")
		if line = prose.Clean(address().ReplaceAllString(line, "")); countWords(line) > 0 {
			text = appendSentence(text, line)
		}
	}
	return text
}
