package deliver

import (
	"net/url"
	"slices"
	"strings"
)

// The values of deliver.format.
const (
	Slack      = "slack"
	Discord    = "discord"
	Telegram   = "telegram"
	Ntfy       = "ntfy"
	GoogleChat = "googlechat"
	Feishu     = "feishu"
	DingTalk   = "dingtalk"
	WeCom      = "wecom"
	Teams      = "teams"
	JSON       = "json"
)

// Formats lists the values of deliver.format.
func Formats() []string {
	return []string{Slack, Discord, Telegram, Ntfy, GoogleChat, Feishu, DingTalk, WeCom, Teams, JSON}
}

// IsFormat reports whether name stands for one of Formats.
func IsFormat(name string) bool { return slices.Contains(Formats(), formatNamed(name)) }

// formatNamed reads a service's name as people write it, such as "Google Chat".
func formatNamed(name string) string {
	name = strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	switch name {
	case "gchat":
		return GoogleChat
	case "lark":
		return Feishu
	case "microsoftteams", "msteams":
		return Teams
	}
	return name
}

// formatOf recognises the addresses that each service hands out. Any other gets JSON.
func formatOf(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	within := func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
	switch {
	case within("hooks.slack.com"), within("hooks.slack-gov.com"):
		// Slack's workflow triggers take variables that their owner defines, and no markup.
		if strings.HasPrefix(address.Path, "/triggers/") || strings.HasPrefix(address.Path, "/workflows/") {
			return JSON
		}
		return Slack
	case within("discord.com"), within("discordapp.com"):
		return Discord
	case within("api.telegram.org"):
		return Telegram
	case strings.HasPrefix(host, "ntfy."):
		return Ntfy
	case within("chat.googleapis.com"):
		return GoogleChat
	case within("open.feishu.cn"), within("open.larksuite.com"), within("open.larkoffice.com"):
		return Feishu
	case within("oapi.dingtalk.com"), within("oapi.dingtalk.io"):
		return DingTalk
	case within("qyapi.weixin.qq.com"):
		return WeCom
	case within("api.powerplatform.com"), within("logic.azure.com"), within("webhook.office.com"):
		return Teams
	}
	return JSON
}

// chatService is what we must know to split a digest for one service.
type chatService struct {
	markup   markup
	maxChars int // of the text with its markup, in UTF-16 units
	maxBytes int // of the whole request body
}

// The limits are the documented ones, less some room for a signature.
func serviceFor(format string) chatService {
	const noLimit = 1 << 20
	switch format {
	case Slack:
		return chatService{markup: slackMarkup(), maxChars: 4000, maxBytes: noLimit}
	case Discord:
		return chatService{markup: discordMarkup(), maxChars: 2000, maxBytes: noLimit}
	case Telegram:
		return chatService{markup: telegramMarkup(), maxChars: 4096, maxBytes: noLimit}
	case GoogleChat:
		return chatService{markup: googleChatMarkup(), maxChars: 4096, maxBytes: 32000}
	case Feishu:
		return chatService{markup: plainMarkup(), maxChars: noLimit, maxBytes: 19000}
	case DingTalk:
		return chatService{markup: simpleMarkdown("  \n"), maxChars: 4000, maxBytes: 19000}
	case WeCom:
		return chatService{markup: simpleMarkdown("\n"), maxChars: noLimit, maxBytes: 4096}
	case Teams:
		return chatService{markup: teamsMarkup(), maxChars: 10000, maxBytes: 20000}
	}
	// ntfy's push to a phone holds the text twice, as JSON, in 4,000 bytes.
	return chatService{markup: plainMarkup(), maxChars: noLimit, maxBytes: 1500}
}

// payload returns the JSON body of one message.
func (r *Receiver) payload(part Part) object {
	switch r.format {
	case Slack:
		return object{"text": part.text, "unfurl_links": false, "unfurl_media": false}
	case Discord:
		const suppressEmbeds = 1 << 2
		return object{"content": part.text, "allowed_mentions": object{"parse": []string{}}, "flags": suppressEmbeds}
	case Telegram:
		return object{
			"chat_id":              r.address.Query().Get("chat_id"),
			"text":                 part.text,
			"parse_mode":           "HTML",
			"link_preview_options": object{"is_disabled": true},
		}
	case GoogleChat:
		return object{"text": part.text} // it refuses any field that it does not know
	case Feishu:
		return object{"msg_type": "text", "content": object{"text": part.text}}
	case DingTalk:
		return object{"msgtype": "markdown", "markdown": object{"title": part.title, "text": part.text}}
	case WeCom:
		return object{"msgtype": "markdown", "markdown": object{"content": part.text}}
	case Teams:
		// A workflow answers 202 to anything, and then drops all but adaptive cards.
		card := object{"contentType": "application/vnd.microsoft.card.adaptive", "content": adaptiveCard(part.text)}
		return object{"type": "message", "attachments": []object{card}}
	}
	if part.day == "" {
		return object{"text": part.text}
	}
	return object{"text": part.text, "date": part.day}
}

// adaptiveCard gives each line a block of its own, because Teams runs the lines of one block together.
func adaptiveCard(text string) object {
	var blocks []object
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		spacing := "Medium"
		for line := range strings.SplitSeq(paragraph, "\n") {
			// With an ordinary space after its number, each story would begin a new list at 1.
			number, rest, found := strings.Cut(line, ". ")
			if found && strings.Trim(number, "0123456789") == "" {
				line = number + ".\u00a0" + rest
			}
			blocks = append(blocks, object{"type": "TextBlock", "text": line, "wrap": true, "spacing": spacing})
			spacing = "None"
		}
	}
	return object{"type": "AdaptiveCard", "version": "1.2", "body": blocks, "msteams": object{"width": "Full"}}
}
