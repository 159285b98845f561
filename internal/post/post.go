// Package post sends a request to an endpoint that the owner has set up, such as
// a model or a webhook, and waits out a short rate limit.
package post

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

const (
	maxReplyBytes = 16 << 20
	// firstWait is for a rate limit that names no time. It doubles with each retry.
	firstWait = 500 * time.Millisecond
	// maxWait is the longest pause between two tries. A longer one is for the caller to schedule.
	maxWait = 5 * time.Second
)

// Request is one POST, and how patient to be with it.
type Request struct {
	URL     string
	Header  http.Header
	Body    []byte
	Retries int // after a rate limit

	// ReadLimit may be nil. It corrects a reply's Limited and Wait, for a service that has its own way to say them.
	ReadLimit func(*Reply)
}

// Reply is the last answer to a request, of any status.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// BodyErr says why Body is not whole. The request has arrived even so.
	BodyErr error

	Limited bool          // the request was turned away for now, and may be sent again
	Wait    time.Duration // how long the server asked us to stay away, or 0
}

// Send posts a request. An error means that no status came back. It is net/http's own, and may quote the URL.
//
// No redirect is followed: it could take the body and a key to another host,
// or turn the POST into a GET, whose success delivers nothing.
func Send(ctx context.Context, client *http.Client, request Request) (Reply, error) {
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for retries := 0; ; retries++ {
		reply, err := sendOnce(ctx, &direct, request)
		if err != nil {
			return Reply{}, err
		}
		if !reply.Limited || retries == request.Retries {
			return reply, nil
		}
		wait := reply.Wait
		if wait == 0 {
			wait = firstWait << retries
		}
		if !pause(ctx, wait) {
			return reply, nil
		}
	}
}

func sendOnce(ctx context.Context, client *http.Client, request Request) (Reply, error) {
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodPost, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return Reply{}, err
	}
	outgoing.Header = request.Header
	answer, err := client.Do(outgoing)
	if err != nil {
		return Reply{}, err
	}
	defer answer.Body.Close()

	reply := Reply{Status: answer.StatusCode, Header: answer.Header}
	reply.Body, reply.BodyErr = io.ReadAll(io.LimitReader(answer.Body, maxReplyBytes))
	reply.Limited = reply.Status == http.StatusTooManyRequests
	wait, _ := web.RetryAfter(reply.Header, time.Now())
	reply.Wait = max(wait, 0)
	if request.ReadLimit != nil {
		request.ReadLimit(&reply)
	}
	return reply, nil
}

// pause waits, and reports whether it did. It does not begin a wait that would leave too little time for the retry.
func pause(ctx context.Context, wait time.Duration) bool {
	if wait > maxWait {
		return false
	}
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline && wait > time.Until(deadline)/2 {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
