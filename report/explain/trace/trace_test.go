package trace

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
	"github.com/bolab-project/bolab/plugins/host"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(method.Builtins()...)
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newCatalog(t *testing.T) *host.Catalog {
	catalog := host.NewCatalog(io.Discard, method.Builtins()...)
	t.Cleanup(catalog.Close)
	return catalog
}

// run makes 3 steps after 4 starting points.
func run(t *testing.T, function string, noise float64, surrogate, acquisition string) *Trace {
	o := Options{Function: function, Noise: noise, Seed: 1000, Initial: 4, Steps: 3}
	must(0, yamlfile.Parse("", []byte(surrogate), &o.Surrogate))
	must(0, yamlfile.Parse("", []byte(acquisition), &o.Acquisition))
	return must(must(New(t.Context(), o, newCatalog(t))).Run(t.Context()))
}

func TestTheRunIsThatOfAnExperiment(t *testing.T) {
	for _, c := range []struct {
		function               string
		noise                  float64
		surrogate, acquisition string
		driver                 Acquisition
	}{
		{"forrester", 0, "gp", "ei", EI},
		{"forrester", 0.5, "{}", "{}", Other},
		{"forrester", 0, "bnn", "thompson", Other},
		{"gramacy_lee", 0, "{name: gp, kernel: rbf}", "{name: ei, xi: 0.5}", Other},
		{"branin", 0, "randomforest", "{name: ucb, beta: 3}", UCB},
		{"gardner2", 0, "gp", "pi", PI},
	} {
		t.Run(c.surrogate+" "+c.acquisition, func(t *testing.T) {
			trace, dir := run(t, c.function, c.noise, c.surrogate, c.acquisition), t.TempDir()
			file := filepath.Join(dir, "e.yaml")
			must(0, os.WriteFile(file, fmt.Appendf(nil, "{seeds: {from: 1000, count: 1}, budget: 7, initial: 4, problems: [{function: %s, noise: %v}], methods: {m: {surrogate: %s, acquisition: %s}}}",
				c.function, c.noise, c.surrogate, c.acquisition), 0o666))
			runner := experiments.Runner{Folder: results.Folder(filepath.Join(dir, "out")), Workers: 1, Progress: progress.New(io.Discard)}
			must(runner.Run(t.Context(), must(experiments.Load(t.Context(), file, newCatalog(t)))))
			var observed []float64
			for _, r := range trace.Known(3) {
				observed = append(observed, r.Value)
			}
			if want := observedIn(runner.Folder); !slices.Equal(observed, want) || trace.Driver != c.driver {
				t.Errorf("acquisition %d observed %v, want %d and %v", trace.Driver, observed, c.driver, want)
			}
			for k, step := range trace.Steps {
				if choice := step.Model.Verdict(trace.Driver, trace.Beta).Choice; !slices.Equal(choice, step.Result.At) {
					t.Errorf("step %d chose %v, but evaluated %v", k, choice, step.Result.At)
				}
			}
		})
	}
}

// observedIn returns that column of an experiment's trials.
func observedIn(folder results.Folder) (observed []float64) {
	rows := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(folder.Path(results.TrialsFile))))).ReadAll())
	for _, row := range rows[1:] {
		observed = append(observed, must(strconv.ParseFloat(row[slices.Index(rows[0], "observed")], 64)))
	}
	return observed
}

// switched is an acquisition that can be replaced in mid-run.
type switched struct{ core.Acquisition }

func (s *switched) Traits() core.Traits { return core.TraitsOf(s.Acquisition) }

func TestEachChoiceIsThePluginsOwn(t *testing.T) {
	trace := run(t, "branin", 0, "gp", "ei")
	problem := must(must(benchmarks.Lookup("branin")).Problem(benchmarks.Variant{}))
	// instead returns the last point of the run, had it left that to another acquisition.
	instead := func(last core.Acquisition) (at space.Setting) {
		a := &switched{acquisition.EI{}}
		l := must(loop.New(loop.Task{Space: problem.Space, Seed: 1000, Initial: 4}, loop.Method{Surrogate: gp.New(), Acquisition: a}))
		for i := range 7 {
			if i == 6 {
				a.Acquisition = last
			}
			at = must(l.Ask(t.Context())).Setting
			must(0, l.Tell(i, must(problem.Evaluate(t.Context(), at, 0)).Value...))
		}
		return at
	}
	m, distinct := trace.Steps[2].Model, map[string]bool{}
	if got, want := m.Verdict(PI, 0).Choice, instead(acquisition.PI{Margin: acquisition.Margin{Xi: 0.01}}); !slices.Equal(got, want) {
		t.Errorf("PI chooses %v, want %v", got, want)
	}
	for i, beta := range trace.Betas {
		got, want := m.Verdict(UCB, i).Choice, instead(acquisition.UCB{Beta: beta})
		if distinct[got.Key()] = true; !slices.Equal(got, want) {
			t.Errorf("at β = %v UCB chooses %v, want %v", beta, got, want)
		}
	}
	if len(distinct) < 5 || trace.Betas[trace.Beta] != 4 {
		t.Errorf("the slider starts at %v, and has %d different choices", trace.Betas[trace.Beta], len(distinct))
	}
}

func TestScoresFollowFromTheBandByTheTextbook(t *testing.T) {
	trace, normal := run(t, "forrester", 0, "gp", "ei"), distuv.UnitNormal
	for k, step := range trace.Steps {
		m, best := step.Model, math.Inf(1)
		for _, r := range trace.Known(k) {
			best = min(best, r.Value)
		}
		near := func(name string, got, want float64) {
			if !(math.Abs(got-want) < 1e-7) {
				t.Fatalf("at step %d %s is %v, want %v", k, name, got, want)
			}
		}
		near("the best", m.Best, best)
		for i, mean := range m.Mean {
			std := (m.High[i] - m.Low[i]) / 2 / normal.Quantile(0.975)
			z := (best - mean) / std
			near("EI", m.Unit*math.Exp(m.Verdict(EI, 0).Scores[i]), std*(normal.Prob(z)+z*normal.CDF(z)))
			near("PI", math.Exp(m.Verdict(PI, 0).Scores[i]), normal.CDF(z-0.01*m.Unit/std))
			for b, beta := range trace.Betas {
				near("the bound", m.Verdict(UCB, b).Bound[i], mean-math.Sqrt(beta)*std)
			}
		}
	}
}

func TestAWarpIsUndone(t *testing.T) {
	// The bound at this β is the band's lower end, whatever the warp.
	trace := run(t, "forrester", 0, "{}", fmt.Sprintf("{name: ucb, beta: %v}", 2*math.Erfinv(0.95)*math.Erfinv(0.95)))
	m := trace.Steps[2].Model
	if !m.IsWarped() || !floats.EqualApprox(m.Verdict(UCB, trace.Beta).Bound, m.Low, 1e-9) || !floats.EqualApprox(m.Verdict(UCB, 0).Bound, m.Mean, 1e-9) {
		t.Error("the bounds and the band of a warped model differ")
	}
	for _, r := range trace.Known(2) {
		if i := int(math.Round(r.At[0] * float64(trace.Side-1))); math.Abs(m.Mean[i]-trace.Truth[i].Value) > 0.2 {
			t.Errorf("beside the result %v the mean is %v", r, m.Mean[i])
		}
	}
}

// The pictures take these for granted.
func TestDrawableFunctionsArePlain(t *testing.T) {
	for _, f := range benchmarks.Functions() {
		p, trace, err := openProblem(Options{Function: f.Name})
		if err != nil {
			continue
		}
		isOdd := func(input space.Parameter) bool {
			return input.Type != space.TypeFloat || input.Log || input.Step > 0 || input.When != ""
		}
		if slices.ContainsFunc(trace.Inputs, isOdd) || p.Objectives[0].Maximize || p.Costs || p.Noisy {
			t.Errorf("%s should be refused", f.Name)
		}
	}
}
