//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	newsstandFeeds = 30
	// rareWord is in one item of each of the first rareItems editions, and in no other.
	rareWord  = "zymurgy"
	rareItems = 5
)

// A newsstand serves feeds that list nothing but new items with each edition. It
// writes them on request, so it can fill an archive larger than the memory.
type newsstand struct {
	*httptest.Server
	seed               uint64
	minBytes, maxBytes int // of an item's HTML
	current            atomic.Pointer[edition]
}

type edition struct {
	number int
	items  int // in all feeds together
}

func newNewsstand(seed uint64, minBytes, maxBytes int) *newsstand {
	stand := &newsstand{seed: seed, minBytes: minBytes, maxBytes: maxBytes}
	stand.current.Store(&edition{})
	stand.Server = httptest.NewServer(stand)
	return stand
}

func (n *newsstand) publish(items int) {
	n.current.Store(&edition{number: n.current.Load().number + 1, items: items})
}

func (n *newsstand) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	feed, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	current := n.current.Load()
	spec := feedSpec{number: feed, cdata: true, gmt: true}
	now := time.Now()
	_, _ = fmt.Fprintf(w, rssHead, feed, spec.home(), spec.date(now))
	for k := feed; k < current.items; k += newsstandFeeds {
		author := writer{rand.New(rand.NewPCG(n.seed, uint64(current.number)<<32+uint64(k)))}
		body := author.article(n.minBytes + author.IntN(n.maxBytes-n.minBytes))
		if k == 0 && current.number <= rareItems {
			body += "<p>" + rareWord + "</p>"
		}
		_, _ = io.WriteString(w, spec.rssItem(item{
			title: author.phrase(4 + author.IntN(6)),
			link:  fmt.Sprintf("%s/posts/%x", spec.home(), author.Uint64()),
			body:  body,
			date:  now,
		}))
	}
	_, _ = io.WriteString(w, "</channel>\n</rss>\n")
}

// stock makes a workspace that has read this many items, spread evenly over the
// days that the archive keeps. It returns what it cost to index them all.
func (b *bench) stock(ctx context.Context, stand *newsstand, items int) (workspace, sample, error) {
	const days = 80 // safely within retention
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return workspace{}, sample{}, err
	}
	w := workspace{dir, b.Script}
	var urls []string
	for feed := range newsstandFeeds {
		urls = append(urls, fmt.Sprint(stand.URL, "/", feed))
	}
	if err := subscribe(dir, urls); err != nil {
		return w, sample{}, err
	}

	log.Printf("archiving %d items", items)
	for age := days; age > 0; age-- {
		stand.publish(items / days)
		start := time.Now()
		if _, _, err := w.run(ctx, "", "--brief", "--max-bytes", "0", "--deadline", "0"); err != nil {
			return w, sample{}, err
		}
		if err := w.backdate(ctx, start, age); err != nil {
			return w, sample{}, err
		}
	}
	log.Print("indexing them")
	indexing, _, err := w.run(ctx, rareWord, "search", rareWord, "--deadline", "0")
	return w, indexing, err
}
