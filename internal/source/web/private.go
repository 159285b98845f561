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
