package web

import "github.com/rss-ingest/rss-ingest/internal/content/link"

// OwnerCheck returns nil for an address that the owner has subscribed to, and otherwise an error that
// says how they can. Only such an address may be private, or be something other than a web address.
// A nil OwnerCheck takes every address for the owner's.
type OwnerCheck func(address string) error

// Check is for an address that is about to be read with no guard, such as a mailbox.
func (o OwnerCheck) Check(address string) error {
	if o == nil {
		return nil
	}
	if err := o(address); err != nil {
		return refusal(err.Error())
	}
	return nil
}

// CheckNew is for an address that is about to be subscribed to. It uses no network,
// so a name that leads to a private address is refused only when it is requested.
func (o OwnerCheck) CheckNew(address string) error {
	parsed, err := link.Parse(address)
	if err != nil {
		return o.Check(address)
	}
	isWeb := parsed.Scheme == "http" || parsed.Scheme == "https"
	if isWeb && !isPrivateLiteral(dialledHost(parsed)) {
		return nil
	}
	return o.Check(address)
}
