package mail

import (
	"slices"
	"strings"

	"github.com/emersion/go-message"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const hiddenAddress = "(your address)"

// owner is the addresses at which a message has reached the owner, as mailboxOf writes them.
type owner []string

// forwarded matches the subject of a message that was passed on by hand. Its text quotes
// the address at which it first arrived, which is now its sender's.
var forwarded = lazy.Regexp(`(?i)^(?:fwd?|wg|tr|rv|enc|转发)\s*[:：]`)

func ownerOf(header message.Header, login string) owner {
	written := []string{login}
	if forwarded().MatchString(decodedField(header, "Subject")) {
		written = append(written, header.Get("From"))
	}
	for fields := header.Fields(); fields.Next(); {
		key := strings.ToLower(fields.Key())
		switch {
		case key == "received":
			_, recipient, _ := cutLast(fields.Value(), "for ")
			if len(recipient) < len(fields.Value()) {
				written = append(written, recipient)
			}
		case key == "reply-to":
		case key == "to", key == "cc", key == "bcc", strings.HasSuffix(key, "-to"): // such as Delivered-To
			written = append(written, fields.Value())
		}
	}
	var o owner
	for _, address := range mailAddress().FindAllString(strings.Join(written, " "), -1) {
		o = append(o, mailboxOf(address))
	}
	return o
}

// mailboxOf gives the same for "Kim+news@example.org" as for "kim@example.org".
func mailboxOf(address string) string {
	name, domain, _ := strings.Cut(strings.ToLower(address), "@")
	name, _, _ = strings.Cut(name, "+")
	return name + "@" + domain
}

// isIn reports whether text has one of the addresses.
func (o owner) isIn(text string) bool { return o.hideIn(text) != text }

func (o owner) hideIn(text string) string {
	// Inside a link or another address, mailers write the @ in other ways.
	for _, mailbox := range o {
		for _, at := range []string{"%40", "="} {
			text = strings.ReplaceAll(text, strings.Replace(mailbox, "@", at, 1), hiddenAddress)
		}
	}
	return replaceAddresses(text, func(address string) bool { return slices.Contains(o, mailboxOf(address)) })
}

// withoutAddresses is for a server's own words, where any address is the owner's.
func withoutAddresses(text string) string {
	return replaceAddresses(text, func(string) bool { return true })
}

// mailAddress leaves the punctuation around an address to its sentence.
var mailAddress = lazy.Regexp(`[a-zA-Z\d][\w.+-]*@[a-zA-Z\d.-]*[a-zA-Z\d]`)

func replaceAddresses(text string, isOwners func(address string) bool) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if !strings.Contains(word, "@") {
			continue // the pattern is too slow for a whole message
		}
		words[i] = mailAddress().ReplaceAllStringFunc(word, func(address string) string {
			if isOwners(address) {
				return hiddenAddress
			}
			return address
		})
	}
	return strings.Join(words, " ")
}
