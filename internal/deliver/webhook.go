package deliver

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

const (
	// maxTextBytes fits Mattermost, whose 16,383 characters are fewer than Slack allows.
	maxTextBytes = 16000
	cutNotice    = "\n\n… (cut short; the digest file has the rest)"
)

// Webhook posts the digest of day as {"text": …, "date": …}, which Slack-style
// incoming webhooks accept. Feed text in it cannot notify anyone.
func Webhook(ctx context.Context, client *http.Client, url, day, markdown string) error {
	message := map[string]string{"text": bounded(withoutMentions(markdown)), "date": day}
	if _, err := post(ctx, client, url, message); err != nil {
		return fmt.Errorf("webhook: %w", err)
	}
	return nil
}

// FitsWebhook reports whether Webhook posts markdown whole.
func FitsWebhook(markdown string) bool { return len(withoutMentions(markdown)) <= maxTextBytes }

// mentionOrURL matches URLs too, so that the @ of https://example.com/@name is passed over.
var mentionOrURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bhttps?://[\w.:-]+/[\w./%~@?&=#+-]*|<[!#]|@`)
})

// withoutMentions breaks @name, <@U1>, <!here> and <#C1> with a zero-width space.
func withoutMentions(text string) string {
	const zeroWidthSpace = "\u200b"
	return mentionOrURL().ReplaceAllStringFunc(text, func(match string) string {
		switch match[0] {
		case '@':
			return "@" + zeroWidthSpace
		case '<':
			return "<" + zeroWidthSpace + match[1:]
		default:
			return broadcastsEncoded().Replace(match)
		}
	})
}

// broadcastsEncoded covers receivers that look for these names even inside a URL.
var broadcastsEncoded = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("@everyone", "%40everyone", "@here", "%40here", "@channel", "%40channel", "@all", "%40all")
})

// bounded cuts a long text at the end of a line, so that no link is left half written.
func bounded(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	text = text[:maxTextBytes-len(cutNotice)]
	if end := strings.LastIndexByte(text, '\n'); end > len(text)/2 {
		text = text[:end]
	}
	return strings.ToValidUTF8(text, "") + cutNotice
}
