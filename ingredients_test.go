package bolab_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// blend is a mixture of at most k of n ingredients, which may have a step and a least amount.
type blend struct {
	k, n        int
	step, least float64
}

func (b blend) String() string {
	return fmt.Sprintf("%d of %d, step %v, least %v", b.k, b.n, b.step, b.least)
}

func (b blend) space(t testing.TB) *space.Space {
	var parameters []space.Parameter
	var names, tests, leasts []string
	for j := range b.n {
		name := fmt.Sprint("x", j)
		parameters, names, tests = append(parameters, space.Stepped(name, 0, 100, b.step)), append(names, name), append(tests, "("+name+" > 0)")
		leasts = append(leasts, fmt.Sprintf("%s == 0 or %[1]s >= %v", name, b.least))
	}
	constraints := []string{strings.Join(names, " + ") + " == 100"}
	if b.k < b.n {
		constraints = append(constraints, fmt.Sprint(strings.Join(tests, " + "), " <= ", b.k))
	}
	if b.least > 0 {
		constraints = append(constraints, leasts...)
	}
	s, err := space.New(parameters...)
	if err == nil {
		s, err = s.Constrain(constraints...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// regret returns an objective whose least value is 0, but for steps. Each ingredient has a random merit, and too much of any one harms.
func (b blend) regret(seed core.Seed) func(space.Setting) float64 {
	const harm = 4
	rng, merits := seed.For("merits", 0).Rand(), make([]float64, b.n)
	for j := range merits {
		merits[j] = rng.NormFloat64()
	}
	loss := func(merits, shares []float64) float64 {
		return harm*floats.Dot(shares, shares) - floats.Dot(merits, shares)
	}
	// The best blend has the best few ingredients, in shares that make their slopes equal.
	least, sorted := float64(harm+100), slices.Sorted(slices.Values(merits))
	for k := 1; k <= b.k; k++ {
		top, shares := sorted[b.n-k:], make([]float64, k)
		for i, merit := range top {
			shares[i] = 1/float64(k) + (merit-floats.Sum(top)/float64(k))/(2*harm)
		}
		if shares[0] >= 0 {
			least = min(least, loss(top, shares))
		}
	}
	return func(s space.Setting) float64 {
		return loss(merits, floats.ScaleTo(make([]float64, b.n), 0.01, s)) - least
	}
}

// search returns the regret after so many trials.
func (b blend) search(t testing.TB, method loop.Method, seed core.Seed, trials int) float64 {
	l, err := loop.New(loop.Task{Space: b.space(t), Seed: seed, Budget: trials}, method)
	if err != nil {
		t.Fatal(err)
	}
	regret := b.regret(seed)
	for range trials {
		next, err := l.Ask(context.Background())
		if err == nil {
			err = l.Tell(next.Index, regret(next.Setting))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return regret(l.Trials()[l.Best()].Setting)
}

func TestFewIngredientsOfManyBeatRandomSearch(t *testing.T) {
	t.Parallel()
	for _, b := range []blend{{3, 12, 0, 0}, {3, 12, 0.5, 5}} {
		var found, random float64
		for seed := range core.Seed(3) {
			found += b.search(t, bolab.DefaultMethod(), seed, 40)
			random += b.search(t, loop.Method{Design: design.Random}, seed, 40)
		}
		if found > random/3 {
			t.Errorf("%v: the regrets sum to %.3g, and those of random search to %.3g", b, found, random)
		}
	}
}

func TestStartingBlendsCoverTheIngredients(t *testing.T) {
	l, err := loop.New(loop.Task{Space: blend{5, 40, 0.5, 5}.space(t), Seed: 1}, bolab.DefaultMethod())
	if err != nil {
		t.Fatal(err)
	}
	used := map[int]bool{}
	for range 10 {
		next, err := l.Ask(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for j, amount := range next.Setting {
			if amount > 0 {
				used[j] = true
			}
		}
	}
	if len(used) < 28 {
		t.Errorf("ten blends use only %d ingredients", len(used))
	}
}

var blendSizes = [][2]int{{3, 12}, {3, 18}, {5, 40}, {10, 300}}

// BenchmarkIngredientsSuggestion times the suggestion after 60 random results, beside that for the plain mixture.
func BenchmarkIngredientsSuggestion(b *testing.B) {
	for _, size := range blendSizes {
		k, n := size[0], size[1]
		for _, blend := range []blend{{n, n, 0, 0}, {k, n, 0, 0}, {k, n, 0, 5}, {n, n, 0.5, 0}, {k, n, 0.5, 0}, {k, n, 0.5, 5}} {
			b.Run(blend.String(), func(b *testing.B) {
				s, regret := blend.space(b), blend.regret(1)
				results := s.Sample(core.Seed(1).Rand(), 60)
				for seed := core.Seed(0); b.Loop(); seed++ {
					l, err := loop.New(loop.Task{Space: s, Seed: seed}, bolab.DefaultMethod())
					for i := 0; i < results.Len() && err == nil; i++ {
						setting := s.Decode(results.Row(i))
						_, err = l.Add(loop.Trial{Setting: setting, Status: core.Complete, Outcomes: []float64{regret(setting)}})
					}
					if err == nil {
						_, err = l.Ask(b.Context())
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkIngredientsRegret reports the mean regret after 80 trials, beside that of random search after 80 and 8,000,
// with a seed for each iteration.
func BenchmarkIngredientsRegret(b *testing.B) {
	for _, size := range blendSizes {
		for _, blend := range []blend{{size[0], size[1], 0, 0}, {size[0], size[1], 0.5, 5}} {
			b.Run(blend.String(), func(b *testing.B) {
				var found, random, longRandom float64
				for seed := core.Seed(0); b.Loop(); seed++ {
					found += blend.search(b, bolab.DefaultMethod(), seed, 80)
					random += blend.search(b, loop.Method{Design: design.Random}, seed, 80)
					longRandom += blend.search(b, loop.Method{Design: design.Random}, seed, 8000)
				}
				b.ReportMetric(found/float64(b.N), "regret")
				b.ReportMetric(random/float64(b.N), "random-regret")
				b.ReportMetric(longRandom/float64(b.N), "long-random-regret")
			})
		}
	}
}
