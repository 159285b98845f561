package deliver

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const zeroWidthSpace = "\u200b"

// markup is how one receiver writes rich text. Each function gets untrusted
// text, and addresses that hold no space, quote, bracket or bar.
type markup struct {
	text      func(text string) string
	bold      func(escaped string) string
	link      func(text, url string) string
	address   func(url string) string
	lineBreak string
}

func (m markup) write(lines block) string {
	written := make([]string, len(lines))
	for i, line := range lines {
		for _, span := range line.spans {
			written[i] += m.writeSpan(span)
		}
		if line.heading {
			written[i] = m.bold(written[i])
		}
	}
	return strings.Join(written, m.lineBreak)
}

func (m markup) writeSpan(s span) string {
	// Some receivers make a mention of any @name, in whatever markup.
	text := strings.ReplaceAll(withoutAddresses(s.text), "@", "@"+zeroWidthSpace)
	url := encodeBroadcasts(s.url)
	switch {
	case url == "":
		return m.text(text)
	case text == "":
		return m.address(url)
	}
	return m.link(text, url)
}

// addressSign matches what chat apps know an address by: the end of a scheme,
// a dot before the letters of a domain, and an IP address.
var addressSign = lazy.Regexp(`://|[.]\pL\pL|\b(?:\d{1,3}[.]){3}\d{1,3}\b`)

// withoutAddresses keeps a chat app from making a link of anything in a text, which looks the same afterwards.
func withoutAddresses(text string) string {
	breaks := strings.NewReplacer(".", "."+zeroWidthSpace, ":", ":"+zeroWidthSpace)
	return addressSign().ReplaceAllStringFunc(text, breaks.Replace)
}

// encodeBroadcasts covers receivers that look for these names even inside a URL.
func encodeBroadcasts(url string) string {
	for _, name := range []string{"everyone", "here", "channel", "all"} {
		url = strings.ReplaceAll(url, "@"+name, "%40"+name)
	}
	return url
}

func unchanged(text string) string { return text }

func between(open, end string) func(string) string {
	return func(text string) string { return open + text + end }
}

// Most receivers have no way to escape their markup. For those, a sign that
// would be read as markup gives way to a character that looks like it.
const (
	markupSigns = "<>[]*_~`|"
	lookAlikes  = "＜＞［］∗＿∼ˋ∣"
)

// replacing returns a function that swaps these signs for their look-alikes.
func replacing(signs string) func(string) string {
	var pairs []string
	for _, sign := range signs {
		lookAlike := []rune(lookAlikes)[strings.IndexRune(markupSigns, sign)]
		pairs = append(pairs, string(sign), string(lookAlike))
	}
	return strings.NewReplacer(pairs...).Replace
}

func escapeEntities(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// withoutEmphasis defuses the marks of Slack and Google Chat. They count only at
// the start of a word, so snake_case and 2*3 stay as they are.
func withoutEmphasis(text string) string {
	const marks = "*_~`"
	replace := replacing(marks)
	words := strings.Split(text, " ")
	for i, word := range words {
		start := strings.TrimLeft(word, `("'“‘`)
		if len(start) > 1 && strings.ContainsAny(start[:1], marks) {
			words[i] = replace(word)
		}
	}
	return strings.Join(words, " ")
}

func slackMarkup() markup {
	text := func(text string) string { return escapeEntities(withoutEmphasis(text)) }
	return markup{
		text:      text,
		bold:      between("*", "*"),
		link:      func(label, url string) string { return "<" + escapeEntities(url) + "|" + text(label) + ">" },
		address:   escapeEntities,
		lineBreak: "\n",
	}
}

// googleChatMarkup is Slack's, but Google Chat decodes no entities.
func googleChatMarkup() markup {
	withoutBrackets := replacing("<>[]")
	text := func(text string) string { return withoutBrackets(withoutEmphasis(text)) }
	return markup{
		text:      text,
		bold:      between("*", "*"),
		link:      func(label, url string) string { return "<" + url + "|" + text(label) + ">" },
		address:   unchanged,
		lineBreak: "\n",
	}
}

func telegramMarkup() markup {
	return markup{
		text: escapeEntities,
		bold: between("<b>", "</b>"),
		link: func(label, url string) string {
			return `<a href="` + escapeEntities(url) + `">` + escapeEntities(label) + "</a>"
		},
		address:   escapeEntities,
		lineBreak: "\n",
	}
}

func discordMarkup() markup {
	// Inside a link's label Discord shows backslashes, and does not obey them.
	label := replacing(markupSigns)
	return markup{
		text:      escapeWithBackslashes,
		bold:      between("**", "**"),
		link:      func(text, url string) string { return markdownLink(label(text), url) },
		address:   unchanged,
		lineBreak: "\n",
	}
}

func escapeWithBackslashes(text string) string {
	var out strings.Builder
	for i, r := range text {
		opensHeading := r == '#' && i == 0
		if strings.ContainsRune(markupSigns, r) || r == '\\' || opensHeading {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// simpleMarkdown is for the services that read a little Markdown, and no backslash escapes.
func simpleMarkdown(lineBreak string) markup {
	text := replacing("<>[]*~`")
	return markup{
		text:      text,
		bold:      between("**", "**"),
		link:      func(label, url string) string { return markdownLink(text(label), url) },
		address:   unchanged,
		lineBreak: lineBreak,
	}
}

// teamsMarkup also defuses _emphasis_, and the {{DATE(…)}} functions of adaptive cards.
func teamsMarkup() markup {
	simple := simpleMarkdown("\n")
	defuse := func(text string) string { return strings.ReplaceAll(withoutEmphasis(text), "{", "{"+zeroWidthSpace) }
	teams := simple
	teams.text = func(text string) string { return simple.text(defuse(text)) }
	teams.link = func(label, url string) string { return simple.link(defuse(label), url) }
	// A card does not make a bare address a link.
	teams.address = func(url string) string {
		return simple.link(url, strings.NewReplacer("(", "%28", ")", "%29").Replace(url))
	}
	return teams
}

// markdownLink keeps a backslash at the end of the label from escaping its bracket.
func markdownLink(label, url string) string {
	return "[" + strings.ReplaceAll(label, `\`, "＼") + "](" + url + ")"
}

// plainMarkup spells each address out. Feishu reads <at> tags and Markdown links even in plain text.
func plainMarkup() markup {
	withoutTags := replacing("<")
	text := func(text string) string { return strings.ReplaceAll(withoutTags(text), "](", "] (") }
	return markup{
		text:      text,
		bold:      unchanged,
		link:      func(label, url string) string { return text(label) + " " + url },
		address:   unchanged,
		lineBreak: "\n",
	}
}
