package mail

import (
	"bytes"
	"strings"

	"github.com/emersion/go-message"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// maxLabel is the most bytes in the text of a link that is a button, and no part of a sentence.
const maxLabel = 50

var (
	addressInText    = lazy.Regexp(`(?i)(?:[<\[(] ?)?(https?://[^\s<>"\]]*[^\s<>"\]).,:;!?])(?: ?[>\])])?`)
	offersWebVersion = lazy.Regexp(`\b(?:view|read|open)(?: (?:this|it|the|e-?mail|post|issue|newsletter))* ` +
		`(?:online|(?:in|on) (?:[a-z]+ )?(?:browser|web))\b|\b(?:web|online) version\b`)
)

// cleaner rewrites the text of one message without its pictures, and without what names its reader.
type cleaner struct {
	owner   owner
	leaving []string // the addresses that end the subscription
	subject string
	domain  string // the sender's
	post    string // the public address of what the message says, once that is known

	out    bytes.Buffer
	before string  // the last text that was written
	anchor *anchor // the link that is open, if one is
}

type anchor struct {
	address string
	start   int    // of its content in out
	lead    string // the text before it
	text    string
}

func newCleaner(header message.Header, subject, sender string, owner owner) *cleaner {
	_, host, _ := strings.Cut(sender, "@")
	c := &cleaner{owner: owner, subject: subject, domain: link.DomainOf("https://" + host)}
	for _, found := range addressInText().FindAllStringSubmatch(decodedField(header, "List-Unsubscribe"), -1) {
		c.leaving = append(c.leaving, found[1])
	}
	for _, found := range addressInText().FindAllStringSubmatch(header.Get("List-Post")+header.Get("Archived-At"), -1) {
		c.notePost(c.publicForm(found[1]))
	}
	return c
}

// notePost keeps the first address that is a page's, and not a whole site's.
func (c *cleaner) notePost(address string) {
	parsed, err := link.Parse(address)
	if err == nil && c.post == "" && strings.Trim(parsed.Path, "/")+parsed.RawQuery != "" {
		c.post = address
	}
}

// clean takes HTML from which prose.VisibleHTML has removed what cannot be seen.
func (c *cleaner) clean(fragment string) string {
	tokens := html.NewTokenizer(strings.NewReader(fragment))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		switch token.Type {
		case html.TextToken:
			c.text(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			c.tag(token)
		default:
		}
	}
	c.closeAnchor()
	// This comes last, since mailers cut an address up with tags to keep it from becoming a link.
	return c.owner.hideIn(c.out.String())
}

func (c *cleaner) text(text string) {
	text = prose.Visible(text)
	if strings.TrimSpace(text) == "" {
		c.out.WriteString(text)
		return
	}
	c.out.WriteString(html.EscapeString(c.cleanAddresses(text)))
	c.before = text
	if c.anchor != nil && len(c.anchor.text) <= len(c.subject)+maxLabel {
		c.anchor.text += text
	}
}

func (c *cleaner) tag(token html.Token) {
	switch token.DataAtom {
	case atom.A:
		c.closeAnchor()
		if token.Type == html.StartTagToken {
			c.anchor = &anchor{address: prose.Attribute(token.Attr, "href"), start: c.out.Len(), lead: c.before}
		}
	case atom.Img:
		// A picture that is a link is a logo or a button.
		if c.anchor == nil {
			c.text(" " + prose.DescribePicture(prose.Attribute(token.Attr, "alt"), "") + " ")
		}
	case 0, atom.Span, atom.Font, atom.Wbr, atom.Iframe, atom.Base, atom.Html, atom.Body:
	default:
		if prose.IsBlock(token.DataAtom) {
			c.before = ""
		}
		// Attributes are most of a newsletter's bytes, and several kinds can hold an address.
		kept := token.Attr[:0]
		for _, attribute := range token.Attr {
			isShape := attribute.Key == "role" || attribute.Key == "start" || strings.HasSuffix(attribute.Key, "span")
			if isShape && len(attribute.Val) <= len("presentation") {
				kept = append(kept, attribute)
			}
		}
		token.Attr = kept
		c.out.WriteString(token.String())
	}
}

// closeAnchor makes a link of what was written since the anchor opened, now that its text is known.
func (c *cleaner) closeAnchor() {
	opened := c.anchor
	if opened == nil {
		return
	}
	c.anchor = nil
	content := string(c.out.Bytes()[opened.start:])
	label := strings.ToLower(prose.Clean(opened.text))
	address := c.publicForm(opened.address)
	if len(label) <= maxLabel {
		address = c.inContext(address, opened.lead, label)
		// Such a button would open every excerpt.
		if !strings.Contains(content, "<") && offersWebVersion().MatchString(label) {
			c.out.Truncate(opened.start)
			return
		}
	}
	if address == "" || label == "" {
		return
	}
	// A round-up's subject is often the headline of somebody else's article.
	if strings.EqualFold(label, c.subject) && link.DomainOf(address) == c.domain {
		c.notePost(address)
	}
	c.out.Truncate(opened.start)
	c.out.WriteString(`<a href="` + html.EscapeString(address) + `">` + content + "</a>")
}

// inContext goes by a link's text and the words that lead up to it, as in "To unsubscribe, click here".
// It returns "" for a link that ends the subscription, and notes one that offers the message on the web.
func (c *cleaner) inContext(address, lead, label string) string {
	words := strings.ToLower(lead[max(0, len(lead)-maxLabel):]) + label
	if address == "" || speaksOfLeaving().MatchString(words) {
		return ""
	}
	if offersWebVersion().MatchString(words) {
		c.notePost(address)
	}
	return address
}

// cleanAddresses gives each address that is written out in a text its public form, or removes it.
func (c *cleaner) cleanAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	var cleaned strings.Builder
	copied := 0
	for _, at := range addressInText().FindAllStringSubmatchIndex(text, -1) {
		lead := text[copied:at[0]]
		cleaned.WriteString(lead)
		if copied == 0 && strings.TrimSpace(lead) == "" {
			lead = c.before // it has a line to itself
		}
		copied = at[1]

		opening, closing := text[at[0]:at[2]], text[at[3]:at[1]]
		address := c.inContext(c.publicForm(text[at[2]:at[3]]), lead, "")
		if address != "" || opening == "" || closing == "" {
			cleaned.WriteString(opening + address + closing)
		}
	}
	return cleaned.String() + text[copied:]
}
