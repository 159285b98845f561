package mail

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"mime"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-message"
	"golang.org/x/net/html/charset"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// maxNesting is deeper than a forwarded digest of forwarded messages.
const maxNesting = 12

const cutNotice = "<p>(The rest is left out: the message passes the size limit.)</p>"

// listFields are what mailing lists and newsletters put in a header. Some have only one of them.
var listFields = []string{"List-Id", "List-Unsubscribe", "List-Post"}

var errNoHeader = errors.New("its header is damaged")

func isListMail(data []byte) bool {
	entity, err := readEntity(bytes.NewReader(withoutEnvelope(data)))
	return err == nil && slices.ContainsFunc(listFields, entity.Header.Has)
}

// withoutEnvelope drops the "From " line with which some delivery programs begin a file.
func withoutEnvelope(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if bytes.HasPrefix(data, []byte("From ")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return data
}

// readEntity leaves text in its character set, for prose.Decode. go-message's own tables would slow every start.
func readEntity(source io.Reader) (*message.Entity, error) {
	entity, _ := message.Read(source)
	if entity == nil {
		return nil, errNoHeader
	}
	return entity, nil
}

// Item returns a message as an item, and whether the size limit has cost it some text.
// login is the name under which the mailbox was opened, which is often the owner's address.
func (m Message) Item(login string) (item feed.Item, cut bool, err error) {
	entity, err := readEntity(bytes.NewReader(withoutEnvelope(m.Data)))
	if err != nil {
		return item, false, err
	}
	header := entity.Header
	name, address := senderOf(header)
	subject := decodedField(header, "Subject")

	parts := &partReader{owner: ownerOf(header, login)}
	text := parts.text(entity, 0)
	body := newCleaner(header, subject, address, parts.owner)
	fragment, shortened := prose.Shorten(body.clean(text))
	isMultipart := strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "multipart/")
	if m.Cut && (!isMultipart || parts.endedEarly || text == "") {
		cut = true
		fragment += cutNotice
	}

	// Some programs give every message the same Message-ID, or none.
	identity := []string{header.Get("Message-Id"), address, subject, header.Get("Date")}
	if identity[0] == "" || identity[3] == "" {
		identity = append(identity, prose.Text(fragment))
	}
	name = prose.Truncate(parts.owner.hideIn(cmp.Or(name, address, "Unknown sender")), feed.MaxFeedName)
	return feed.Item{
		GUID:      sumOf(strings.Join(identity, "\n")),
		Title:     prose.Truncate(parts.owner.hideIn(body.cleanAddresses(subject)), feed.MaxTitle),
		Link:      body.post,
		Extras:    feed.Extras{Author: name, Sender: sumOf("from " + cmp.Or(address, name))},
		Published: cmp.Or(date.Parse(prose.Clean(header.Get("Date"))), m.Received.UTC().Truncate(time.Second)),
		Body:      feed.HTMLBody(fragment),
	}, cut || shortened, nil
}

func sumOf(text string) string { return fmt.Sprintf("%x", feed.Sum(text)) }

// decodedField returns a field as one line of text. One that is not encoded as it should be has the body's charset.
func decodedField(header message.Header, key string) string {
	_, parameters, _ := header.ContentType()
	raw := string(prose.Decode([]byte(header.Get(key)), parameters["charset"]))
	decoder := mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	decoded, _ := decoder.DecodeHeader(raw)
	return prose.Clean(cmp.Or(decoded, raw))
}

// senderOf takes the From field as it comes, since net/mail refuses a name such as `Rust, weekly` without quotes.
func senderOf(header message.Header) (name, address string) {
	from := decodedField(header, "From")
	for _, found := range mailAddress().FindAllString(from, -1) {
		address = strings.ToLower(found)
	}
	name, _, hasBrackets := cutLast(from, "<")
	if !hasBrackets {
		_, name, _ = strings.Cut(strings.TrimSuffix(from, ")"), "(")
	}
	name = strings.TrimSpace(name)
	if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `\`, "")
	}
	return name, address
}

// partReader gathers the text of a message's parts.
type partReader struct {
	owner      owner // it learns from the messages that are enclosed
	endedEarly bool  // a part with text was cut off
}

// text returns what a mail program would show of an entity, as HTML.
func (r *partReader) text(entity *message.Entity, depth int) string {
	kind, parameters, _ := entity.Header.ContentType()
	kind, _, _ = strings.Cut(strings.ToLower(kind), ";") // a field that cannot be parsed comes back whole
	disposition, _, _ := entity.Header.ContentDisposition()
	switch {
	case depth > maxNesting:
		return ""
	case strings.HasPrefix(kind, "multipart/"):
		return r.textOfParts(entity, kind == "multipart/alternative", depth)
	case kind == "message/rfc822":
		enclosed, err := readEntity(entity.Body)
		if err != nil {
			return ""
		}
		r.owner = append(r.owner, ownerOf(enclosed.Header, "")...)
		return r.text(enclosed, depth+1)
	case (disposition == "attachment" && depth > 0) || (kind != "text/html" && kind != "text/plain"):
		return ""
	}

	data, err := io.ReadAll(entity.Body)
	if err != nil {
		r.endedEarly = true
	}
	if kind == "text/html" {
		return prose.VisibleHTML(feed.PageText(data, parameters["charset"]))
	}
	return plainToHTML(string(prose.Decode(data, parameters["charset"])), parameters)
}

// textOfParts joins the parts. Of alternatives it takes the last that has text, which is the richest.
func (r *partReader) textOfParts(entity *message.Entity, areAlternatives bool, depth int) string {
	parts := entity.MultipartReader()
	if parts == nil {
		return ""
	}
	var texts []string
	for {
		part, _ := parts.NextPart()
		if part == nil {
			break
		}
		texts = append(texts, r.text(part, depth+1))
	}
	if !areAlternatives {
		return strings.Join(texts, "")
	}
	for _, text := range slices.Backward(texts) {
		if prose.HasText(text) {
			return text
		}
	}
	return ""
}

func plainToHTML(text string, parameters map[string]string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	// In flowed text, a line that ends in a space goes on in the next.
	if strings.EqualFold(parameters["format"], "flowed") {
		joint := " "
		if strings.EqualFold(parameters["delsp"], "yes") {
			joint = ""
		}
		text = strings.ReplaceAll(text, " \n", joint)
	}
	return "<p>" + strings.NewReplacer("\n\n", "</p><p>", "\n", "<br>").Replace(html.EscapeString(text)) + "</p>"
}
