//go:build linux

package main

import (
	"bytes"
	"encoding/xml"
	"io"
	"net/http"
	"testing"
	"time"
)

func TestTheWorkloadHasTheStatedShares(t *testing.T) {
	var got struct{ podcasts, full, etags, changing int }
	for n := range 500 {
		f := newFeedSpec(1, n)
		traits := map[*int]bool{
			&got.podcasts: f.podcast, &got.full: f.full, &got.etags: f.hasETag, &got.changing: f.changes,
		}
		for counter, counts := range traits {
			if counts {
				*counter++
			}
		}
	}
	if got.podcasts != 5 || got.full != 195 || got.etags != 375 || got.changing != 50 {
		t.Errorf("got %+v", got)
	}
}

func TestFeedsAreRepeatableWellFormedAndHaveOneFreshItem(t *testing.T) {
	start := time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
	for n := range 20 {
		f := newFeedSpec(1, n)
		body := f.render(start, 0)
		var parsed struct {
			RSS  []string `xml:"channel>item>title"`
			Atom []string `xml:"entry>title"`
		}
		if err := xml.Unmarshal(body, &parsed); err != nil {
			t.Fatalf("feed %d: %v", n, err)
		}
		if len(parsed.RSS)+len(parsed.Atom) != f.items {
			t.Errorf("feed %d: %d+%d items, want %d", n, len(parsed.RSS), len(parsed.Atom), f.items)
		}
		if !bytes.Equal(body, newFeedSpec(1, n).render(start, 0)) {
			t.Errorf("feed %d differs on a second rendering", n)
		}
		dayAgo := start.Add(-24 * time.Hour)
		if f.item(0, start).date.Before(dayAgo) || f.item(1, start).date.After(dayAgo) {
			t.Errorf("feed %d does not have exactly one fresh item", n)
		}
	}
}

func TestAnETagHoldsUntilTheFeedChanges(t *testing.T) {
	s := newSite(1, 1)
	defer s.serve()()
	get := func() (status int, body []byte) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.urls[0], nil)
		request.Header.Set("If-None-Match", s.feeds[0].original.etag)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		body, _ = io.ReadAll(response.Body)
		return response.StatusCode, body
	}
	if status, _ := get(); status != http.StatusNotModified {
		t.Errorf("before the change: status %d", status)
	}
	s.publish()
	if status, body := get(); !bytes.Equal(body, s.feeds[0].render(s.start, 1)) {
		t.Errorf("after the change: status %d and another body", status)
	}
}
