//go:build linux

package main

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// A stand serves feeds on loopback, to a workspace of its own.
type stand struct {
	*httptest.Server
	workspace
	bodies sync.Map // by path
}

func (b *bench) newStand() *stand {
	s := &stand{workspace: b.newWorkspace()}
	s.Server = httptest.NewServer(s)
	return s
}

// offer serves these feeds from now on, and subscribes to them alone, in their order.
func (s *stand) offer(names, bodies []string) {
	var urls []string
	for i, name := range names {
		s.bodies.Store("/"+name, bodies[i])
		urls = append(urls, s.URL+"/"+name)
	}
	s.subscribe(urls)
}

// offerItems is offer for numbered RSS feeds.
func (s *stand) offerItems(feeds [][]*item) {
	var names, bodies []string
	for number, items := range feeds {
		names = append(names, fmt.Sprint(number))
		bodies = append(bodies, string(feedSpec{number: number, cdata: true, gmt: true}.write(items)))
	}
	s.offer(names, bodies)
}

func (s *stand) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	stored, _ := s.bodies.Load(r.URL.Path)
	body, _ := stored.(string)
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body))))
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
}
