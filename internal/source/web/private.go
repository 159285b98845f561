package web

import (
	"context"
	"net/http/httptrace"
	"net/netip"
	"sync/atomic"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// NamesPrivateHost reports whether an address is known to be private without looking its host up.
func NamesPrivateHost(address string) bool {
	parsed, err := link.Parse(address)
	return err == nil && isPrivateLiteral(dialledHost(parsed))
}

// notingPrivate returns a context in which a request sets found when it connects to a private address.
func notingPrivate(ctx context.Context, found *atomic.Bool) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		remote, err := netip.ParseAddrPort(info.Conn.RemoteAddr().String())
		if err == nil && !isAllowedAnswer(remote.Addr()) {
			found.Store(true)
		}
	}})
}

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
	isWeb := err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if isWeb && !NamesPrivateHost(address) {
		return nil
	}
	return o.Check(address)
}
