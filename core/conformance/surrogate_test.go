package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
)

// bent is the reference surrogate with hooks.
type bent struct {
	traits  core.Traits
	before  func(*core.Data) error
	after   func(*core.Fit)
	predict func(core.Data, core.Query, *core.Prediction)
}

func (b bent) Traits() core.Traits { return b.traits }

func (b bent) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	if b.before != nil {
		if err := b.before(&data); err != nil {
			return core.Fit{}, err
		}
	}
	fit, err := reference{}.Fit(ctx, data)
	inner := fit.Model
	fit.Model = modelFunc(func(q core.Query) (core.Prediction, error) {
		p, err := inner.Predict(ctx, q)
		if b.predict != nil {
			b.predict(data, q, &p)
		}
		return p, err
	})
	if b.after != nil {
		b.after(&fit)
	}
	return fit, err
}

type modelFunc func(core.Query) (core.Prediction, error)

func (f modelFunc) Predict(_ context.Context, q core.Query) (core.Prediction, error) { return f(q) }

func (b bent) part() core.Surrogate { return b }

func predicting(edit func(core.Query, *core.Prediction), provides ...core.Capability) func() core.Surrogate {
	return bent{traits: providing(provides...), predict: func(_ core.Data, q core.Query, p *core.Prediction) { edit(q, p) }}.part
}

// drawing edits draws alone.
func drawing(edit func(core.Query, *core.Prediction)) func() core.Surrogate {
	return predicting(func(q core.Query, p *core.Prediction) {
		if q.Draw != 0 {
			edit(q, p)
		}
	}, core.Gradients, core.Draws)
}

func scaling(pick func(*core.Prediction) []float64, factor float64, provides ...core.Capability) func() core.Surrogate {
	return predicting(func(_ core.Query, p *core.Prediction) { each(pick(p), times(factor)) }, provides...)
}

func editing(edit func(*core.Data), provides ...core.Capability) func() core.Surrogate {
	return bent{traits: providing(provides...), before: func(d *core.Data) error { edit(d); return nil }}.part
}

func refusing(when func(core.Data) bool) func() core.Surrogate {
	return bent{before: func(d *core.Data) error {
		if when(*d) {
			return errors.New("refused")
		}
		return nil
	}}.part
}

func meanOf(p *core.Prediction) []float64 { return p.Mean }

func stdOf(p *core.Prediction) []float64 { return p.Std }

func TestSurrogate(t *testing.T) {
	const gradients, covariance, knownNoise = core.Gradients, core.Covariance, core.KnownNoise
	flaws := []flaw[core.Surrogate]{
		{name: "honest", part: func() core.Surrogate { return reference{} }},
		{name: "single precision, by batch size", part: predicting(func(q core.Query, p *core.Prediction) {
			for _, values := range [][]float64{p.Mean, p.Std, p.Cov, p.MeanGrad, p.StdGrad, p.CovGrad} {
				each(values, func(v float64) float64 { return single(v * (1 + 1e-6*math.Sin(1e6*v*float64(q.X.Len())))) })
			}
		}, reference{}.Traits().Provides...)},
		{name: "a declared warp", part: bent{
			before: func(d *core.Data) error { d.Y = floats.ScaleTo(slices.Clone(d.Y), 3, d.Y); return nil },
			after:  func(f *core.Fit) { f.Warp = core.Warp{From: []float64{0, 1}, To: []float64{0, 3}} },
		}.part},
		{"a misspelt capability", "opens", `did you mean "gradients"`, bent{traits: providing("gradient")}.part},
		{"an acquisition's capability", "opens", `provides "conditioning"`, bent{traits: providing(core.Conditioning)}.part},
		{"a need", "opens", `needs "sample"`, bent{traits: core.Traits{Needs: []core.Capability{core.Sample}}}.part},
		{"a panic on opening", "opens", "panic: no", func() core.Surrogate { panic("no") }},
		{"a panic", "fits and predicts", "panic: oh", editing(func(*core.Data) { panic("oh") })},
		{"NaN", "fits and predicts", "mean is NaN", scaling(meanOf, math.NaN())},
		{"a negative std", "fits and predicts", "want a positive", scaling(stdOf, -1)},
		{"a short batch", "fits and predicts", "has 256 values, want 500", predicting(func(_ core.Query, p *core.Prediction) { p.Mean = p.Mean[:min(len(p.Mean), 256)] })},
		{"a constant", "learns", "0 everywhere", scaling(meanOf, 0)},
		{"the wrong sign", "learns", "truth is -1.00", scaling(meanOf, -1)},
		{"an undeclared warp", "learns", "truth is 1.00", scaling(meanOf, 3)},
		{"scaling by the batch", "ignores the rest of a batch", "the variance", predicting(func(_ core.Query, p *core.Prediction) { each(p.Std, times(1/slices.Max(p.Std))) })},
		{"one model for all", "keeps two models at once", "once outcome 1", func() core.Surrogate {
			var latest core.Model
			return bent{after: func(f *core.Fit) {
				latest = f.Model
				f.Model = modelFunc(func(q core.Query) (core.Prediction, error) { return latest.Predict(t.Context(), q) })
			}}
		}},
		{"no gradients", "gradients", "gradient of the mean has 0", predicting(func(_ core.Query, p *core.Prediction) { p.MeanGrad = nil }, gradients)},
		{"a slope 5% off", "gradients", "of the mean at", scaling(func(p *core.Prediction) []float64 { return p.MeanGrad }, 1.05, gradients)},
		{"the variance's slope", "gradients", "of the std at", predicting(func(q core.Query, p *core.Prediction) {
			for k := range p.StdGrad {
				p.StdGrad[k] *= 2 * p.Std[k/q.X.Dim]
			}
		}, gradients)},
		{"a slope along a choice", "gradients", "a choice or an inactive", predicting(func(_ core.Query, p *core.Prediction) { floats.AddConst(1e-9, p.MeanGrad) }, gradients)},
		{"the variance for the std", "covariance", "with itself", predicting(func(_ core.Query, p *core.Prediction) { floats.Mul(p.Std, p.Std) }, covariance)},
		{"a lopsided covariance", "covariance", "one way round", predicting(func(_ core.Query, p *core.Prediction) {
			if len(p.Cov) > 1 {
				p.Cov[1] += 0.1
			}
		}, covariance)},
		{"the prior's covariance", "covariance", "the correlation", predicting(func(q core.Query, p *core.Prediction) {
			for k := range p.Cov {
				if n := q.Against.Len(); k/n != k%n {
					p.Cov[k] = 1
				}
			}
		}, covariance)},
		{"a transposed covariance", "covariance", "against 2", predicting(func(q core.Query, p *core.Prediction) {
			for k, c := range slices.Clone(p.Cov) {
				p.Cov[k%q.Against.Len()*q.X.Len()+k/q.Against.Len()] = c
			}
		}, covariance)},
		{"a doubled covariance slope", "gradients of the covariance", "differences give", scaling(func(p *core.Prediction) []float64 { return p.CovGrad }, 2, gradients, covariance)},
		{"ignored noise", "known noise", "misses a result", editing(func(d *core.Data) { d.Noise = nil }, knownNoise)},
		{"drawing values", "a draw is one function", "alone", drawing(func(q core.Query, p *core.Prediction) { floats.AddConst(float64(q.X.Len()), p.Mean) })},
		{"a draw with a deviation", "draws follow the belief", "has the std 1", drawing(func(_ core.Query, p *core.Prediction) { floats.AddConst(1, p.Std) })},
		{"the same draw for all", "draws follow the belief", "deviation is typically 0,", drawing(func(_ core.Query, p *core.Prediction) { clear(p.Mean) })},
		{"drawing from the prior", "draws follow the belief", "deviation is typically", drawing(func(_ core.Query, p *core.Prediction) { each(p.Mean, times(3)) })},
		{"a biased draw", "draws follow the belief", "mean is typically", drawing(func(_ core.Query, p *core.Prediction) { floats.AddConst(1, p.Mean) })},
		{"a flat draw", "gradients of a draw", "of the draw at", drawing(func(_ core.Query, p *core.Prediction) { clear(p.MeanGrad) })},
		{"an unseeded draw", "repeats after a restart", "a draw", drawing(func(_ core.Query, p *core.Prediction) { p.Mean[0] += 1e-12 * rand.Float64() })},
		{"no fidelity", "a fidelity column", "refused", refusing(func(d core.Data) bool { return d.Columns[len(d.Columns)-1].Fidelity })},
		{"no assumed rows", "assumed rows", "refused", refusing(func(d core.Data) bool { return d.Assumed > 0 })},
		{"unseeded", "repeats after a restart", "the noise", bent{after: func(f *core.Fit) { f.Noise = rand.Float64() }}.part},
		{"a random state", "repeats after a restart", "the state", bent{after: func(f *core.Fit) { f.State = fmt.Append(nil, rand.Int()) }}.part},
		{"a warm start in memory", "repeats after a restart", "in a used part", func() core.Surrogate {
			last := 0.0
			return bent{before: func(d *core.Data) error {
				d.Noise, last = slices.Repeat([]float64{1e-9 * last}, len(d.Y)), float64(len(d.Y))
				return nil
			}}
		}},
		{"no model of success", "a short run", "refused", refusing(func(d core.Data) bool { return d.Neutral && len(d.Columns) == 3 && isChoice(d.Columns[2]) })},
		{"sorting the outcomes", "leaves arguments and answers alone", "Data.Y", editing(func(d *core.Data) {
			y := slices.Clone(d.Y)
			slices.Sort(d.Y)
			d.Y = y
		})},
		{"a reused buffer", "leaves arguments and answers alone", "an earlier Prediction.Mean", func() core.Surrogate {
			var buffer []float64
			return predicting(func(_ core.Query, p *core.Prediction) { buffer = append(buffer[:0], p.Mean...); p.Mean = buffer })()
		}},
	}
	for name, trap := range traps {
		flaws = append(flaws, flaw[core.Surrogate]{name, name, "std is NaN", bent{predict: func(d core.Data, _ core.Query, p *core.Prediction) {
			if trap(d) {
				p.Std[0] = math.NaN()
			}
		}}.part})
	}
	prove(t, Surrogate, flaws)
}
