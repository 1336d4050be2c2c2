package acquisition

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/indexed"
)

// agrees compares a's scores with the mean of its definition over simulated worlds.
// The scores are averaged over seeds, unless the definition depends on the seed.
func agrees(t *testing.T, a core.Acquisition, s core.Situation, seeds int, definition func(w world, x float64) float64) {
	t.Helper()
	xs := []float64{0.47, 0.87}
	got := make([]float64, len(xs))
	for seed := range seeds {
		s.Seed = core.Seed(seed)
		plan, predictions := prepared(t, a, s, xs...)
		for j, v := range score(t, plan, predictions).Value {
			if plan.Scale == core.Logarithmic {
				v = math.Exp(v)
			}
			got[j] += v / float64(seeds)
		}
	}
	telling := false
	for j, x := range xs {
		want, stdErr := simulate(s, func(w world) float64 { return definition(w, x) })
		if math.Abs(got[j]-want) > 4*stdErr+0.01*math.Abs(want)+1e-4 {
			t.Errorf("at %v the score is %.5g, want %.5g ± %.2g", x, got[j], want, stdErr)
		}
		telling = telling || stdErr < 0.03*math.Abs(want)
	}
	if !telling {
		t.Error("the simulation is too coarse to show a fault")
	}
}

func withAndWithoutPending(t *testing.T, test func(t *testing.T, pending []float64)) {
	for _, pending := range [][]float64{nil, {0.3, 0.92}} {
		t.Run(fmt.Sprint(len(pending), " pending"), func(t *testing.T) { test(t, pending) })
	}
}

// best returns the lower of the best result and the pending trials' values.
func (w world) best() float64 {
	return slices.Min(append(slices.Concat(w.all(w.s.Pending)...), w.s.Objectives[0].Best))
}

func TestImprovements(t *testing.T) {
	margin := Margin{Xi: 0.1}
	improvement := func(w world, x float64) float64 { return max(0, w.best()-margin.Xi-w.at(x)[0]) }
	withAndWithoutPending(t, func(t *testing.T, pending []float64) {
		s := situationOf(1, 0.1, pending...)
		agrees(t, EI{Margin: margin}, s, 100, improvement)
		agrees(t, LogEI{Margin: margin}, s, 100, improvement)
		agrees(t, PI{Margin: margin}, s, 100, func(w world, x float64) float64 { return math.Ceil(min(improvement(w, x), 1)) })
		agrees(t, NewLogNEI(), s, 100, func(w world, x float64) float64 {
			return max(0, slices.Min(slices.Concat(append(w.all(s.X), w.all(s.Pending)...)...))-w.at(x)[0])
		})
	})
}

// known splits the value at x into its mean given the values at points, and the deviation that is left.
func (w world) known(points core.Points, x float64) (mean, std float64) {
	rest := basis(x)
	var directions [][]float64
	for _, p := range points.Data {
		direction := basis(p)
		for _, earlier := range directions {
			floats.AddScaled(direction, -floats.Dot(direction, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(direction, 2), direction)
		floats.AddScaled(rest, -floats.Dot(rest, direction), direction)
		directions = append(directions, direction)
	}
	return w.at(x)[0] - floats.Dot(rest, w.normals[0]), floats.Norm(rest, 2)
}

func TestUCB(t *testing.T) {
	withAndWithoutPending(t, func(t *testing.T, pending []float64) {
		agrees(t, UCB{Beta: 9}, situationOf(1, 0, pending...), 100, func(w world, x float64) float64 {
			mean, _ := w.known(w.s.Pending, x)
			return 3*math.Sqrt(math.Pi/2)*math.Abs(w.at(x)[0]-mean) - mean
		})
	})
}

func TestMES(t *testing.T) {
	entropy := func(from float64) float64 {
		mass := distuv.UnitNormal.Survival(from)
		return quad.Fixed(func(z float64) float64 {
			density := distuv.UnitNormal.Prob(z) / mass
			return -density * math.Log(density)
		}, max(from, -6), max(from, 0)+6, 20, nil, 0)
	}
	withAndWithoutPending(t, func(t *testing.T, pending []float64) {
		s := situationOf(1, 1e-3, pending...)
		sample := must(s.Objectives[0].Model.Predict(t.Context(), core.Query{X: searchedPoints(s)}))
		agrees(t, MES{Samples: 64}, s, 100, func(w world, x float64) float64 {
			minimum := w.best() - reach*math.Sqrt(1e-3)
			for i, mean := range sample.Mean {
				minimum = min(minimum, mean+sample.Std[i]*w.NormFloat64())
			}
			mean, std := w.known(s.Pending, x)
			return distuv.UnitNormal.Entropy() - entropy((minimum-mean)/std)
		})
	})
}

func TestKG(t *testing.T) {
	for _, noise := range []float64{0, 0.3} {
		s := situationOf(1, noise)
		plan, _ := prepared(t, NewKG(), s)
		points, model := plan.Against.Data, s.Objectives[0].Model.(waves)
		if len(points) <= s.Sample.Len() {
			t.Fatalf("it looks at only %v", points)
		}
		agrees(t, NewKG(), s, 1, func(w world, x float64) float64 {
			surprise := w.at(x)[0] + math.Sqrt(noise)*w.NormFloat64() - model.mean(x)
			// The posterior mean of the waves' weights.
			b := w.bases[x]
			w.normals = [][]float64{floats.ScaleTo(slices.Clone(b), surprise/(floats.Dot(b, b)+noise), b)}
			before, after := math.Inf(1), w.at(x)[0]
			for _, p := range points {
				before, after = min(before, model.mean(p)), min(after, w.at(p)[0])
			}
			return before - after
		})
	}
}

func measured(s core.Situation) [][]float64 {
	return table(s.X.Len(), len(s.Objectives), func(i, k int) float64 { return s.Objectives[k].Y[i] })
}

func predicted(s core.Situation) [][]float64 {
	return table(s.X.Len(), len(s.Objectives), func(i, k int) float64 { return s.Objectives[k].Model.(waves).mean(s.X.Data[i]) })
}

// hypervolumeGain is in the user's units.
func hypervolumeGain(w world, front [][]float64, x float64) float64 {
	all := slices.Concat([][]float64{referenceOf(w.s), w.at(x)}, front, w.all(w.s.Pending))
	all = table(len(all), len(all[0]), func(i, k int) float64 { return w.s.Objectives[k].Warp.Undo(all[i][k]) })
	if slices.ContainsFunc(all[2:], func(p []float64) bool { return pareto.Dominates(p, all[1]) }) {
		return 0
	}
	return pareto.Hypervolume(all[1:], all[0]) - pareto.Hypervolume(all[2:], all[0])
}

func TestEHVI(t *testing.T) {
	withAndWithoutPending(t, func(t *testing.T, pending []float64) {
		for objectives := 1; objectives <= 3; objectives++ {
			s := situationOf(objectives, 0, pending...)
			agrees(t, NewEHVI(), s, 100, func(w world, x float64) float64 { return hypervolumeGain(w, measured(s), x) })
		}
		agrees(t, NewEHVI(), situationOf(2, 0.1, pending...), 100, func(w world, x float64) float64 { return hypervolumeGain(w, w.all(w.s.X), x) })
	})
	t.Run("no covariance", func(t *testing.T) {
		s := situationOf(2, 0.1)
		s.Objectives[0].Traits, s.Objectives[1].Traits = core.Traits{}, core.Traits{}
		agrees(t, NewEHVI(), s, 1, func(w world, x float64) float64 { return hypervolumeGain(w, predicted(s), x) })
	})
	t.Run("nothing beats the reference", func(t *testing.T) {
		s := situationOf(2, 0)
		s.Objectives[0].Reference, s.Objectives[1].Reference = -0.7, 0
		agrees(t, NewEHVI(), s, 1, func(w world, x float64) float64 { return hypervolumeGain(w, nil, x) })
	})
}

func TestParEGO(t *testing.T) {
	check := func(t *testing.T, a core.Acquisition, s core.Situation, front [][]float64) {
		r := randomRay(s, indexed.Pick(front, pareto.Front(front)))
		scalarise := func(values []float64) float64 {
			return slices.Max(floats.DivTo(values, floats.SubTo(values, values, r.origin), r.step))
		}
		agrees(t, a, s, 1, func(w world, x float64) float64 {
			best := math.Inf(1)
			for _, values := range append(w.all(s.Pending), front...) {
				best = min(best, scalarise(slices.Clone(values)))
			}
			return max(0, best-scalarise(w.at(x)))
		})
	}
	withAndWithoutPending(t, func(t *testing.T, pending []float64) {
		for _, objectives := range []int{1, 2, 5} {
			s := situationOf(objectives, 0, pending...)
			for _, o := range s.Objectives {
				floats.AddConst(0.5, o.Y) // so that improvements are not rare
			}
			check(t, ParEGO{Samples: 1024}, s, measured(s))
		}
	})
	s := situationOf(2, 0.1)
	check(t, NewParEGO(), s, predicted(s))
}

func TestThompsonMinimisesAFreshDraw(t *testing.T) {
	s, draws := situationOf(1, 0, 0.3), map[core.Seed]bool{0: true}
	for s.Seed = range 5 {
		plan, predictions := prepared(t, Thompson{}, s, 0.5)
		if got := score(t, plan, predictions).Value[0]; got != -predictions[0].Mean[0] || draws[plan.Draw] || plan.Against.Len() > 0 {
			t.Errorf("seed %d: the score is %v, from %+v", s.Seed, got, plan)
		}
		draws[plan.Draw] = true
	}
}
