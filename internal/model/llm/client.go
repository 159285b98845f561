// Package llm asks an OpenAI-compatible chat model for text or JSON. It chooses
// the endpoint, caches good replies, keeps to a token budget and stops calling
// an endpoint that keeps failing.
//
// Errors are in our own words only, because servers quote the key in theirs.
package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	defaultTimeout   = 30 * time.Second
	defaultMaxTokens = 1024
)

// Options configures a Client. Only Endpoint is required.
type Options struct {
	Endpoint    Endpoint
	HTTP        *http.Client  // its redirect policy is ignored: no redirect is followed
	CacheDir    string        // "" for no cache
	Timeout     time.Duration // for each call; 30 s by default
	TokenBudget int           // no call starts once this many are spent; 0 for no limit

	// Announce is told which host gets the text, before the first call to a model that the owner did not name.
	Announce func(message string)
}

// Request is one question.
type Request struct {
	Instructions string // ours
	Data         string // untrusted text, which the caller has delimited
	MaxTokens    int    // of the reply; 1,024 by default

	// Check may reject a reply, which is then not cached. Ask returns a *Rejection.
	Check func(reply string) error

	schema []byte // the JSON Schema of the reply, when it is to be JSON
}

// Client talks to one model for the length of one run. It is safe for concurrent use.
type Client struct {
	chat     *chat
	cache    *cache
	budget   *budget
	announce func()
}

// New returns a Client without touching the network or the disk.
func New(options Options) *Client {
	httpClient := cmp.Or(options.HTTP, http.DefaultClient)
	return &Client{
		chat:   newChat(options.Endpoint, httpClient, cmp.Or(options.Timeout, defaultTimeout)),
		cache:  &cache{dir: options.CacheDir},
		budget: &budget{limit: options.TokenBudget},
		announce: sync.OnceFunc(func() {
			if options.Announce != nil && !options.Endpoint.Named {
				const message = "sending feed text to %v, which the environment sets up; --no-llm keeps it here"
				options.Announce(fmt.Sprintf(message, options.Endpoint))
			}
		}),
	}
}

// Endpoint returns the model that the client calls.
func (c *Client) Endpoint() Endpoint { return c.chat.endpoint }

// Usage returns what the client has used so far.
func (c *Client) Usage() Usage { return c.budget.usage() }

// Stopped returns why no further call will be made, or nil. Cached replies are still served.
func (c *Client) Stopped() error { return c.budget.stopped() }

// Ask returns the model's reply, without its reasoning. The reply is untrusted.
// A cached reply costs nothing, and is returned even when ctx is done or the budget is spent.
func (c *Client) Ask(ctx context.Context, request Request) (string, error) {
	request.MaxTokens = cmp.Or(request.MaxTokens, defaultMaxTokens)
	endpoint := c.Endpoint()
	entry := entryName(endpoint.BaseURL, endpoint.Model, request.Instructions, request.Data)
	cached := c.cache.read(entry)
	if cached != "" && request.check(cached) == nil {
		c.budget.countCached()
		return cached, nil
	}

	if ctx.Err() != nil {
		return "", ErrDeadline
	}
	reserved := estimateTokens(request.Instructions, request.Data)
	err := c.budget.reserve(reserved)
	if err != nil {
		return "", err
	}
	c.announce()
	reply, err := c.chat.complete(ctx, request)
	if err == nil {
		err = request.check(reply.text)
	}
	c.budget.settle(reserved, reply, err)
	if err != nil {
		return "", err
	}
	c.cache.write(entry, reply.text)
	return reply.text, nil
}

func (r Request) check(reply string) error {
	if r.Check == nil {
		return nil
	}
	err := r.Check(reply)
	if err != nil {
		return &Rejection{Reply: reply, Err: err}
	}
	return nil
}
