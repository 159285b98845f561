package llm

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/post"
)

// chat makes the HTTP requests for one endpoint.
type chat struct {
	endpoint Endpoint
	http     *http.Client
	timeout  time.Duration
	dialect  atomic.Pointer[dialect] // the last that worked
}

func newChat(endpoint Endpoint, client *http.Client, timeout time.Duration) *chat {
	c := &chat{endpoint: endpoint, http: client, timeout: timeout}
	c.dialect.Store(new(guessDialect(endpoint)))
	return c
}

// complete returns the model's reply. A reply that is no good has still cost its tokens.
func (c *chat) complete(run context.Context, request Request) (completion, error) {
	ctx, cancel := context.WithTimeout(run, c.timeout)
	defer cancel()
	answer, err := c.negotiate(ctx, request)
	if err != nil && run.Err() != nil {
		return completion{}, ErrDeadline
	}
	if err != nil {
		return completion{}, explain(cmp.Or(ctx.Err(), err), c.endpoint)
	}
	if refused, found := readRefusal(answer); found {
		return completion{}, refused.explain(request, c.endpoint)
	}
	return readCompletion(answer.Body, request, c.endpoint)
}

// negotiate asks again with fewer optional parameters for as long as they may be
// why the request is refused. A refusal costs nothing.
func (c *chat) negotiate(ctx context.Context, request Request) (post.Reply, error) {
	tried := *c.dialect.Load()
	for {
		body, err := tried.body(c.endpoint.Model, request)
		if err != nil {
			return post.Reply{}, err
		}
		answer, err := c.post(ctx, body)
		if err != nil {
			return post.Reply{}, err
		}
		refused, found := readRefusal(answer)
		if !found {
			c.dialect.Store(&tried)
			return answer, nil
		}
		if !refused.mayBeForParameter() {
			return answer, nil
		}
		tried, found = tried.afterRefusal(string(answer.Body), request.schema != nil)
		if !found {
			return answer, nil
		}
	}
}

func (c *chat) post(ctx context.Context, body []byte) (post.Reply, error) {
	address, err := completionsURL(c.endpoint.BaseURL)
	if err != nil {
		return post.Reply{}, err
	}
	header := http.Header{"Content-Type": {"application/json"}}
	if c.endpoint.Key != "" {
		header.Set("Authorization", "Bearer "+c.endpoint.Key)
		if address.Query().Has("api-version") {
			header.Set("Api-Key", c.endpoint.Key) // where Azure looks for it
		}
	}
	answer, err := post.Send(ctx, c.http, post.Request{URL: address.String(), Header: header, Body: body, Retries: 1})
	return answer, cmp.Or(err, answer.BodyErr)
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
