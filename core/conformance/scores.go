package conformance

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
)

// scoreChecks returns the checks of a scorer as a function of predictions.
func scoreChecks() []acquisitionCheck {
	return []acquisitionCheck{
		{
			name: "prefers lower outcomes", run: withPlan(prefersLower),
			expected: "no gain in score when a mean gets worse",
			fix:      "outcomes are minimised and scores are maximised: an improvement is best − mean",
		},
		{
			name: "ignores the rest of a batch", run: withPlan(scoresPointwise),
			expected: "the same score for a point alone as among others",
			fix:      "do not normalise over the batch, and draw random numbers once, while preparing",
		},
		{
			name: "gradients", requires: []core.Capability{core.Gradients}, run: withPlan(hasPartials),
			expected: "derivatives of the score that match differences",
			fix:      "differentiate the score as it is returned, by the mean and by the deviation (not the variance)",
		},
		{
			name: "a mean 50 deviations worse", run: withPlan(acceptsHopelessness),
			expected: "finite scores and derivatives far into both tails",
			fix:      "a normal tail underflows to 0 there: compute its logarithm directly, or put a floor under it",
		},
		{
			name: "zero deviation", run: withPlan(acceptsCertainty),
			expected: "finite scores and derivatives when the deviation is 0 or 1e-12, for means below, at and above the best",
			fix:      "raise the deviation to a small floor, such as 1e-9, before dividing by it or taking its logarithm",
		},
		{
			name: "keeps to its scale", run: withPlan(keepsToItsScale),
			expected: "no negative score on the positive scale, except the logarithm of one too small to hold",
			fix:      "declare the signed or the logarithmic scale",
		},
	}
}

// sample is a plan, with the reference model's predictions at some points. Checks vary those of one objective.
type sample struct {
	prepared
	predictions []core.Prediction
	varied      int
}

func newSample(s *acquisitionSession, in setting, varied int) (sample, error) {
	data := plainData(12)
	p, err := prepare(s, s.part, data, in)
	if err != nil {
		return sample{}, err
	}
	predictions, _, err := p.scoreAt(scatter(data.Columns, 24, "batch"))
	return sample{p, predictions, varied}, err
}

func withPlan(try func(sample) error) func(*acquisitionSession) error {
	return func(s *acquisitionSession) error {
		trial, err := newSample(s, plain, 0)
		if err != nil {
			return err
		}
		return try(trial)
	}
}

// with returns the predictions, with p for the varied objective.
func (s sample) with(p core.Prediction) []core.Prediction {
	predictions := slices.Clone(s.predictions)
	predictions[s.varied] = p
	return predictions
}

func (s sample) score(p core.Prediction) (core.Scores, error) {
	return s.Scorer.Score(s.ctx, s.with(p))
}

func (s sample) best() float64 { return s.situation.Objectives[s.varied].Best }

// shifted returns the varied prediction with each mean z(i) deviations worse than the best.
func (s sample) shifted(z func(i int) float64) core.Prediction {
	p := s.predictions[s.varied]
	p.Mean = make([]float64, len(p.Std))
	for i, std := range p.Std {
		// A draw has no deviation of its own, so that of the outcomes stands in.
		p.Mean[i] = s.best() + z(i)*cmp.Or(std, 1)
	}
	return p
}

// prefersLower allows a score that ignores the mean, as pure exploration does.
func prefersLower(s sample) error {
	good, err := s.score(s.shifted(func(int) float64 { return 0 }))
	if err != nil {
		return err
	}
	bad, err := s.score(s.shifted(func(int) float64 { return 3 }))
	if err != nil {
		return err
	}
	var rose []int
	for i, v := range bad.Value {
		if v > good.Value[i] && !isClose(v, good.Value[i]) {
			rose = append(rose, i)
		}
	}
	if 2*len(rose) <= len(bad.Value) {
		return nil
	}
	return fmt.Errorf("a mean equal to the best scores %.6g, but one 3 deviations worse scores %.6g", good.Value[rose[0]], bad.Value[rose[0]])
}

func scoresPointwise(s sample) error {
	// Near the best, gains are large enough for a difference to show.
	p := s.shifted(func(i int) float64 { return float64(i%5-2) / 2 })
	together, err := s.score(p)
	if err != nil {
		return err
	}
	var alone []float64
	for i, against := 0, s.Against.Len(); i < len(p.Mean); i++ {
		rows := s.with(p)
		for k, all := range rows {
			rows[k] = core.Prediction{Mean: all.Mean[i : i+1], Std: all.Std[i : i+1], Cov: all.Cov[i*against : (i+1)*against]}
		}
		one, err := s.Scorer.Score(s.ctx, rows)
		if err != nil {
			return err
		}
		alone = append(alone, one.Value[0])
	}
	return differ(answer{arrays: []array{{"the score", together.Value}}}, answer{arrays: []array{{"the score", alone}}}, isClose, "in a batch", "alone")
}

func hasPartials(s sample) error {
	base := s.shifted(func(i int) float64 { return float64(i)/3 - 2.1 })
	scores, err := s.score(base)
	if err != nil {
		return err
	}
	// compare moves entry k of each point's row in the array that pick chooses.
	compare := func(name string, all []float64, k int, pick func(*core.Prediction) *[]float64) error {
		width, slopes := len(all)/len(base.Mean), make([]float64, len(base.Mean))
		for i := range slopes {
			slopes[i] = all[i*width+k]
		}
		return compareSlopes(slopes, func(step float64) ([]float64, error) {
			moved := base
			values := pick(&moved)
			*values = slices.Clone(*values)
			for i := range slopes {
				(*values)[i*width+k] += step
			}
			scores, err := s.score(moved)
			return scores.Value, err
		}, func(i int) string {
			return fmt.Sprintf("at mean %.4g, std %.4g and best %.4g, the derivative by the %s", base.Mean[i], base.Std[i], s.best(), name)
		})
	}
	d := scores.Partials[s.varied]
	if err = compare("mean", d.Mean, 0, func(p *core.Prediction) *[]float64 { return &p.Mean }); err == nil && s.Draw == 0 {
		err = compare("std", d.Std, 0, func(p *core.Prediction) *[]float64 { return &p.Std })
	}
	for k := 0; err == nil && k < s.Against.Len(); k += 1 + s.Against.Len()/8 {
		err = compare(fmt.Sprint("covariance with point ", k), d.Cov, k, func(p *core.Prediction) *[]float64 { return &p.Cov })
	}
	return err
}

func acceptsCertainty(s sample) error {
	for _, factor := range []float64{0, 1e-12} {
		p := s.shifted(func(i int) float64 { return float64(i%3 - 1) })
		p.Std, p.Cov = slices.Clone(p.Std), slices.Clone(p.Cov)
		floats.Scale(factor, p.Std)
		floats.Scale(factor, p.Cov)
		if _, err := s.score(p); err != nil {
			return fmt.Errorf("with deviations of about %v: %w", factor, err)
		}
	}
	return nil
}

func acceptsHopelessness(s sample) error {
	for _, z := range []float64{50, -50} {
		if _, err := s.score(s.shifted(func(int) float64 { return z })); err != nil {
			return fmt.Errorf("with means of best %+v deviations: %w", z, err)
		}
	}
	return nil
}

func keepsToItsScale(s sample) error {
	if s.Scale != core.Positive {
		return skip("its scores may have either sign")
	}
	for z := -3.0; z < 40; z += 3 {
		at := func(i int) float64 { return z + float64(i)/8 }
		scores, err := s.score(s.shifted(at))
		if err != nil {
			return err
		}
		const rounding = 1e-9
		if i := slices.IndexFunc(scores.Value, func(v float64) bool { return core.LargestLogarithm <= v && v < -rounding }); i >= 0 {
			return fmt.Errorf("a mean of best %+.3g deviations scores %.6g, which would count as 0", at(i), scores.Value[i])
		}
	}
	return nil
}
