package analysis

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A pool shares work among all cores.
type pool struct {
	ctx      context.Context
	progress func(done, total int)
}

// each calls do with 0 to n − 1, until one fails.
func (p pool) each(n int, do func(int) error) error {
	var next, done atomic.Int64
	workers, ctx := errgroup.WithContext(p.ctx)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			for i := int(next.Add(1) - 1); i < n && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if err := do(i); err != nil {
					return err
				}
				if p.progress != nil {
					p.progress(int(done.Add(1)), n)
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}
