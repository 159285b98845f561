package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Usage is what a client has used. Tokens are as the endpoint counts them, or estimated where it does not.
type Usage struct {
	Calls        int `json:"calls"`
	Cached       int `json:"cached"` // replies that came from the cache, and cost nothing
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Tokens returns the input and output tokens together.
func (u Usage) Tokens() int { return u.InputTokens + u.OutputTokens }

// bytesPerToken makes an estimate that errs high for English, and is about right for CJK.
const bytesPerToken = 3

// contextLifetime is how long a small context is believed, since its owner may enlarge it.
const contextLifetime = 7 * 24 * time.Hour

// limits is what failed calls have shown of a model. It is cached, so that later runs do not pay to find it again.
type limits struct {
	Reasons         bool      `json:"reasons"` // though it is told not to
	MaxRequestBytes int       `json:"max_request_bytes"`
	Measured        time.Time `json:"measured"` // when MaxRequestBytes was
}

// ledger is what the calls of a run have cost and shown.
type ledger struct {
	used     Usage
	reserved int   // the estimate for the calls under way
	strikes  int   // since the last success
	gaveUp   error // the failure after which the endpoint is no longer called
	limits   limits
}

// soFar returns a copy of the ledger.
func (c *Client) soFar() ledger {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.ledger
}

// note changes the ledger, and saves any new limits.
func (c *Client) note(change func(*ledger)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	before := c.ledger.limits
	change(&c.ledger)
	if c.ledger.limits != before {
		encoded, _ := json.Marshal(c.ledger.limits) // it has only plain fields
		c.cache.write(c.entryName("limits"), string(encoded))
	}
}

// refusal says why no further call may be made, or returns nil.
func (l *ledger) refusal(budget int) error {
	if l.gaveUp == nil && budget > 0 && l.used.Tokens()+l.reserved >= budget {
		return fmt.Errorf("the token budget of %d is spent", budget)
	}
	return l.gaveUp
}

// reserve sets tokens aside for a call, or says why it may not be made.
func (l *ledger) reserve(request Request, budget int) error {
	err := l.refusal(budget)
	if err == nil {
		l.reserved += request.size() / bytesPerToken
	}
	return err
}

// settle records what a call cost, and how it ended.
func (l *ledger) settle(request Request, reply completion, err error) {
	l.reserved -= request.size() / bytesPerToken
	l.used.Calls++
	l.used.InputTokens += reply.inputTokens
	l.used.OutputTokens += reply.outputTokens
	if err == nil {
		l.strikes = 0
		l.limits.Reasons = l.limits.Reasons || request.roomy
		return
	}
	if tooLong, found := errors.AsType[*TooLongError](err); found {
		l.limits.MaxRequestBytes = min(cmp.Or(l.limits.MaxRequestBytes, tooLong.fits), tooLong.fits)
		l.limits.Measured = time.Now()
	}
	l.strikes += strikesFor(err)
	if l.strikes >= maxStrikes && l.gaveUp == nil {
		l.gaveUp = errors.New(err.Error()) // it must not pass for the fault of a later reply
	}
}
