package deliver

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const (
	// maxTextBytes fits Mattermost, the strictest of the services that take this shape.
	maxTextBytes = 16000
	cutNotice    = "\n\n… (cut short; the digest file has the rest)"
)

// jsonPart is the digest as Markdown. It is always one message, because a
// program at the other end may file each under its date.
func jsonPart(day, markdown string) Part {
	text := withoutMentions(changeText(markdown, withoutAddresses))
	if len(text) <= maxTextBytes {
		return Part{day: day, text: text}
	}
	// Cutting at the end of a line leaves no link half written.
	text = text[:maxTextBytes-len(cutNotice)]
	end := strings.LastIndexByte(text, '\n')
	if end > len(text)/2 {
		text = text[:end]
	}
	return Part{Cut: true, day: day, text: strings.ToValidUTF8(text, "") + cutNotice}
}

// mentionOrURL matches URLs too, so that the @ of https://example.com/@name is passed over.
var mentionOrURL = lazy.Regexp(`\bhttps?://[\w.:-]+/[\w./%~@?&=#+-]*|<(?:[!#]|[\w+.-]+\\?:|users/)|@`)

// withoutMentions uses a zero-width space to break @name, and what Slack-style
// receivers read in spite of a backslash: <@U1>, <!here>, <#C1> and <https://a.example|your bank>.
func withoutMentions(text string) string {
	return mentionOrURL().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '@' || match[0] == '<' {
			return match[:1] + zeroWidthSpace + match[1:]
		}
		return encodeBroadcasts(match)
	})
}
