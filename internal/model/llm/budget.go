package llm

import (
	"fmt"
	"sync"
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

// budget decides whether another call is worth making.
type budget struct {
	limit int

	mutex    sync.Mutex
	used     Usage
	reserved int   // the estimate for the calls under way
	strikes  int   // since the last success
	gaveUp   error // the failure after which the endpoint is no longer called
}

// reserve sets tokens aside for a call, or says why it may not be made.
func (b *budget) reserve(tokens int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	err := b.refusal()
	if err != nil {
		return err
	}
	b.reserved += tokens
	return nil
}

// settle replaces a reservation by what the call cost, and records how it ended.
func (b *budget) settle(reserved int, reply completion, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.reserved -= reserved
	b.used.Calls++
	b.used.InputTokens += reply.inputTokens
	b.used.OutputTokens += reply.outputTokens
	if err == nil {
		b.strikes = 0
		return
	}
	b.strikes += strikesFor(err)
	if b.strikes >= maxStrikes && b.gaveUp == nil {
		b.gaveUp = &failure{reason: err.Error()}
	}
}

func (b *budget) refusal() error {
	if b.gaveUp != nil {
		return b.gaveUp
	}
	if b.limit > 0 && b.used.Tokens()+b.reserved >= b.limit {
		return fmt.Errorf("the token budget of %d is spent", b.limit)
	}
	return nil
}

func (b *budget) stopped() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.refusal()
}

func (b *budget) countCached() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.used.Cached++
}

func (b *budget) usage() Usage {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.used
}
