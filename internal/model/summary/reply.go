package summary

import (
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// maxReplyChars bounds the work spent on a runaway reply.
const maxReplyChars = 20000

var (
	// A heading, a bullet or a code fence.
	blockMark = lazy.Regexp("(?m)^[ \t]*(?:#{1,6} +(.*)|[-*+•] +|```\\w*\\s*$)")
	bold      = lazy.Regexp(`\B\*{2,3}([^\s*](?:[^*]*[^\s*])?)\*{2,3}\B`)
	image     = lazy.Regexp(`!\[[^\[\]]*\]` + linkTarget)
	// Code comes first, so that what looks like a link inside it stays.
	codeOrLink = lazy.Regexp("`([^`]+)`" + `|\[([^\[\]]*)\]` + linkTarget + `|!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]`)
)

// linkTarget needs the look of an address, which "handlers[0](event)" lacks.
const linkTarget = `\([^\s()]*[:/.#](?:[^()]|\([^()]*\))*\)`

// PlainReply reduces what a model wrote to one line of text with no address in
// it: an item can talk a model into writing any link it likes. The reply is not
// parsed as Markdown, which would eat "<select>", "__init__" and "2*3*4".
func PlainReply(reply string) string {
	reply = strings.ReplaceAll(prose.Truncate(reply, maxReplyChars), "\r\n", "\n")
	reply = blockMark().ReplaceAllString(reply, "\n\n$1\n\n")
	text := ""
	for block := range strings.SplitSeq(reply, "\n\n") {
		line := bold().ReplaceAllString(prose.Clean(block), "$1")
		line = image().ReplaceAllString(line, "")
		line = codeOrLink().ReplaceAllString(line, "$1$2$3")
		line = prose.Clean(link.Remove(line))
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			text = sentence.Append(text, line)
		}
	}
	return text
}
