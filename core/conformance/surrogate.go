package conformance

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
)

type (
	surrogateCheck   = check[core.Surrogate]
	surrogateSession = session[core.Surrogate]
)

// Surrogate checks a surrogate.
func Surrogate(ctx context.Context, subject Subject[core.Surrogate]) iter.Seq[Result] {
	basics := []surrogateCheck{
		opens[core.Surrogate](reference{}.Traits()),
		{
			name: "fits and predicts", essential: true, run: fitsAndPredicts,
			expected: "a finite mean and a deviation of at least 0 for each point, in batches of 7, 1 and 500",
			fix:      "return one mean and one deviation per row, and raise a variance to 0 before taking its root",
		},
		{
			name: "learns", run: learns,
			expected: "less error than a constant has, on a smooth function of 2 columns from 40 results",
			fix:      "predict the outcomes as they were given, with their sign and scale, or return the warp that was applied",
		},
		{
			name: "ignores the rest of a batch", run: predictsPointwise,
			expected: "the same prediction for a point alone as among others",
			fix:      "scale by the training data, not by the batch, and draw random numbers once per fit",
		},
		{
			name: "keeps two models at once", run: keepsTwoModels,
			expected: "no change in one outcome's model when another outcome is fitted",
			fix:      "keep what a fit learns in the model that it returns, not in the surrogate or a global",
		},
	}
	closing := []surrogateCheck{
		{
			name: "assumed rows", run: acceptsAssumedRows,
			expected: "finite answers when the last rows are stand-ins for pending trials",
			fix:      "treat the stand-ins as results, or split them off every array alike",
		},
		{
			name: "a fidelity column", run: acceptsFidelity,
			expected: "finite answers when the last column is a fidelity, of which only the lowest may have been tried",
			fix:      "a fidelity can be used like any other numeric column; guard divisions by its spread",
		},
		{
			name: "repeats after a restart", run: repeatsFits, fix: repeatFix,
			expected: "the same bytes from a used and a fresh part, given the same data, seed and state",
		},
		runs(func(s *surrogateSession) (loop.Method, error) {
			return loop.Method{Surrogate: s.part, Acquisition: bound{}}, nil
		}),
		keepsOff[core.Surrogate](),
		speed(timeSurrogate),
	}
	return runSuite(ctx, subject, guardSurrogate, slices.Concat(basics, capabilityChecks(), drawChecks(), oddChecks(acceptsData), closing))
}

// fitAndPredict fits data and makes one query.
func fitAndPredict(ctx context.Context, part core.Surrogate, data core.Data, query core.Query) (core.Fit, core.Prediction, error) {
	fit, err := part.Fit(ctx, data)
	if err != nil {
		return fit, core.Prediction{}, err
	}
	p, err := fit.Model.Predict(ctx, query)
	return fit, p, err
}

// fullQuery asks for all that traits provide, at data's probes.
func fullQuery(data core.Data, traits core.Traits) core.Query {
	query := core.Query{X: probes(data), Gradients: traits.Has(core.Gradients)}
	if traits.Has(core.Covariance) {
		query.Against = query.X.Slice(3, 6)
	}
	return query
}

func acceptsData(s *surrogateSession, data core.Data) error {
	query := fullQuery(data, s.traits)
	fit, _, err := fitAndPredict(s.ctx, s.part, data, query)
	if err == nil && s.traits.Has(core.Draws) {
		_, err = fit.Model.Predict(s.ctx, core.Query{X: query.X, Gradients: query.Gradients, Draw: seed})
	}
	return err
}

func fitsAndPredicts(s *surrogateSession) error {
	data := plainData(20)
	fit, err := s.part.Fit(s.ctx, data)
	if err != nil {
		return err
	}
	for _, m := range []int{7, 1, 500} {
		if _, err := fit.Model.Predict(s.ctx, core.Query{X: scatter(data.Columns, m, "batch")}); err != nil {
			return fmt.Errorf("in a batch of %d: %w", m, err)
		}
	}
	return nil
}

func learns(s *surrogateSession) error {
	const known, heldOut, mostError = 40, 60, 0.9
	all := sampleData(numericColumns(2), known+heldOut)
	data := newData(all.Columns, all.X.Slice(0, known), all.Y[:known])
	fit, p, err := fitAndPredict(s.ctx, s.part, data, core.Query{X: all.X.Slice(known, known+heldOut)})
	if err != nil {
		return err
	}
	truth, median := make([]float64, heldOut), medianOf(all.Y[:known])
	for i := range truth {
		truth[i] = fit.Warp.Apply((all.Y[known+i] - median) / data.Unit)
	}
	share := floats.Distance(p.Mean, truth, 2) / math.Sqrt(heldOut) / stat.PopStdDev(truth, nil)
	s.notef("its error is %.1f%% of a constant's", 100*share)
	switch {
	case share <= mostError:
		return nil
	case slices.Min(p.Mean) == slices.Max(p.Mean):
		return &diagnosis{
			fmt.Sprintf("it predicts %.6g everywhere", p.Mean[0]),
			"see whether the fit has collapsed, as a length scale does without bounds or a noise term",
		}
	}
	return fmt.Errorf("%s, and its correlation with the truth is %.2f", s.note, stat.Correlation(p.Mean, truth, nil))
}

// moments compares variances, since rounding is magnified in the root of a small one.
func moments(p core.Prediction) answer {
	return answer{arrays: []array{{"the mean", p.Mean}, {"the variance", floats.MulTo(make([]float64, len(p.Std)), p.Std, p.Std)}}}
}

func predictsPointwise(s *surrogateSession) error { return comparePointwise(s, 0) }

func comparePointwise(s *surrogateSession, draw core.Seed) error {
	data := plainData(12)
	points := scatter(data.Columns, 6, "batch")
	fit, together, err := fitAndPredict(s.ctx, s.part, data, core.Query{X: points, Draw: draw})
	if err != nil {
		return err
	}
	var alone core.Prediction
	for i := range points.Len() {
		p, err := fit.Model.Predict(s.ctx, core.Query{X: points.Slice(i, i+1), Draw: draw})
		if err != nil {
			return err
		}
		alone.Mean, alone.Std = append(alone.Mean, p.Mean...), append(alone.Std, p.Std...)
	}
	return differ(moments(together), moments(alone), isClose, "in a batch", "alone")
}

func keepsTwoModels(s *surrogateSession) error {
	first, second := plainData(12), plainData(9)
	second.Outcome, second.Neutral, second.Seed = 1, true, seed.For("fit", 1)
	floats.Scale(-1, second.Y)
	query := core.Query{X: probes(first)}
	fit, before, err := fitAndPredict(s.ctx, s.part, first, query)
	if err != nil {
		return err
	}
	if _, _, err := fitAndPredict(s.ctx, s.part, second, query); err != nil {
		return fmt.Errorf("outcome 1: %w", err)
	}
	after, err := fit.Model.Predict(s.ctx, query)
	if err != nil {
		return err
	}
	return differ(moments(before), moments(after), isClose, "for outcome 0", "once outcome 1 is fitted")
}

func acceptsAssumedRows(s *surrogateSession) error {
	for _, assumed := range []int{2, 9} {
		data := plainData(12)
		data.Assumed = assumed
		if err := acceptsData(s, data); err != nil {
			return fmt.Errorf("with %d of 12 rows assumed: %w", assumed, err)
		}
	}
	return nil
}

func acceptsFidelity(s *surrogateSession) error {
	for _, rungs := range []int{1, 3} {
		data := edited(func(x core.Points, _ []float64) {
			for i := range x.Len() {
				x.Row(i)[2] = float64(i%rungs) / 2
			}
		})
		data.Columns[2].Fidelity = true
		if err := acceptsData(s, data); err != nil {
			return fmt.Errorf("with results at %d of 3 fidelities: %w", rungs, err)
		}
	}
	return nil
}

// repeatsFits follows a run in which results arrive, one is assumed, and then one is amended.
func repeatsFits(s *surrogateSession) error {
	steps := []core.Data{plainData(10), plainData(11), plainData(12), plainData(12), edited(func(_ core.Points, y []float64) { y[3] = 0 })}
	steps[2].Assumed = 1
	answerStep := func(part core.Surrogate, i int) (answer, error) {
		fit, p, err := fitAndPredict(s.ctx, part, steps[i], fullQuery(steps[i], s.traits))
		var drawn core.Prediction
		if err == nil && s.traits.Has(core.Draws) {
			drawn, err = fit.Model.Predict(s.ctx, core.Query{X: probes(steps[i]), Draw: seed})
		}
		return answer{state: fit.State, arrays: []array{
			{"the mean", p.Mean}, {"the std", p.Std}, {"the covariance", p.Cov}, {"a draw", drawn.Mean},
			{"a gradient", slices.Concat(p.MeanGrad, p.StdGrad, p.CovGrad)},
			{"the noise", []float64{fit.Noise}}, {"the length scale", fit.LengthScales},
			{"the warp", slices.Concat(fit.Warp.From, fit.Warp.To)},
		}}, err
	}
	used := make([]answer, len(steps))
	for i := range steps {
		if i > 0 {
			steps[i].State = used[i-1].state
		}
		var err error
		if used[i], err = answerStep(s.part, i); err != nil {
			return err
		}
	}
	return replay(s, used, answerStep)
}

func timeSurrogate(s *surrogateSession) (string, error) {
	// Two data sets take turns, so that a cache of the last fit does not answer.
	sets, turn := []core.Data{sampleData(numericColumns(6), 50), sampleData(numericColumns(6), 50)}, 0
	floats.Scale(-1, sets[1].Y)
	var fit core.Fit
	fits, err := rate(func() (err error) {
		turn++
		fit, err = s.part.Fit(s.ctx, sets[turn%2])
		return err
	})
	if err != nil {
		return "", err
	}
	query := core.Query{X: scatter(sets[0].Columns, 10, "batch"), Gradients: s.traits.Has(core.Gradients)}
	predictions, err := rate(func() error {
		_, err := fit.Model.Predict(s.ctx, query)
		return err
	})
	return fmt.Sprintf("%s fits/s of 50 points in 6 columns; %s predictions/s of 10 points", fits, predictions), err
}
