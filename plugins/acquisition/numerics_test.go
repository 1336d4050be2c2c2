package acquisition

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/normal"
)

// everyCase runs test on each acquisition, in each kind of situation that it declares it can handle.
func everyCase(t *testing.T, test func(*testing.T, core.Acquisition, core.Situation)) {
	for _, a := range []core.Acquisition{EI{}, LogEI{}, NewLogNEI(), PI{}, UCB{Beta: 4}, Thompson{}, NewMES(), NewKG(), NewEHVI(), NewParEGO()} {
		for _, s := range []core.Situation{
			situationOf(1, 0), situationOf(1, 0.1), situationOf(1, 0.1, 0.3, 0.92),
			situationOf(3, 0), situationOf(3, 0.1), situationOf(3, 0, 0.3, 0.92),
		} {
			if traits := core.TraitsOf(a); len(s.Objectives) > 1 && !traits.Has(core.Objectives) || s.Pending.Len() > 0 && !traits.Has(core.Conditioning) {
				continue
			}
			name := fmt.Sprintf("%T,%d objectives,noise %v,%d pending", a, len(s.Objectives), s.Objectives[0].Noise, s.Pending.Len())
			t.Run(name, func(t *testing.T) { test(t, a, s) })
		}
	}
}

func TestPartialsAgainstDifferences(t *testing.T) {
	const h = 1e-7
	everyCase(t, func(t *testing.T, a core.Acquisition, s core.Situation) {
		for _, worse := range []float64{-3, 0, 2, 12} {
			plan, predictions := prepared(t, a, s, 0.85)
			predictions[0].Mean[0] += worse
			for k, d := range score(t, plan, predictions).Partials {
				p := predictions[k]
				for field, values := range [][]float64{p.Mean, p.Std, p.Cov} {
					for i, v := range values {
						values[i] = v + h
						above := score(t, plan, predictions).Value[0]
						values[i] = v - h
						below := score(t, plan, predictions).Value[0]
						values[i] = v
						got, want := [][]float64{d.Mean, d.Std, d.Cov}[field][i], (above-below)/(2*h)
						if math.Abs(got-want) > 1e-4*math.Abs(want)+1e-5*(1+math.Abs(above)) {
							t.Errorf("%v worse: objective %d, field %d, entry %d: the derivative is %v, want %v", worse, k, field, i, got, want)
						}
					}
				}
			}
		}
	})
}

func TestHopelessPointsStayOrdered(t *testing.T) {
	everyCase(t, func(t *testing.T, a core.Acquisition, s core.Situation) {
		for _, factor := range []float64{0, 1e-200, 1e-3, 1} {
			plan, predictions := prepared(t, a, s, 0.85)
			for _, p := range predictions {
				floats.Scale(factor, p.Std)
				floats.Scale(factor, p.Cov)
			}
			last := math.Inf(1)
			for _, mean := range []float64{-2, 3, 30, 38, 50, 1e4, 1e9} {
				for _, p := range predictions {
					p.Mean[0] = mean
				}
				// A bad point can still teach kg about the others.
				_, teaches := a.(KG)
				got := score(t, plan, predictions).Value[0]
				if got > last || got == last && !teaches {
					t.Errorf("deviations times %v: mean %v scores %v, and a better one %v", factor, mean, got, last)
				}
				last = got
			}
		}
	})
}

func TestChebyshevAgainstAFineSum(t *testing.T) {
	rng := core.Seed(1).Rand()
	for trial := range 60 {
		var g chebyshevGain
		var predictions []core.Prediction
		for range 1 + trial%12 {
			std := math.Exp(-6 * rng.Float64())
			g.corner, g.step = append(g.corner, float64(trial%3)*rng.Float64()/2+2*std*rng.NormFloat64()), append(g.step, 0.5+rng.Float64())
			predictions = append(predictions, core.Prediction{Mean: []float64{0}, Std: []float64{std}})
		}
		// The trapezoid rule in log t.
		const step = 1e-3
		want := 0.0
		for at := 1e-8; at < 30; at *= math.Exp(step) {
			term := at * step
			for k, p := range predictions {
				term *= normal.CDF((g.corner[k] - at*g.step[k]) / p.Std[0])
			}
			want += term
		}
		if got := math.Exp(score(t, core.Plan{Scorer: g}, predictions).Value[0]); math.Abs(got-want) > 1e-3*want {
			t.Errorf("trial %d: the gain is %v, want %v", trial, got, want)
		}
	}
}

// A penalty of 1e150 leaves all other results within 1e-150 of each other on the linear scale.
func TestEHVIFollowsTheUnits(t *testing.T) {
	value := func(unit float64) float64 {
		s := situationOf(3, 0)
		for k := range s.Objectives {
			s.Objectives[k].Warp = bent()
			floats.Scale(unit, s.Objectives[k].Warp.From)
		}
		plan, predictions := prepared(t, NewEHVI(), s, 0.85)
		return score(t, plan, predictions).Value[0] - 3*math.Log(unit)
	}
	if got, want := value(1e-150), value(1); math.Abs(got-want) > 1e-9 {
		t.Errorf("in tiny units the score is %v, want %v", got, want)
	}
}

func TestParEGOReachesTheWholeFront(t *testing.T) {
	s, front := situationOf(2, 0), [][]float64{{-1, 1}, {-0.6, 0.7}, {0, 0.2}, {0.5, -0.4}, {1, -1}}
	reached := map[int]bool{}
	for s.Seed = range 100 {
		corner := randomRay(s, front).corner(front)
		floats.AddConst(1e-9, corner)
		reached[slices.IndexFunc(front, func(p []float64) bool { return pareto.Dominates(p, corner) })] = true
	}
	if len(reached) != len(front) || reached[-1] {
		t.Errorf("the scalarisations' best points are %v", reached)
	}
}

// sphereSituation has n results, all on the front.
func sphereSituation(n, objectives int, noise float64) core.Situation {
	s, rng := situationOf(objectives, noise), core.Seed(1).Rand()
	s.X = along(floats.Span(make([]float64, n), 0, 1)...)
	front := table(n, objectives, func(_, _ int) float64 { return math.Abs(rng.NormFloat64()) })
	for k := range s.Objectives {
		s.Objectives[k].Y = nil
		for _, point := range front {
			s.Objectives[k].Y = append(s.Objectives[k].Y, 2*point[k]/floats.Norm(point, 2)-1)
		}
	}
	return s
}

func TestEHVIRefusesTooManyBoxes(t *testing.T) {
	if _, err := NewEHVI().Prepare(t.Context(), sphereSituation(200, 16, 0)); err == nil || !strings.Contains(err.Error(), "use parego") {
		t.Errorf("the error is %v", err)
	}
}

// BenchmarkSuggestion prepares a plan and scores as many points as a search does.
func BenchmarkSuggestion(b *testing.B) {
	for name, c := range map[string]struct {
		core.Acquisition
		core.Situation
	}{
		"ehvi":       {NewEHVI(), sphereSituation(60, 3, 0)},
		"noisy ehvi": {NewEHVI(), sphereSituation(60, 3, 0.01)},
		"parego":     {NewParEGO(), sphereSituation(60, 6, 0)},
		"mes":        {NewMES(), situationOf(1, 0)},
		"kg":         {NewKG(), sphereSituation(60, 1, 0.01)},
	} {
		b.Run(name, func(b *testing.B) {
			_, predictions := prepared(b, c.Acquisition, c.Situation, floats.Span(make([]float64, 400), 0, 1)...)
			for b.Loop() {
				score(b, must(c.Prepare(b.Context(), c.Situation)), predictions)
			}
		})
	}
}
