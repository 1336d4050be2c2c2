package benchmarks

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func problem(name string, v Variant) Problem { return must(must(Lookup(name)).Problem(v)) }

// valueAt returns the noise-free value, or NaN for a failure.
func valueAt(t *testing.T, p Problem, x []float64) float64 {
	result := must(p.Evaluate(t.Context(), x, 0))
	if result.Failure != "" {
		return math.NaN()
	}
	return result.Value[0]
}

// near compares relatively, or absolutely below 1.
func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(math.Abs(want), 1)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

// readRecords returns each line's first word and the numbers after it.
func readRecords(path string) (names []string, numbers [][]float64) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		words := strings.Fields(strings.ReplaceAll(line, ",", " "))
		names = append(names, words[0])
		numbers = append(numbers, generate(len(words)-1, func(i int) float64 { return must(strconv.ParseFloat(words[i+1], 64)) }))
	}
	return names, numbers
}

// sharedFile returns the path of a public data set that is not part of the repository.
func sharedFile(t *testing.T, name string) string {
	path := "../../shared/data/" + name
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

// probe is the same as in testdata/reference.py.
func probe(k, dim int, low, high float64) []float64 {
	return generate(dim, func(j int) float64 { return low + (high-low)*(float64((37*k+61*j+17*j*j*k+5)%128)/128) })
}

// checkOptimum checks that p reaches its optimum where it says, and that no feasible point
// sampled from the space or near that place is lower. A global optimum must also hold beyond the box.
func checkOptimum(t *testing.T, name string, p Problem) {
	t.Helper()
	for _, best := range p.Optimum.At {
		got := must(p.Evaluate(t.Context(), best, 0)).Value
		if !near(got[0], p.Optimum.Value, 1e-10) || slices.ContainsFunc(got[1:], func(c float64) bool { return c > 1e-9 }) {
			t.Errorf("%s at %v gives %v, want %v and its constraints met", name, best, got, p.Optimum.Value)
		}
		for j, v := range best {
			if !math.IsNaN(v) && !p.Space.Contains(j, v) {
				t.Errorf("the optimum of %s, %v, lies outside its space", name, best)
			}
		}
	}
	for _, x := range rivals(p) {
		got := must(p.Evaluate(t.Context(), x, 0)).Value
		if got != nil && feasible(got[1:]) && got[0] < p.Optimum.Value && !near(got[0], p.Optimum.Value, 1e-12) {
			t.Fatalf("%s at %v is %v, below its optimum %v", name, x, got[0], p.Optimum.Value)
		}
	}
}

func feasible(constraints []float64) bool {
	return !slices.ContainsFunc(constraints, func(c float64) bool { return c > 0 })
}

// rivals returns settings at all distances from p's optimum.
func rivals(p Problem) (settings []space.Setting) {
	b, err := p.box()
	rng := core.Seed(1).Rand()
	for i := range 400 {
		spread := math.Pow(0.1, float64(i%2*(i%7)))
		if err != nil {
			settings = append(settings, must(p.NearOptimum(spread, core.Seed(i))))
			continue
		}
		settings = append(settings, ofFirst(len(b), func(x []float64) []float64 {
			return mapped(x, func(j int, v float64) float64 {
				if v += b[j].width() * rng.NormFloat64() * spread; p.Optimum.Global {
					return v
				}
				return b[j].reflect(v)
			})
		})(p.Optimum.At[0]))
	}
	return settings
}
