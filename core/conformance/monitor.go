package conformance

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/bolab-project/bolab/core"
)

// monitor oversees the calls to a session's parts.
type monitor struct {
	timeout time.Duration
	// hung reports that a call passed the timeout.
	hung bool

	watching bool
	watched  []watch
}

// watch is memory that a part can reach but must not change.
type watch struct {
	name    string
	changed func() bool
}

// diagnosis is an error that knows its own fix. It hides its cause, so that a
// loop does not cover up a crash by trying again.
type diagnosis struct{ text, fix string }

func (d *diagnosis) Error() string { return d.text }

// call makes one call to a part.
func call[A any](ctx context.Context, m *monitor, f func(context.Context) (A, error)) (answer A, err error) {
	defer recoverTo(&err)
	if m.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, m.timeout)
		defer cancel()
	}
	switch answer, err = f(ctx); {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil:
		m.hung = true
		err = &diagnosis{fmt.Sprintf("no answer within %v: %v", m.timeout, err), "look for an endless loop or wait; if it is only slow, raise the timeout"}
	case errors.Is(err, core.ErrUnavailable):
		err = &diagnosis{err.Error(), "find out from its last output why it stopped; return an error where it would exit"}
	}
	return answer, err
}

func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}

// lend returns a watched copy of an argument, to give to a part.
func lend[E comparable](m *monitor, name string, values []E) []E {
	if !m.watching {
		return values
	}
	lent := slices.Clone(values)
	take(m, name, lent)
	return lent
}

// take watches a part's answer, and returns a copy of it.
func take[E comparable](m *monitor, name string, values []E) []E {
	if !m.watching || len(values) == 0 {
		return values
	}
	kept := slices.Clone(values)
	m.watched = append(m.watched, watch{name, func() bool { return !slices.EqualFunc(kept, values, isSame) }})
	return slices.Clone(values)
}

// isSame is ==, except that a NaN is the same as itself.
func isSame[E comparable](a, b E) bool {
	if x, ok := any(a).(float64); ok {
		return sameBits(x, any(b).(float64))
	}
	return a == b
}

func lendPoints(m *monitor, name string, p core.Points) core.Points {
	return core.Points{Dim: p.Dim, Data: lend(m, name, p.Data), Inactive: lend(m, name+".Inactive", p.Inactive)}
}

// stopWatching reports the first watched memory that has changed.
func (m *monitor) stopWatching() error {
	watched := m.watched
	m.watching, m.watched = false, nil
	for _, w := range watched {
		if w.changed() {
			return fmt.Errorf("it changed %s", w.name)
		}
	}
	return nil
}
