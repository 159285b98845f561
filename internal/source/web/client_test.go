package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const testLimit = 1 << 20

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func newClient(t *testing.T) *Client {
	client := New(Options{Timeout: time.Minute, Retries: 2, MaxSize: testLimit, PerHost: 4})
	client.limits.pause = 10 * time.Millisecond
	t.Cleanup(client.Close)
	return client
}

// read fetches a document, whose own address is its home unless the request names another.
func read(t *testing.T, client *Client, request Request) (string, error) {
	if request.Home == "" {
		request.Home = request.URL
	}
	response, err := client.Get(t.Context(), request)
	if err != nil {
		return "", err
	}
	defer response.Close()
	body, err := response.Body()
	return string(body), err
}

func pack(format, text string) string {
	var packed bytes.Buffer
	var writer io.WriteCloser
	switch format {
	case "gzip":
		writer = gzip.NewWriter(&packed)
	case "zlib":
		writer = zlib.NewWriter(&packed)
	case "flate":
		writer, _ = flate.NewWriter(&packed, flate.DefaultCompression)
	case "zstd":
		writer, _ = zstd.NewWriter(&packed)
	case "br":
		writer = brotli.NewWriter(&packed)
	}
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.String()
}

func readCoded(t *testing.T, coding, wire string) (string, error) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", coding)
		_, _ = io.WriteString(w, wire)
	})
	return read(t, newClient(t), Request{URL: address})
}

func TestCodings(t *testing.T) {
	document := strings.Repeat("<item>Some news</item>", 3*partSize/20)
	for _, test := range []struct{ coding, wire string }{
		{"gzip", pack("gzip", document)},
		{"gzip", pack("gzip", document) + "<!-- served from the cache -->"},
		{"gzip", pack("gzip", pack("gzip", document))},
		{"gzip", document},
		{"", pack("gzip", document)},
		{"UTF-8", document},
		{"deflate", pack("zlib", document)},
		{"Deflate", pack("flate", document)},
		{"zstd", pack("zstd", document)},
		{"br", pack("br", document)},
		{"deflate, br", pack("br", pack("zlib", document))},
	} {
		got, err := readCoded(t, test.coding, test.wire)
		if err != nil {
			t.Fatal(err)
		}
		if got != document {
			t.Errorf("%q of %d bytes: got %d bytes", test.coding, len(test.wire), len(got))
		}
	}
}

func TestBadCodingsNameTheirCause(t *testing.T) {
	bomb := strings.Repeat(" ", testLimit+1)
	for _, test := range []struct{ coding, wire, want string }{
		{"gzip", pack("gzip", bomb), "size limit"},
		{"deflate", pack("zlib", bomb), "size limit"},
		{"zstd", pack("zstd", bomb), "size limit"},
		{"br", pack("br", bomb), "size limit"},
		{"gzip", gzipSignature + "nothing like it", "gzip data is damaged"},
		{"zstd", zstdSignature + "nothing like it", "zstd data is damaged"},
		{"deflate", "\xff\xff\xff\xff", "deflate data is damaged"},
		{"br", "\xff\xff\xff\xff", "brotli data is damaged"},
		{"br,br,br,br,br", "text", "too many times"},
	} {
		_, err := readCoded(t, test.coding, test.wire)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.coding, err, test.want)
		}
	}
}

func TestBodiesLargerThanTheAllowanceTakeTurns(t *testing.T) {
	document := strings.Repeat("x", testLimit)
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, document) })
	client := newClient(t)
	client.downloading.shared = make(chan struct{}, 3)
	client.Each(t.Context(), []string{address, address, address, address, address}, func(int, bool) {
		if got, err := read(t, client, Request{URL: address}); got != document {
			t.Errorf("got %d bytes, %v", len(got), err)
		}
	})
	if len(client.downloading.shared)+len(client.downloading.overdraft) != 0 {
		t.Error("room was not given back")
	}
}

// behindProxy returns a client for which one loopback server plays every host.
func behindProxy(t *testing.T, handler http.HandlerFunc) *Client {
	proxy, _ := url.Parse(serve(t, handler))
	client := newClient(t)
	client.routes.trusted.Proxy = http.ProxyURL(proxy)
	return client
}

func TestA429GetsOneRetryAndThenItsDomainRests(t *testing.T) {
	var asked atomic.Int32
	client := behindProxy(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.Host, ".blogs.example") {
			asked.Add(1)
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	for i, host := range []string{"a.blogs.example", "a.blogs.example", "b.blogs.example"} {
		_, err := read(t, client, Request{URL: "http://" + host})
		status, _ := errors.AsType[*StatusError](err)
		if status == nil || status.Domain != "blogs.example" || status.Unsent != (i > 0) {
			t.Fatalf("%s: %#v", host, err)
		}
		if rest := time.Until(status.RetryAt); rest > DefaultHold || rest < DefaultHold/2 {
			t.Errorf("%s rests for %s", host, rest)
		}
	}
	_, err := read(t, client, Request{URL: "http://other.example"})
	if err != nil {
		t.Fatal(err)
	}
	if asked.Load() != 2 {
		t.Errorf("%d requests", asked.Load())
	}
}

func TestConcurrentRequestsShareTheOneRetry(t *testing.T) {
	for name, refusals := range map[string]int32{"passing": 1, "lasting": 1000} {
		var asked, failed atomic.Int32
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if asked.Add(1) <= refusals {
				w.WriteHeader(http.StatusTooManyRequests)
			}
		})
		var addresses []string
		for i := range 30 {
			addresses = append(addresses, fmt.Sprint(address, "/", i))
		}
		client := newClient(t)
		client.Each(t.Context(), addresses, func(i int, _ bool) {
			if _, err := read(t, client, Request{URL: addresses[i]}); err != nil {
				failed.Add(1)
			}
		})
		if (name == "passing" && (asked.Load() != 31 || failed.Load() != 0)) ||
			(name == "lasting" && (asked.Load() > 4+1 || failed.Load() != 30)) {
			t.Errorf("%s: %d requests, %d failures", name, asked.Load(), failed.Load())
		}
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	var home string
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("X-Key") + r.Header.Get("Authorization") + r.Referer(); got != "" {
			t.Errorf("another origin was sent %q", got)
		}
		http.Redirect(w, r, home+"/back", http.StatusFound)
	})
	home = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/back" {
			http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1"})
			http.Redirect(w, r, elsewhere, http.StatusFound)
			return
		}
		_, password, _ := r.BasicAuth()
		_, _ = fmt.Fprintln(w, password, r.Header.Get("X-Key"), r.Header.Get("Cookie"), r.UserAgent())
	})
	got, err := read(t, newClient(t), Request{
		URL:       strings.Replace(home, "://", "://me:spaß@", 1),
		Header:    http.Header{"x-key": {"k1"}, "Cookie": {"member=7"}},
		UserAgent: "Reader",
	})
	if got != "spaß k1 member=7; visit=1 Reader\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOnlyAPastDateIsSentBack(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("If-Modified-Since"))
	})
	for date, sent := range map[string]bool{
		"Mon, 02 Mar 2020 10:00:00 GMT":   true,
		"some time ago":                   true,
		"Sun, 01 Jan 2141 00:00:00 GMT":   false,
		"Sun, 01 Jan 2141 00:00:00 +0100": false,
	} {
		got, err := read(t, newClient(t), Request{URL: address, Known: Validators{LastModified: date}})
		if err != nil {
			t.Fatal(err)
		}
		if (got == date) != sent {
			t.Errorf("%s: got %q", date, got)
		}
	}
}
