package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "8.8.8.8 2606:4700::1111 ::ffff:8.8.8.8",
		false: "127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 " +
			"::1 fe80::1 fd00::1 ::ffff:10.0.0.1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want public to be %v", address, want)
			}
		}
	}
}

func TestAProxysStandInIsAllowedOnlyAsADNSAnswer(t *testing.T) {
	for _, address := range []string{"198.18.0.1", "198.19.255.254", "::ffff:198.18.0.7"} {
		if err := checkDial("tcp", net.JoinHostPort(address, "443"), nil); err != nil {
			t.Errorf("%s as an answer: %v", address, err)
		}
		if !isPrivateLiteral(address) {
			t.Errorf("%s is allowed as a literal", address)
		}
	}
	for host, want := range map[string]bool{
		"3323068417": true, "198.18.0.1.": true, "8.8.8.8": false, "a.example": false,
	} {
		if isPrivateLiteral(host) != want {
			t.Errorf("%s: want private to be %v", host, want)
		}
	}
	if checkDial("tcp", "10.0.0.1:443", nil) == nil {
		t.Error("a private answer is allowed")
	}
}

func TestTheGuardHoldsBehindAProxy(t *testing.T) {
	asked := make(chan string, 9)
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { asked <- r.Host }))
	defer proxy.Close()
	address, _ := url.Parse(proxy.URL)
	client := New(Options{Timeout: time.Minute, MaxSize: 1, PerHost: 1, Proxy: http.ProxyURL(address)})
	defer client.Close()
	hosts := map[string]bool{
		"127.0.0.1": false, "127.0.0.2": true, "localhost": true, "2130706434": true, "0x7f.2": true,
		"１２７.０.０.２": true, "a.LOCALHOST.": true,
	}
	for host, refused := range hosts {
		_, err := client.Get(t.Context(), Request{URL: "http://" + host, Home: "http://127.0.0.1/feed"})
		if IsRefusal(err) != refused {
			t.Errorf("%s: %v", host, err)
		}
	}
	if len(asked) != 1 || <-asked != "127.0.0.1" {
		t.Error("the proxy was asked for more than the subscription's host")
	}
}
