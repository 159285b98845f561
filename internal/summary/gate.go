package summary

import (
	"context"
	"fmt"
	"sync"
)

// gate decides whether another call is worth making, and says why not.
type gate struct {
	budget int
	warn   func(string)

	mu      sync.Mutex
	spent   int // tokens, with an estimate for each call under way
	strikes int // since the last success
	closed  bool
	warned  map[string]bool
}

// enter reserves tokens for a call, if it may be made.
func (g *gate) enter(ctx context.Context, tokens int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.closed:
	case ctx.Err() != nil:
		g.warnOnce(outOfTime)
	case g.strikes >= maxStrikes:
		g.closed = true // the failures have given the reason already
	case g.budget > 0 && g.spent >= g.budget:
		g.warnOnce(fmt.Sprintf("the token budget of %d is spent", g.budget))
	default:
		g.spent += tokens
		return true
	}
	return false
}

// leave corrects the reservation and records how the call ended.
func (g *gate) leave(extraTokens int, failed *failure) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spent += extraTokens
	if failed == nil {
		g.strikes = 0
		return
	}
	g.strikes += failed.strikes
	g.closed = g.closed || failed.strikes == maxStrikes
	g.warnOnce(failed.reason)
}

func (g *gate) warnOnce(reason string) {
	if g.warn != nil && !g.warned[reason] {
		g.warned[reason] = true
		g.warn(reason + "; using extractive summaries")
	}
}
