package web

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const errPrivate = refusal("refused: it leads to a private address on another host")

type homeKey struct{}

func withHome(ctx context.Context, home string) context.Context {
	host := ""
	if u, err := url.Parse(home); err == nil {
		host = u.Hostname()
	}
	return context.WithValue(ctx, homeKey{}, host)
}

// router sends each request, redirects included, down one of two transports.
// They share no connections, so a guarded request never reuses a trusted one.
type router struct {
	trusted, guarded *http.Transport
}

func newRouter(options Options) *router {
	transport := func(dialer *net.Dialer) *http.Transport {
		// MaxIdleConns stays unlimited: at its default, 304 replies fail at random past 100 hosts.
		return &http.Transport{
			DialContext:            dialer.DialContext,
			ForceAttemptHTTP2:      true,
			DisableCompression:     true,
			MaxConnsPerHost:        options.PerHost,
			MaxIdleConnsPerHost:    options.PerHost,
			IdleConnTimeout:        30 * time.Second,
			TLSHandshakeTimeout:    options.Timeout,
			MaxResponseHeaderBytes: 256 << 10,
		}
	}
	routes := &router{
		trusted: transport(&net.Dialer{Timeout: options.Timeout, KeepAlive: -1}),
		guarded: transport(&net.Dialer{Timeout: options.Timeout, KeepAlive: -1, Control: checkDial}),
	}
	routes.trusted.Proxy = options.Proxy
	routes.trusted.MaxConnsPerHost = 0 // behind a proxy this would count all hosts as one; Each keeps the limit
	return routes
}

func (r *router) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	if home, _ := request.Context().Value(homeKey{}).(string); strings.EqualFold(host, home) {
		return r.trusted.RoundTrip(request)
	}
	if r.trusted.Proxy == nil {
		return r.guarded.RoundTrip(request)
	}
	if proxy, err := r.trusted.Proxy(request); err == nil && proxy == nil {
		return r.guarded.RoundTrip(request)
	}
	// The dialer would see only the proxy, so check the name here. One that only the proxy can resolve is the proxy's to judge.
	addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", host)
	if isOddNumber(host) {
		return nil, errPrivate
	}
	for _, address := range addresses {
		if !isPublic(address) {
			return nil, errPrivate
		}
	}
	return r.trusted.RoundTrip(request)
}

// isOddNumber spots "2130706433" and "0x7f.1", which Go cannot resolve and a proxy may read as addresses.
func isOddNumber(host string) bool {
	host = strings.TrimSuffix(host, ".")
	last := host[strings.LastIndexByte(host, '.')+1:]
	_, err := netip.ParseAddr(host)
	return err != nil && last != "" && last[0] >= '0' && last[0] <= '9'
}

// checkDial runs after name resolution, so a name cannot answer one address to us and another to the dialer.
func checkDial(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil || !isPublic(target.Addr()) {
		return errPrivate
	}
	return nil
}

var guardian = sync.OnceValue(func() *ssrf.Guardian { return ssrf.New(ssrf.WithAnyPort()) })

func isPublic(address netip.Addr) bool {
	return guardian().SafeAddr(address.Unmap()) == nil
}
