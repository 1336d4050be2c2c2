package study

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/study/spec"
)

// Adviser is a study's method, running in its plugins. It serves one [Study],
// and one goroutine at a time.
type Adviser struct {
	spec   *spec.Study
	method method.Spec
	pool   *host.Pool
	// parts is nil until the method is first needed.
	parts *loop.Method

	// loop is nil unless it holds the ledger's places as of the last catchUp, under seed.
	loop *loop.Loop
	seed uint64
	// identity changes whenever the method's state would lose its meaning.
	identity string
	// failures counts the suggestions in a row for which the method has failed.
	failures int
}

// NewAdviser checks the study's method, and starts its plugins without waiting
// for them. The adviser must be closed.
func NewAdviser(ctx context.Context, file *spec.Study, catalog *host.Catalog) (*Adviser, error) {
	a, err := NewGuest(ctx, file, catalog)
	if err == nil {
		a.start(catalog)
	}
	return a, err
}

// NewForecaster is like [NewAdviser] for [Study.Predict], for which the default
// surrogate stands in if the method has none.
func NewForecaster(ctx context.Context, file *spec.Study, catalog *host.Catalog) (*Adviser, error) {
	a, err := NewGuestForecaster(ctx, file, catalog)
	if err == nil {
		a.start(catalog)
	}
	return a, err
}

// NewGuest is like [NewAdviser], but shares its plugins' processes with other advisers: see [Adviser.Use]. It must not be closed.
func NewGuest(ctx context.Context, file *spec.Study, catalog *host.Catalog) (*Adviser, error) {
	return newGuest(ctx, file, catalog, file.Method, file.Task().Shape())
}

// NewGuestForecaster is to [NewForecaster] as [NewGuest] is to [NewAdviser].
func NewGuestForecaster(ctx context.Context, file *spec.Study, catalog *host.Catalog) (*Adviser, error) {
	return newGuest(ctx, file, catalog, method.Definition{Node: file.Method.Node, Surrogate: file.Method.Surrogate}, loop.Shape{Objectives: 1})
}

func newGuest(ctx context.Context, file *spec.Study, catalog *host.Catalog, definition method.Definition, shape loop.Shape) (*Adviser, error) {
	resolved, err := method.Resolver{Catalog: catalog, Dir: file.Dir}.Resolve(ctx, definition, shape)
	if err != nil {
		return nil, err
	}
	return &Adviser{spec: file, method: resolved}, nil
}

func (a *Adviser) start(catalog *host.Catalog) {
	a.pool = catalog.NewPool()
	a.method.Start(a.pool)
}

// Close ends the method's plugins.
func (a *Adviser) Close() { a.pool.Close() }

// Surrogate returns the name of the method's surrogate, or "" if it has none.
func (a *Adviser) Surrogate() string {
	if surrogate := a.method.Record().Surrogate; surrogate != nil {
		return surrogate.Name
	}
	return ""
}

func (a *Adviser) open(ctx context.Context) error {
	if a.parts != nil {
		return nil
	}
	running, err := a.method.Open(ctx, a.pool)
	if err == nil {
		a.parts = &running.Method
	}
	return err
}

func newLoop(task loop.Task, seed uint64, parts loop.Method) (*loop.Loop, error) {
	task.Seed, task.Fallback = core.Seed(seed), true
	return loop.New(task, parts)
}

// maxStandIns is the number of times in a row that a space-filling point may stand in for the method.
const maxStandIns = 2

// ErrMethod is wrapped by the error for a request that the method has failed.
var ErrMethod = errors.New("the method failed")

// suggest returns the method's next suggestion, or with fallback a stand-in for one.
func (a *Adviser) suggest(ctx context.Context, within *space.Space, fallback bool) (loop.Suggestion, error) {
	suggestion, err := a.loop.AskWithin(ctx, within)
	if err != nil {
		return suggestion, err
	}
	switch a.failures++; {
	case !suggestion.FellBack:
		a.failures = 0
	case !fallback:
		err = fmt.Errorf("%w; mend or change it, and ask again: %w", ErrMethod, suggestion.Failure)
	case a.failures > maxStandIns:
		err = fmt.Errorf("%w %d times in a row; mend or change it, and run again: %w", ErrMethod, a.failures, suggestion.Failure)
	}
	return suggestion, err
}

// catchUp shows the loop what has changed in the ledger, and the state that the last suggestion left.
func (a *Adviser) catchUp(l *ledger) (err error) {
	seed := *cmp.Or(a.spec.Seed, l.header.Seed, new(rand.Uint64()))
	slices.Sort(l.moved)
	places := slices.Compact(l.moved)
	if a.loop == nil || a.seed != seed {
		if a.loop, err = newLoop(a.spec.Task(), seed, *a.parts); err != nil {
			return err
		}
		a.seed, a.identity, places = seed, a.identify(seed), make([]int, len(l.places))
		for i := range places {
			places[i] = i + 1
		}
	}
	l.moved = nil
	for _, place := range places {
		// A suggestion whose place somebody else took first is overwritten here, and comes again later.
		if index := place - 1; index < len(a.loop.Trials()) {
			err = a.loop.Update(index, l.atPlace(place))
		} else {
			_, err = a.loop.Add(l.atPlace(place))
		}
		if err != nil {
			return fmt.Errorf("trial %d: %w", l.places[place-1], err)
		}
	}
	if l.header.Method != a.identity {
		return a.loop.Restore(nil)
	}
	return a.loop.Restore(l.header.MethodState)
}

// saveState puts the method's state in the same write as its suggestions.
func (a *Adviser) saveState(d *draft, state []byte) {
	// The identity covers the seed.
	if d.header.Method != a.identity || !bytes.Equal(d.header.MethodState, state) {
		d.header.Seed, d.header.Method, d.header.MethodState = new(a.seed), a.identity, state
		d.newHeader = true
	}
}

// identify takes the digest of all the source, which is quick to work out. It drops more states than it must, which costs little.
func (a *Adviser) identify(seed uint64) string {
	hash, task := sha256.New(), a.spec.Task()
	// Text and finite numbers always marshal.
	_ = json.NewEncoder(hash).Encode([]any{
		bolab.Digest(), a.method.Record(), task.Space.Parameters(), task.Objectives, task.Constraints, task.Fidelity, task.Costs, seed,
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}
