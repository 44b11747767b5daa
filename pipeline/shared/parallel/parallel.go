// Package parallel spreads a loop over all cores. A panic in a worker goes on in the caller:
// in a goroutine of its own it would leave the terminal in raw mode.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each does the work for 0 to n-1, in no fixed order, and stops early if ctx is cancelled.
// Each goroutine calls worker once, so that the function it gets can have scratch space of its own.
func Each(ctx context.Context, n int, worker func() func(i int)) error {
	return each(ctx, 0, n, worker)
}

func each(ctx context.Context, jobs, n int, worker func() func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	var panicked atomic.Value
	for range min(n, cmp.Or(jobs, runtime.GOMAXPROCS(0))) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(fmt.Sprintf("%v\n\n%s", cause, debug.Stack()))
				}
			}()
			work := worker()
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(cause)
	}
	return ctx.Err()
}

// Try is Each for work that can fail. The first error cancels the rest and is returned.
func Try(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	return TryJobs(ctx, 0, n, do)
}

// TryJobs is Try with so many goroutines, or with one for each core if jobs is 0.
func TryJobs(ctx context.Context, jobs, n int, do func(ctx context.Context, i int) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	_ = each(ctx, jobs, n, func() func(int) {
		return func(i int) {
			if err := do(ctx, i); err != nil {
				cancel(err)
			}
		}
	})
	return context.Cause(ctx)
}

// For is Each for work that cannot fail and is too short to cancel.
func For(n int, do func(i int)) {
	_ = Each(context.Background(), n, func() func(int) { return do })
}
