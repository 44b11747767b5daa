// Package parallel spreads a loop over all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each does the work for 0 to n-1, in no fixed order, and stops early if ctx is cancelled.
// Each goroutine calls worker once, so that the function it gets can have scratch space of its own.
func Each(ctx context.Context, n int, worker func() func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			work := worker()
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
