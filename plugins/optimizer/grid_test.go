package optimizer

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// gridOf returns a grid's first settings. Unless the task is noisy, they must all differ without the loop's help.
func gridOf(t *testing.T, g *Grid, task loop.Task, count int) (settings []space.Setting) {
	t.Helper()
	task.Verbatim = true
	seen := map[string]bool{}
	for i, trial := range run(t, task, g, count, func([]float64) []float64 { return []float64{0} }).Trials() {
		if seen[trial.Setting.Key()] && !task.Noisy {
			t.Fatalf("trial %d repeats %v", i, trial.Setting)
		}
		seen[trial.Setting.Key()], settings = true, append(settings, trial.Setting)
	}
	return settings
}

// uses counts how often each value of a parameter is active.
func uses(settings []space.Setting, j int) map[float64]int {
	counts := map[float64]int{}
	for _, s := range settings {
		if !math.IsNaN(s[j]) {
			counts[s[j]]++
		}
	}
	return counts
}

func TestGridIsAFullFactorial(t *testing.T) {
	mixed := must(space.New(space.Float("x", 0, 1), space.Int("n", 1, 3), space.Choice("c", "a", "b", "c", "d", "e")))
	for _, test := range []struct {
		grid         *Grid
		space        *space.Space
		budget, size int
		want         []int
	}{
		{&Grid{}, square(), 50, 49, []int{7, 7}},
		{&Grid{}, square(), 56, 56, []int{8, 7}},
		{&Grid{}, square(), 50, 16, []int{4, 4}},
		{&Grid{}, square(), 9, 81, []int{9, 9}},
		{&Grid{}, square(), 0, 36, []int{6, 6}},
		{&Grid{Points: 5}, square(), 1000, 25, []int{5, 5}},
		{&Grid{}, mixed, 100, 90, []int{6, 3, 5}},
		{&Grid{}, mixed, 5, 20, []int{2, 2, 5}},
	} {
		settings := gridOf(t, test.grid, loop.Task{Space: test.space, Budget: test.budget}, test.size)
		for j, want := range test.want {
			if got := uses(settings, j); len(got) != want {
				t.Errorf("with a budget of %d, %d points give parameter %d the values %v, want %d", test.budget, test.size, j, got, want)
			}
		}
	}
	values := slices.Sorted(maps.Keys(uses(gridOf(t, &Grid{}, loop.Task{Space: square(), Budget: 25}, 25), 0)))
	if want := []float64{0.1, 0.3, 0.5, 0.7, 0.9}; !slices.Equal(values, want) {
		t.Errorf("the values are %v, want %v", values, want)
	}
}

func TestEveryBeginningOfAGridIsSpreadOut(t *testing.T) {
	settings := gridOf(t, &Grid{}, loop.Task{Space: square(), Budget: 400}, 400)
	probes := square().Sample(core.Seed(1).Rand(), 500)
	gaps := slices.Repeat([]float64{2}, probes.Len())
	for n, setting := range settings {
		for i := range gaps {
			gaps[i] = min(gaps[i], floats.Distance(setting, probes.Row(i), math.Inf(1)))
		}
		// The best that n points can do is 1/(2√n).
		if gap := slices.Max(gaps); gap > 2/math.Sqrt(float64(n+1)) {
			t.Fatalf("after %d points, one place is still %v from all", n+1, gap)
		}
	}
}

func TestVastGridVariesEveryParameter(t *testing.T) {
	var parameters []space.Parameter
	for j := range 100 {
		parameters = append(parameters, space.Float("x"+strconv.Itoa(j), 0, 1))
	}
	settings := gridOf(t, &Grid{}, loop.Task{Space: must(space.New(parameters...)), Budget: 20}, 20)
	for j := range parameters {
		if got := uses(settings, j); got[0.25] != 10 || got[0.75] != 10 {
			t.Errorf("parameter %d takes %v", j, got)
		}
	}
}

func TestGridCoversAConditionalSpace(t *testing.T) {
	// The columns multiply to 20·3²⁰, but there are only 60 settings.
	parameters := []space.Parameter{space.Int("branch", 0, 19)}
	for j := range 20 {
		parameters = append(parameters, when("branch == "+strconv.Itoa(j), space.Int("n"+strconv.Itoa(j), 1, 3)))
	}
	if got := len(gridOf(t, &Grid{}, loop.Task{Space: must(space.New(parameters...)), Budget: 60}, 60)); got != 60 {
		t.Errorf("it gave %d settings", got)
	}
}

func TestGridEndsOnlyWithTheSpace(t *testing.T) {
	never := when("a > 9", space.Float("x", 0, 1))
	small := must(space.New(space.Int("a", 1, 4), space.Parameter{Name: "b", Type: space.TypeInt, Low: 1, High: 4, Log: true}, never))
	if got := len(run(t, loop.Task{Space: small, Budget: 6}, &Grid{}, 20, func([]float64) []float64 { return []float64{0} }).Trials()); got != 16 {
		t.Errorf("it made %d trials, want 16", got)
	}
	noisy := loop.Task{Space: must(space.New(space.Int("a", 1, 4))), Noisy: true}
	if got, want := uses(gridOf(t, &Grid{}, noisy, 12), 0), map[float64]int{1: 3, 2: 3, 3: 3, 4: 3}; !maps.Equal(got, want) {
		t.Errorf("under noise it replicates %v", got)
	}
}

func TestGridRefusesAnotherSpacesState(t *testing.T) {
	wide := core.History{Columns: []core.Column{{Kind: core.Choice, Levels: 5}}}
	narrow := core.History{Columns: []core.Column{{Kind: core.Choice, Levels: 2}}, State: must(new(Grid).Suggest(t.Context(), wide)).State}
	if _, err := new(Grid).Suggest(t.Context(), narrow); err == nil {
		t.Error("got no error")
	}
}

func TestGridSeesAWithdrawal(t *testing.T) {
	h := core.History{Columns: make([]core.Column, 1), Objectives: 1, Budget: 4, Journal: new(core.Journal)}
	var g Grid
	first := must(g.Suggest(t.Context(), h)).Point
	h.X, h.Records = core.Points{Dim: 1, Data: first}, make([]core.Record, 1)
	if next := must(g.Suggest(t.Context(), h)).Point; slices.Equal(next, first) {
		t.Errorf("%v came twice", first)
	}
	h.Records[0].Status = core.Withdrawn
	h.Journal.Note(0)
	if next := must(g.Suggest(t.Context(), h)).Point; !slices.Equal(next, first) {
		t.Errorf("got %v, but %v is free again", next, first)
	}
}
