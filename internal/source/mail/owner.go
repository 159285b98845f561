package mail

import (
	"iter"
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
	for _, address := range addressesIn(strings.Join(written, " ")) {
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

func replaceAddresses(text string, isOwners func(address string) bool) string {
	var hidden strings.Builder
	copied := 0
	for start, address := range addressesIn(text) {
		if isOwners(address) {
			hidden.WriteString(text[copied:start] + hiddenAddress)
			copied = start + len(address)
		}
	}
	return hidden.String() + text[copied:]
}

// addressesIn yields each mail address in a text, and where it starts.
func addressesIn(text string) iter.Seq2[int, string] {
	const inDomain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"
	const inName = inDomain + "_+"
	return func(yield func(int, string) bool) {
		for from := 0; ; {
			before, after, found := strings.Cut(text[from:], "@")
			if !found {
				return
			}
			// Punctuation around an address is the sentence's.
			name := strings.TrimLeft(before[len(strings.TrimRight(before, inName)):], "._-+")
			domain := strings.TrimRight(after[:len(after)-len(strings.TrimLeft(after, inDomain))], ".-")
			at := from + len(before)
			from = at + 1 + len(domain)
			if name != "" && domain != "" && !yield(at-len(name), name+"@"+domain) {
				return
			}
		}
	}
}
