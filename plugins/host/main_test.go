package host

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// roles holds what the test binary can be besides a test, by its first argument.
var roles = map[string]func(){
	"--standalone": func() { sdk.Serve(testBuiltins()[0].Components...) },
}

func TestMain(m *testing.M) {
	ServeBuiltin(testBuiltins()...)
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		roles[os.Args[1]]()
		return
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each plugin takes a second to exit under -race
	os.Exit(m.Run())
}

// bench is a catalog and a pool that end with the test.
type bench struct {
	testing.TB
	ctx     context.Context
	catalog *Catalog
	pool    *Pool

	mu      sync.Mutex
	printed strings.Builder
}

func newBench(t testing.TB) *bench {
	b := &bench{TB: t, ctx: t.Context()}
	b.catalog = NewCatalog(b, testBuiltins()...)
	b.pool = b.catalog.NewPool()
	t.Cleanup(b.catalog.Close)
	t.Cleanup(b.pool.Close)
	return b
}

func (b *bench) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.printed.Write(p)
}

func (b *bench) output() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.printed.String()
}

// spec takes options as NAME=VALUE.
func (b *bench) spec(ref Ref, options ...string) Spec {
	typed := map[string]string{}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		typed[name] = value
	}
	return must(b.catalog.Configure(b.ctx, must(b.catalog.Resolve(b.ctx, ref)), typed))
}

var planeRef = Ref{Kind: sdk.KindSurrogate, Name: "plane"}

func (b *bench) plane(options ...string) *Surrogate {
	return must(b.pool.Surrogate(b.ctx, b.spec(planeRef, options...)))
}

func (b *bench) gap(order string) *Acquisition {
	return must(b.pool.Acquisition(b.ctx, b.spec(Ref{Kind: sdk.KindAcquisition, Name: "gap"}, "order="+order)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// wantError checks err's words, and whether it wraps core.ErrUnavailable.
func wantError(t testing.TB, err error, unavailable bool, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", words)
	}
	if errors.Is(err, core.ErrUnavailable) != unavailable {
		t.Errorf("unavailable is not %v for: %v", unavailable, err)
	}
	wantWords(t, err.Error(), words...)
}

func wantWords(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%.2000s", word, text)
		}
	}
}

func points(n, d int) core.Points {
	p := core.Points{Dim: d, Data: make([]float64, n*d)}
	random := core.Seed(n).Rand()
	for i := range p.Data {
		p.Data[i] = random.Float64()
	}
	return p
}

// dataWith returns small data that carries an order for the surrogate.
func dataWith(order string) core.Data {
	return core.Data{Columns: make([]core.Column, 2), X: points(3, 2), Y: []float64{1, 0, -1}, State: []byte(order)}
}

func situationOf(models ...core.Model) core.Situation {
	data := dataWith("")
	s := core.Situation{Columns: data.Columns, X: data.X}
	for _, model := range models {
		s.Objectives = append(s.Objectives, core.Objective{Model: model, Y: data.Y})
	}
	return s
}
