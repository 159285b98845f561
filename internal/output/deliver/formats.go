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

// service is what we must know to write for one kind of receiver.
type service struct {
	format  string
	aliases string // other names that people write for it
	domains string // of the addresses that it hands out
	markup  markup
	// The limits are the documented ones, less some room for a signature.
	maxChars int // of the text with its markup, in UTF-16 units
	maxBytes int // of the whole request body
}

const noLimit = 1 << 20

var services = []service{
	{Slack, "", "hooks.slack.com hooks.slack-gov.com", slackMarkup, 4000, noLimit},
	{Discord, "", "discord.com discordapp.com", discordMarkup, 2000, noLimit},
	{Telegram, "", "api.telegram.org", telegramMarkup, 4096, noLimit},
	{Ntfy, "", "", plainMarkup, noLimit, 1500}, // its push to a phone holds the text twice, as JSON, in 4,000 bytes
	{GoogleChat, "gchat", "chat.googleapis.com", googleChatMarkup, 4096, 32000},
	{Feishu, "lark", "open.feishu.cn open.larksuite.com open.larkoffice.com", plainMarkup, noLimit, 19000},
	{DingTalk, "", "oapi.dingtalk.com oapi.dingtalk.io", simpleMarkdown("  \n"), 4000, 19000},
	{WeCom, "", "qyapi.weixin.qq.com", simpleMarkdown("\n"), noLimit, 4096},
	{Teams, "microsoftteams msteams", "api.powerplatform.com logic.azure.com webhook.office.com",
		teamsMarkup, 10000, 20000},
	{format: JSON},
}

// Formats lists the values of deliver.format.
func Formats() (formats []string) {
	for _, s := range services {
		formats = append(formats, s.format)
	}
	return formats
}

// IsFormat reports whether name stands for one of Formats.
func IsFormat(name string) bool { return serviceNamed(name).format != "" }

// serviceNamed reads a name as people write it, such as "Google Chat". An unknown one gives the zero service.
func serviceNamed(name string) service {
	name = strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	for _, s := range services {
		if name == s.format || slices.Contains(strings.Fields(s.aliases), name) {
			return s
		}
	}
	return service{}
}

// formatOf recognises the addresses that each service hands out. Any other gets JSON.
func formatOf(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	if strings.HasPrefix(host, "ntfy.") {
		return Ntfy
	}
	isWithin := func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }
	// Slack's workflow triggers take variables that their owner defines, and no markup.
	isTrigger := strings.HasPrefix(address.Path, "/triggers/") || strings.HasPrefix(address.Path, "/workflows/")
	for _, s := range services {
		if slices.ContainsFunc(strings.Fields(s.domains), isWithin) && (s.format != Slack || !isTrigger) {
			return s.format
		}
	}
	return JSON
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
