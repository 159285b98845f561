package poll

import (
	"iter"
	"time"
)

// idleAfter is longer than any pause between batches while the processor is what limits a round.
const idleAfter = time.Second

// whileWaitingFor yields the batches, and calls Idle whenever the next one is long in coming.
func (r *Round) whileWaitingFor(batches <-chan []Document) iter.Seq[[]Document] {
	return func(yield func([]Document) bool) {
		hasWork := r.Idle != nil
		patience := idleAfter
		for {
			var idle <-chan time.Time
			if hasWork {
				idle = time.After(patience)
			}
			select {
			case batch, open := <-batches:
				if !open || !yield(batch) {
					return
				}
				patience = idleAfter
			case <-idle:
				r.databaseLock.Lock()
				hasWork = r.Idle()
				r.databaseLock.Unlock()
				patience = time.Millisecond
			}
		}
	}
}
