package post

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

func TestOnlyAShortRateLimitIsTriedAgain(t *testing.T) {
	for _, test := range []struct {
		name, retryAfter string
		status           int
		wantRequests     int32
		wantWait         time.Duration
	}{
		{"a limit that names no time", "", http.StatusTooManyRequests, 2, 0},
		{"a long limit", "3600", http.StatusTooManyRequests, 1, time.Hour},
		{"an outage", "2", http.StatusServiceUnavailable, 1, 2 * time.Second},
		{"a redirect", "", http.StatusTemporaryRedirect, 1, 0},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			body, _ := io.ReadAll(r.Body)
			w.Header().Set("Retry-After", test.retryAfter)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(test.status)
			_, _ = w.Write(body)
		}))
		request := Request{URL: server.URL, Header: http.Header{}, Body: []byte("text"), Retries: 1}
		reply, err := Send(t.Context(), server.Client(), request)
		server.Close()
		if err != nil {
			t.Fatal(err)
		}
		if reply.Status != test.status || reply.Wait != test.wantWait || string(reply.Body) != "text" {
			t.Errorf("%s: got %+v", test.name, reply)
		}
		if requests.Load() != test.wantRequests {
			t.Errorf("%s: %d requests", test.name, requests.Load())
		}
	}
}
