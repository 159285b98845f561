//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const addressCount = 200

// A document is compressed ahead of time, so that the server takes little CPU from the programs being timed.
type document struct {
	gzipped []byte
	size    int
	etag    string
}

type siteFeed struct {
	feedSpec
	original, later *document // before and after the site has published
}

// A site is the whole workload: the feeds and what each of them serves now.
type site struct {
	start        time.Time
	feeds        []siteFeed
	hasPublished atomic.Bool

	latency     time.Duration    // before each reply
	certificate *tls.Certificate // nil for plain HTTP
	trusted     string           // the same as the text of a trustFile
	urls        []string         // while it is served
}

func newSite(seed uint64, count int) *site {
	s := &site{start: time.Now().Truncate(time.Minute), feeds: make([]siteFeed, count)}
	for n := range s.feeds {
		f := &s.feeds[n]
		f.feedSpec = newFeedSpec(seed, n)
		f.original = s.document(f.feedSpec, 0)
		f.later = f.original
		if f.changes {
			f.later = s.document(f.feedSpec, 1)
		}
	}
	return s
}

func (s *site) document(f feedSpec, added int) *document {
	body := f.render(s.start, added)
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write(body) // a buffer takes every write
	_ = zipper.Close()
	doc := &document{gzipped: bytes.Clone(packed.Bytes()), size: len(body)}
	if f.hasETag {
		doc.etag = fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE(body))
	}
	return doc
}

// publish gives a tenth of the feeds one new item each, and returns how many that is.
func (s *site) publish() (changed int) {
	s.hasPublished.Store(true)
	for _, f := range s.feeds {
		if f.changes {
			changed++
		}
	}
	return changed
}

func (s *site) totals() (items, size, gzipped int) {
	for _, f := range s.feeds {
		items += f.items
		size += f.original.size
		gzipped += len(f.original.gzipped)
	}
	return items, size, gzipped
}

func (s *site) String() string {
	items, size, gzipped := s.totals()
	return fmt.Sprintf("%d feeds on %d addresses, %d items, %.1f MB (%.1f MB gzipped)",
		len(s.feeds), min(addressCount, len(s.feeds)), items, float64(size)/1e6, float64(gzipped)/1e6)
}

func siteAddress(i int) string { return fmt.Sprintf("127.0.1.%d", i+1) }

// serve listens on 127.0.1.1 and up, and sets the feeds' URLs.
func (s *site) serve() (stop func()) {
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: s, ErrorLog: log.New(io.Discard, "", 0)}
	origins := make([]string, min(addressCount, len(s.feeds)))
	for i := range origins {
		listener := must(net.Listen("tcp", siteAddress(i)+":0"))
		origins[i] = "http://" + listener.Addr().String()
		if s.certificate != nil {
			origins[i] = "https://" + listener.Addr().String()
			listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*s.certificate}})
		}
		go func() { _ = server.Serve(listener) }()
	}
	for n := range s.feeds {
		s.urls = append(s.urls, fmt.Sprintf("%s/feeds/%d", origins[n%len(origins)], n))
	}
	return func() { _ = server.Close() }
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(s.latency)
	n := must(strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/feeds/")))
	doc := s.feeds[n].original
	if s.hasPublished.Load() {
		doc = s.feeds[n].later
	}
	if doc.etag != "" {
		w.Header().Set("ETag", doc.etag)
		if r.Header.Get("If-None-Match") == doc.etag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	w.Header().Set("Content-Type", "application/xml; charset=utf-8")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Length", strconv.Itoa(len(doc.gzipped)))
		_, _ = w.Write(doc.gzipped)
		return
	}
	_, _ = io.Copy(w, must(gzip.NewReader(bytes.NewReader(doc.gzipped))))
}
