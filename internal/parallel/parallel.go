// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const maxWorkers = 8

// Map returns what convert makes of each input, in their order.
func Map[In, Out any](inputs []In, convert func(In) Out) []Out {
	results := make([]Out, len(inputs))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(inputs)) {
		workers.Go(func() {
			for {
				i := int(taken.Add(1)) - 1
				if i >= len(inputs) {
					return
				}
				results[i] = convert(inputs[i])
			}
		})
	}
	workers.Wait()
	return results
}
