package deliver

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const zeroWidthSpace = "\u200b"

// markup is how one receiver writes rich text. An address holds no space, quote, bracket or bar.
type markup struct {
	// These make untrusted text, a link's label and an address safe. A nil label is escaped as text.
	text, label, url escapes
	// These are formats. A link has its label and then its address.
	bold, link string
	// needsLinks is for a receiver that does not make a link of a bare address.
	needsLinks bool
	lineBreak  string
}

// escapes are applied in turn.
type escapes []func(string) string

func (e escapes) apply(text string) string {
	for _, escape := range e {
		text = escape(text)
	}
	return text
}

const markdownLink = "[%s](%s)"

var (
	slackMarkup = markup{
		text: escapes{withoutEmphasis, escapeEntities},
		url:  escapes{escapeEntities},
		bold: "*%s*", link: "<%[2]s|%[1]s>", lineBreak: "\n",
	}
	// Google Chat's is Slack's, but it decodes no entities.
	googleChatMarkup = markup{
		text: escapes{withoutEmphasis, replacing("<>[]")},
		bold: "*%s*", link: "<%[2]s|%[1]s>", lineBreak: "\n",
	}
	telegramMarkup = markup{
		text: escapes{escapeEntities}, url: escapes{escapeEntities},
		bold: "<b>%s</b>", link: `<a href="%[2]s">%[1]s</a>`, lineBreak: "\n",
	}
	// Inside a link's label Discord shows backslashes, and does not obey them.
	discordMarkup = markup{
		text: escapes{escapeWithBackslashes}, label: escapes{replacing(markupSigns)},
		bold: "**%s**", link: markdownLink, lineBreak: "\n",
	}
	teamsMarkup = markup{
		text:  escapes{withoutEmphasis, withoutCardFunctions, replacing(simpleSigns)},
		label: escapes{withoutEmphasis, withoutCardFunctions, replacing(simpleSigns + `\`)},
		url:   escapes{strings.NewReplacer("(", "%28", ")", "%29").Replace},
		bold:  "**%s**", link: markdownLink, needsLinks: true, lineBreak: "\n",
	}
	// Feishu reads <at> tags and Markdown links even in plain text.
	plainMarkup = markup{
		text: escapes{replacing("<"), withoutMarkdownLinks},
		bold: "%s", link: "%s %s", lineBreak: "\n",
	}
)

// simpleMarkdown is for the services that read a little Markdown, and no backslash escapes.
// A backslash at the end of a label might escape its bracket all the same.
func simpleMarkdown(lineBreak string) markup {
	return markup{
		text: escapes{replacing(simpleSigns)}, label: escapes{replacing(simpleSigns + `\`)},
		bold: "**%s**", link: markdownLink, lineBreak: lineBreak,
	}
}

func (m markup) write(lines block) string {
	written := make([]string, len(lines))
	for i, line := range lines {
		for _, span := range line.spans {
			written[i] += m.writeSpan(span)
		}
		if line.heading {
			written[i] = fmt.Sprintf(m.bold, written[i])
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
		return m.text.apply(text)
	case text == "" && !m.needsLinks:
		return m.url.apply(url)
	}
	label := m.label
	if label == nil {
		label = m.text
	}
	return fmt.Sprintf(m.link, label.apply(cmp.Or(text, url)), m.url.apply(url))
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

// Most receivers have no way to escape their markup. For those, a sign that
// would be read as markup gives way to a character that looks like it.
const (
	markupSigns = "<>[]*_~`|\\"
	lookAlikes  = "＜＞［］∗＿∼ˋ∣＼"
	simpleSigns = "<>[]*~`"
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

func escapeWithBackslashes(text string) string {
	var out strings.Builder
	for i, r := range text {
		opensHeading := r == '#' && i == 0
		if strings.ContainsRune(markupSigns, r) || opensHeading {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// withoutCardFunctions defuses the {{DATE(…)}} of adaptive cards.
func withoutCardFunctions(text string) string {
	return strings.ReplaceAll(text, "{", "{"+zeroWidthSpace)
}

func withoutMarkdownLinks(text string) string { return strings.ReplaceAll(text, "](", "] (") }
