package command

import (
	"context"
	"time"
)

// afterAwake is like [time.After], but leaves out the time for which this process is suspended.
// A command may have ended in that time, or have been waiting for its output to be read.
func afterAwake(ctx context.Context, d time.Duration) <-chan struct{} {
	over := make(chan struct{})
	go func() {
		step := min(d/10+time.Millisecond, time.Second)
		for left := d; left > 0; {
			began := time.Now()
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(step, left)):
			}
			left -= min(time.Since(began), 2*step)
		}
		close(over)
	}()
	return over
}
