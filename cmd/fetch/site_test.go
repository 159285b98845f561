package main

import (
	"fmt"
	"html"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// site is a loopback web server whose pages a test changes.
type site struct {
	*httptest.Server
	mutex    sync.Mutex
	pages    map[string]http.HandlerFunc
	requests []*http.Request
}

func newSite(t testing.TB) *site { return newSiteAt(t, "127.0.0.1") }

func newSiteAt(t testing.TB, address string) *site {
	t.Helper()
	listener, err := net.Listen("tcp", address+":0")
	if err != nil {
		t.Skipf("this machine has no loopback address %s", address)
	}
	s := &site{pages: map[string]http.HandlerFunc{}}
	s.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: s}}
	s.Start()
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	page := s.pages[r.URL.Path]
	s.requests = append(s.requests, r)
	s.mutex.Unlock()
	if page == nil {
		page = http.NotFound
	}
	page(w, r)
}

func (s *site) handle(path string, page http.HandlerFunc) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pages[path] = page
	return s.URL + path
}

// reply serves a fixed answer; headers are names and values in turn.
func (s *site) reply(path string, status int, body string, headers ...string) string {
	return s.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/xml")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	})
}

func (s *site) page(path, body string) string {
	return s.reply(path, http.StatusOK, body, "Content-Type", "text/html")
}

func (s *site) publish(path string, posts ...post) string {
	return s.reply(path, http.StatusOK, rss(posts...))
}

func (s *site) requestsFor(path string) []*http.Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r *http.Request) bool { return r.URL.Path != path })
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

type post struct {
	guid, title, link, text, extra string
	date                           time.Time
}

const day = 24 * time.Hour

var started = time.Now().UTC().Truncate(time.Second)

// aged returns a complete post of some age, whose other fields follow from its title.
func aged(title string, age time.Duration) post {
	slug := strings.ReplaceAll(strings.ToLower(title), " ", "-")
	return post{guid: "guid-" + slug, title: title, link: "https://blog.example/" + slug, text: "About " + title + ".",
		date: started.Add(-age)}
}

func fresh(title string) post { return aged(title, time.Hour) }

// series returns count posts, the oldest first, each changed by edit.
func series(prefix string, count int, edit func(i int, p *post)) []post {
	posts := make([]post, count)
	for i := range posts {
		posts[i] = aged(fmt.Sprintf("%s %d", prefix, i), time.Hour+time.Duration(count-i)*time.Second)
		if edit != nil {
			edit(i, &posts[i])
		}
	}
	return posts
}

func wordy(_ int, p *post) { p.text += strings.Repeat(" Many words.", 60) }

func titlesOf(posts ...post) []string {
	titles := make([]string, len(posts))
	for i, p := range posts {
		titles[i] = p.title
	}
	return titles
}

func rss(posts ...post) string {
	var out strings.Builder
	out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` +
		"\n<rss version=\"2.0\"><channel><title>Test feed</title>\n")
	for _, p := range posts {
		date := ""
		if !p.date.IsZero() {
			date = p.date.Format(http.TimeFormat)
		}
		out.WriteString("<item>" + p.extra)
		for _, field := range [][2]string{{"guid", p.guid}, {"title", p.title}, {"link", p.link}, {"description", p.text},
			{"pubDate", date}} {
			if field[1] != "" {
				fmt.Fprintf(&out, "<%s>%s</%[1]s>", field[0], html.EscapeString(field[1]))
			}
		}
		out.WriteString("</item>\n")
	}
	return out.String() + "</channel></rss>\n"
}

func withETag(body, tag string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+tag+`"`)
		http.ServeContent(w, r, "feed.xml", time.Time{}, strings.NewReader(body))
	}
}
