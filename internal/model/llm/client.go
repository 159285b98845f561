// Package llm asks an OpenAI-compatible chat model for text or JSON. It chooses
// the endpoint, caches good replies, keeps to a token budget and stops calling
// an endpoint that keeps failing.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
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

	schema json.RawMessage // the JSON Schema of the reply, when it is to be JSON
	roomy  bool            // leave room for reasoning
}

func (r Request) size() int { return len(r.Instructions) + len(r.Data) }

// Client talks to one model for the length of one run. It is safe for concurrent use.
type Client struct {
	options   Options
	cache     *cache
	dialect   atomic.Pointer[dialect] // the last that worked
	announced sync.Once

	mutex  sync.Mutex
	ledger ledger
}

// New returns a Client without touching the network.
func New(options Options) *Client {
	options.HTTP = cmp.Or(options.HTTP, http.DefaultClient)
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	c := &Client{options: options, cache: &cache{dir: options.CacheDir}}
	c.dialect.Store(new(guessDialect(options.Endpoint)))
	known := &c.ledger.limits
	_ = json.Unmarshal([]byte(c.cache.read(c.entryName("limits"))), known) // without the file, nothing is known
	if time.Since(known.Measured) > contextLifetime {
		known.MaxRequestBytes = 0
	}
	return c
}

// Endpoint returns the model that the client calls.
func (c *Client) Endpoint() Endpoint { return c.options.Endpoint }

// Usage returns what the client has used so far.
func (c *Client) Usage() Usage { return c.soFar().used }

// Stopped returns why no further call will be made, or nil. Cached replies are still served.
func (c *Client) Stopped() error { return new(c.soFar()).refusal(c.options.TokenBudget) }

// MaxRequestBytes returns how much of Instructions and Data together the model
// is known to hold, or 0 if no request has been too long. A *TooLongError lowers it.
func (c *Client) MaxRequestBytes() int { return c.soFar().limits.MaxRequestBytes }

// entryName names something of this model's in the cache.
func (c *Client) entryName(parts ...string) string {
	return entryName(append([]string{c.Endpoint().BaseURL, c.Endpoint().Model}, parts...)...)
}

// Ask returns the model's reply, without its reasoning. The reply is untrusted.
// A cached reply costs nothing, and is returned even when ctx is done or the budget is spent.
func (c *Client) Ask(ctx context.Context, request Request) (string, error) {
	request.MaxTokens = cmp.Or(request.MaxTokens, defaultMaxTokens)
	entry := c.entryName(request.Instructions, request.Data)
	cached := c.cache.read(entry)
	if cached != "" && request.check(cached) == nil {
		c.note(func(l *ledger) { l.used.Cached++ })
		return cached, nil
	}

	reply, err := c.callWithRoom(ctx, request)
	if rejection, rejected := errors.AsType[*Rejection](err); rejected && request.schema != nil {
		request.Data += "\nYour first reply was not used, because " + rejection.Err.Error() +
			". Answer again in full.\n"
		reply, err = c.callWithRoom(ctx, request)
	}
	if err != nil {
		return "", err
	}
	c.cache.write(entry, reply)
	return reply, nil
}

// callWithRoom tries once more when the reply runs out of tokens, as some models reason whatever they are told.
func (c *Client) callWithRoom(ctx context.Context, request Request) (string, error) {
	request.roomy = c.soFar().limits.Reasons
	reply, err := c.call(ctx, request)
	if request.roomy || !errors.Is(err, errOutOfTokens) {
		return reply, err
	}
	request.roomy = true
	return c.call(ctx, request)
}

func (c *Client) call(ctx context.Context, request Request) (string, error) {
	if ctx.Err() != nil {
		return "", ErrDeadline
	}
	var err error
	c.note(func(l *ledger) { err = l.reserve(request, c.options.TokenBudget) })
	if err != nil {
		return "", err
	}
	if c.options.Announce != nil && !c.Endpoint().Named {
		const message = "sending feed text to %v, which the environment sets up; --no-llm keeps it here"
		c.announced.Do(func() { c.options.Announce(fmt.Sprintf(message, c.Endpoint())) })
	}
	reply, err := c.complete(ctx, request)
	if err == nil {
		err = request.check(reply.text)
	}
	c.note(func(l *ledger) { l.settle(request, reply, err) })
	return reply.text, err
}

func (r Request) check(reply string) error {
	if r.Check == nil {
		return nil
	}
	err := r.Check(reply)
	if err != nil {
		return &Rejection{Err: err}
	}
	return nil
}
