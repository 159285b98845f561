package llm

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

const (
	maxResponseBytes = 1 << 20
	defaultRetryWait = 500 * time.Millisecond
	maxRetryWait     = 5 * time.Second
)

// chat makes the HTTP requests for one endpoint.
type chat struct {
	endpoint Endpoint
	http     *http.Client
	timeout  time.Duration
	dialect  atomic.Pointer[dialect] // the last that worked
}

// response is an endpoint's answer, of any status.
type response struct {
	status int
	header http.Header
	body   []byte
}

func newChat(endpoint Endpoint, client *http.Client, timeout time.Duration) *chat {
	// A redirect could take the text, and a custom key header, to another host.
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c := &chat{endpoint: endpoint, http: &direct, timeout: timeout}
	c.dialect.Store(new(guessDialect(endpoint)))
	return c
}

// complete returns the model's reply. A reply that is no good has still cost its tokens.
func (c *chat) complete(run context.Context, request Request) (completion, error) {
	ctx, cancel := context.WithTimeout(run, c.timeout)
	defer cancel()
	answer, err := c.negotiate(ctx, request)
	switch {
	case err != nil && run.Err() != nil:
		return completion{}, ErrDeadline
	case err != nil:
		return completion{}, explain(cmp.Or(ctx.Err(), err), c.endpoint)
	case answer.status/100 != 2:
		return completion{}, explainStatus(answer.status, c.endpoint)
	}
	return readCompletion(answer.body, request, c.endpoint)
}

// negotiate asks again with fewer optional parameters for as long as the request is refused. A refusal costs nothing.
func (c *chat) negotiate(ctx context.Context, request Request) (response, error) {
	tried := *c.dialect.Load()
	for {
		body, err := tried.body(c.endpoint.Model, request)
		if err != nil {
			return response{}, err
		}
		answer, err := c.postPatiently(ctx, body)
		if answer.status == http.StatusOK {
			c.dialect.Store(&tried)
		}
		if answer.status != http.StatusBadRequest && answer.status != http.StatusUnprocessableEntity {
			return answer, err
		}
		next, found := tried.afterRefusal(string(answer.body), request.schema != nil)
		if !found {
			return answer, nil
		}
		tried = next
	}
}

// postPatiently tries once more after a short rate limit.
func (c *chat) postPatiently(ctx context.Context, body []byte) (response, error) {
	answer, err := c.post(ctx, body)
	if answer.status != http.StatusTooManyRequests {
		return answer, err
	}
	wait, asked := web.RetryAfter(answer.header, time.Now())
	if !asked {
		wait = defaultRetryWait
	}
	deadline, _ := ctx.Deadline()
	if wait > min(maxRetryWait, time.Until(deadline)/2) {
		return answer, nil
	}
	select {
	case <-time.After(wait):
		return c.post(ctx, body)
	case <-ctx.Done():
		return response{}, ctx.Err()
	}
}

func (c *chat) post(ctx context.Context, body []byte) (response, error) {
	address, err := completionsURL(c.endpoint.BaseURL)
	if err != nil {
		return response{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.endpoint.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.endpoint.Key)
		if address.Query().Has("api-version") {
			request.Header.Set("Api-Key", c.endpoint.Key) // where Azure looks for it
		}
	}
	answer, err := c.http.Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	// A longer reply is cut here, and then does not decode.
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxResponseBytes))
	if err != nil {
		return response{}, err
	}
	return response{status: answer.StatusCode, header: answer.Header, body: data}, nil
}

// completionsURL adds the path to a base URL, before any query such as Azure's ?api-version=.
func completionsURL(baseURL string) (*url.URL, error) {
	const path = "/chat/completions"
	address, err := url.Parse(baseURL)
	if err != nil {
		return nil, err
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), path) + path
	return address, nil
}
