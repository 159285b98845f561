package web

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestAReplySaysWhetherItCameFromAPrivateAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	proxy, _ := url.Parse(server.URL)
	for _, test := range []struct {
		address string
		proxy   func(*http.Request) (*url.URL, error)
		want    bool
	}{
		{strings.Replace(server.URL, "127.0.0.1", "localhost", 1), nil, true},
		{"http://news.example/", http.ProxyURL(proxy), false},
	} {
		client := New(Options{Timeout: time.Minute, MaxSize: 1, PerHost: 1, Proxy: test.proxy})
		reply, err := client.Get(t.Context(), Request{URL: test.address, Home: test.address})
		if err != nil {
			t.Fatal(err)
		}
		if reply.Private != test.want {
			t.Errorf("%s: private is %v", test.address, reply.Private)
		}
		client.Close()
	}
}
