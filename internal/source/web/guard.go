package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"
)

const errPrivate = refusal("refused: it leads to a private address on another host")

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
	// Behind a proxy this limit would count all hosts as one. Each keeps to it instead.
	routes.trusted.MaxConnsPerHost = 0
	return routes
}

// guard returns the transport for a request that must not reach a private address, or refuses it.
func (r *router) guard(request *http.Request) (*http.Transport, error) {
	host := dialledHost(request.URL)
	if isPrivateLiteral(host) {
		return nil, errPrivate
	}
	if !r.usesProxy(request) {
		return r.guarded, nil
	}
	// The dialer would see only the proxy, so check the name here. One that only
	// the proxy can resolve is the proxy's to judge.
	addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", host)
	for _, address := range addresses {
		if !isAllowedAnswer(address) {
			return nil, errPrivate
		}
	}
	return r.trusted, nil
}

func (r *router) usesProxy(request *http.Request) bool {
	if r.trusted.Proxy == nil {
		return false
	}
	proxy, err := r.trusted.Proxy(request)
	if err != nil {
		return true // the trusted transport then reports the error
	}
	return proxy != nil
}

// dialledHost spells a host as net/http does when it connects, where full-width digits become an address.
func dialledHost(address *url.URL) string {
	host, err := idna.Lookup.ToASCII(address.Hostname())
	if err != nil {
		return strings.ToLower(address.Hostname())
	}
	return host
}

// isPrivateLiteral reports whether host is known to be private without looking it up.
func isPrivateLiteral(host string) bool {
	address, err := netip.ParseAddr(host)
	if err == nil {
		return !isPublic(address)
	}
	name := strings.TrimSuffix(host, ".")
	lastLabel := name[strings.LastIndexByte(name, '.')+1:]
	return lastLabel == "localhost" || beginsWithDigit(lastLabel)
}

// beginsWithDigit spots "2130706433" and "0x7f.1", which Go cannot resolve and a proxy may read as addresses.
func beginsWithDigit(label string) bool { return label != "" && label[0] >= '0' && label[0] <= '9' }

// checkDial runs after name resolution, so a name cannot answer one address to us and another to the dialer.
func checkDial(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return errPrivate
	}
	if !isAllowedAnswer(target.Addr()) {
		return errPrivate
	}
	return nil
}

// isAllowedAnswer judges the address that a name resolved to. Proxies such as
// Clash, Surge and sing-box answer for every name with a stand-in from
// 198.18.0.0/15, and connect to the real host themselves.
func isAllowedAnswer(address netip.Addr) bool {
	standIns := netip.PrefixFrom(netip.AddrFrom4([4]byte{198, 18, 0, 0}), 15)
	return isPublic(address) || standIns.Contains(address.Unmap())
}

var guardian = sync.OnceValue(func() *ssrf.Guardian { return ssrf.New(ssrf.WithAnyPort()) })

func isPublic(address netip.Addr) bool {
	return guardian().SafeAddr(address.Unmap()) == nil
}
