package llm

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/post"
)

// complete returns the model's reply. A reply that is no good has still cost its tokens.
func (c *Client) complete(run context.Context, request Request) (completion, error) {
	ctx, cancel := context.WithTimeout(run, c.options.Timeout)
	defer cancel()
	answer, err := c.negotiate(ctx, request)
	switch {
	case err != nil && run.Err() != nil:
		return completion{}, ErrDeadline
	case err != nil:
		return completion{}, explain(cmp.Or(ctx.Err(), err), c.Endpoint())
	case answer.isRefusal():
		return completion{}, answer.explain(request, c.Endpoint())
	}
	return answer.completion(request, c.Endpoint())
}

// negotiate asks again with fewer optional parameters for as long as they may be
// why the request is refused. A refusal costs nothing.
func (c *Client) negotiate(ctx context.Context, request Request) (answer, error) {
	tried := *c.dialect.Load()
	for {
		body, err := tried.body(c.Endpoint().Model, request)
		if err != nil {
			return answer{}, err
		}
		posted, err := c.post(ctx, body)
		if err != nil {
			return answer{}, err
		}
		read := readAnswer(posted.Status, posted.Body)
		if !read.isRefusal() {
			c.dialect.Store(&tried)
			return read, nil
		}
		plainer, found := tried.afterRefusal(string(posted.Body), request.schema != nil)
		if !found || !read.mayBeForParameter() {
			return read, nil
		}
		tried = plainer
	}
}

func (c *Client) post(ctx context.Context, body []byte) (post.Reply, error) {
	endpoint := c.Endpoint()
	address, err := url.Parse(endpoint.BaseURL)
	if err != nil {
		return post.Reply{}, err
	}
	// The path goes before any query, such as Azure's ?api-version=.
	const path = "/chat/completions"
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), path) + path
	header := http.Header{"Content-Type": {"application/json"}}
	if endpoint.Key != "" {
		header.Set("Authorization", "Bearer "+endpoint.Key)
		if address.Query().Has("api-version") {
			header.Set("Api-Key", endpoint.Key) // where Azure looks for it
		}
	}
	request := post.Request{URL: address.String(), Header: header, Body: body, Retries: 1}
	posted, err := post.Send(ctx, c.options.HTTP, request)
	return posted, cmp.Or(err, posted.BodyErr)
}
