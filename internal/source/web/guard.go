package web

import (
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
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

// choose returns the transport for a request, or refuses it. Only homeHost, which
// the user gave, may be at a private address.
func (r *router) choose(request *http.Request, homeHost string) (*http.Transport, error) {
	host := request.URL.Hostname()
	if strings.EqualFold(host, homeHost) {
		return r.trusted, nil
	}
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
	return err != nil || proxy != nil
}

// isPrivateLiteral reports whether host is an address in place of a name, and not a public one.
func isPrivateLiteral(host string) bool {
	address, err := netip.ParseAddr(host)
	if err != nil {
		return isOddNumber(host)
	}
	return !isPublic(address)
}

// isOddNumber spots "2130706433" and "0x7f.1", which Go cannot resolve and a proxy may read as addresses.
func isOddNumber(host string) bool {
	host = strings.TrimSuffix(host, ".")
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && last[0] >= '0' && last[0] <= '9'
}

// checkDial runs after name resolution, so a name cannot answer one address to us and another to the dialer.
func checkDial(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil || !isAllowedAnswer(target.Addr()) {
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
