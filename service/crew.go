package service

import (
	"context"
	"slices"
	"sync"

	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/study"
)

// gate admits as many goroutines at a time as its capacity.
type gate chan struct{}

func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }

// crew shares a few pools of plugin processes among any number of studies.
type crew struct {
	places gate
	mu     sync.Mutex
	// idle has the pool that was last used at its end. Taking that one leaves the others unstarted until there is a need.
	idle []*host.Pool
}

func newCrew(catalog *host.Catalog, size int) *crew {
	c := &crew{places: make(gate, size)}
	for range size {
		c.idle = append(c.idle, catalog.NewPool())
	}
	return c
}

// run waits for a pool, and has an adviser do some work in it. Its last one is preferred, as that keeps its models.
func (c *crew) run(ctx context.Context, adviser *study.Adviser, work func() error) error {
	if !adviser.NeedsPool() {
		return work()
	}
	if err := c.places.enter(ctx); err != nil {
		return err
	}
	defer c.places.leave()
	pool := c.take(adviser.Pool())
	defer c.giveBack(pool)
	adviser.Use(pool)
	return work()
}

func (c *crew) take(preferred *host.Pool) *host.Pool {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.Index(c.idle, preferred)
	if i < 0 {
		i = len(c.idle) - 1
	}
	pool := c.idle[i]
	c.idle = slices.Delete(c.idle, i, i+1)
	return pool
}

func (c *crew) giveBack(pool *host.Pool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, pool)
}

// close ends the processes of a crew that is idle.
func (c *crew) close() {
	var closing sync.WaitGroup
	for _, pool := range c.idle {
		closing.Go(pool.Close)
	}
	closing.Wait()
}
