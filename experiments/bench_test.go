package experiments

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkGrowth reports the whole cost of a trial in short runs and in a long one, which should be the same.
func BenchmarkGrowth(b *testing.B) {
	const random, trials = "{optimizer: random}", 100_000
	for _, c := range []struct{ name, problem, method string }{
		{"random", "hartmann6", random},
		{"sobol", "hartmann6", "{optimizer: sobol}"},
		{"grid", "hartmann6", "{optimizer: grid}"},
		{"cmaes", "hartmann6", "{optimizer: cmaes}"},
		{"constraints", "gramacy", random},
		{"objectives", "dtlz2", random},
		{"noise", "{function: hartmann6, noise: 0.1}", random},
		{"schedule", "hartmann3_mf", "{optimizer: random, schedule: hyperband}"},
		{"table", "{table: rows.csv, objectives: {y: minimize}}", random},
	} {
		for _, budget := range []int{1000, trials} {
			b.Run(fmt.Sprintf("%s/%d", c.name, budget), func(b *testing.B) {
				rows := randomTable(trials)
				for b.Loop() {
					l := newLab(b)
					l.write("rows.csv", rows)
					l.benchOn(1, fmt.Sprintf("{seeds: {from: 1000, count: %d}, budget: %d, problems: [%s], methods: {m: %s}}", trials/budget, budget, c.problem, c.method))
				}
				b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*trials), "µs/trial")
			})
		}
	}
}

func randomTable(rows int) string {
	text, rng := []string{"a,b,y"}, rand.New(rand.NewPCG(1, 2))
	for range rows {
		text = append(text, fmt.Sprintf("%v,%v,%v", rng.Float64(), rng.Float64(), rng.Float64()))
	}
	return strings.Join(text, "\n")
}

// BenchmarkSuggestion reports the mean time of the 20 suggestions that follow n starting points in d dimensions.
func BenchmarkSuggestion(b *testing.B) {
	const steps = 20
	for _, c := range []struct{ name, method string }{
		{"randomforest", "{surrogate: randomforest, acquisition: ei}"},
		{"cart", "{surrogate: cart, acquisition: ei}"},
		{"bnn", "{surrogate: bnn, acquisition: ei}"},
		{"tpe", "{optimizer: tpe}"},
		{"cmaes", "{optimizer: cmaes}"},
	} {
		for _, d := range []int{6, 20} {
			for _, n := range []int{25, 100, 500, 2000} {
				b.Run(fmt.Sprintf("%s/d=%d/n=%d", c.name, d, n), func(b *testing.B) {
					seconds := 0.0
					for b.Loop() {
						stored, _ := newLab(b).bench(fmt.Sprintf("{seeds: {from: 1000, count: 1}, initial: %d, budget: %d, methods: {m: %s}, "+
							"problems: [{function: levy, dim: %d, bounds: [-5, 15]}]}", n, n+steps, c.method, d))
						for _, trial := range stored.Runs("m", "levy")[0].Trials[n:] {
							seconds += trial.Suggesting
						}
					}
					b.ReportMetric(seconds*1e3/float64(b.N*steps), "ms/suggestion")
				})
			}
		}
	}
}
