package acquisition

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/normal"
)

// MES is the logarithm of max-value entropy search (Wang and Jegelka, 2017):
// the entropy that f(x) loses once the function's minimum m is known,
//
//	E[γφ(γ)/2Φ(γ) − log Φ(γ)],  where γ = (μ − m)/σ.
//
// The expectation runs over quantiles of the minimum of independent values at a sample of the space.
type MES struct {
	Samples int `option:"samples" min:"1" max:"1024" doc:"values of the minimum that the score is averaged over"`
}

// NewMES returns the acquisition with its default options.
func NewMES() MES { return MES{Samples: 8} }

// Traits implements the optional method that [core.TraitsOf] looks for.
func (MES) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Conditioning, core.StandIns}, Needs: []core.Capability{core.Sample}}
}

// Prepare implements [core.Acquisition].
func (a MES) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	objective := s.Objectives[0]
	p, err := objective.Model.Predict(ctx, core.Query{X: searchedPoints(s)})
	if err != nil {
		return core.Plan{}, err
	}
	// A minimum within the noise of the best result would make that point seem worth measuring again and again.
	margin := reach * math.Sqrt(objective.Noise)
	minima := minimumQuantiles(p, objective.Best-margin, a.Samples)
	return givenBest(ctx, s, core.Logarithmic, func(best float64) core.Formula { return logEntropyLoss(minima, best-margin) })
}

// searchedPoints returns the sample, and some of it drawn in towards the best
// result. The sample alone soon holds nothing better than that, and the score would then be as greedy as [PI].
func searchedPoints(s core.Situation) core.Points {
	const octaves = 6
	y, count := s.Objectives[0].Y, s.Sample.Len()/4
	points := s.X.Select(slices.Repeat([]int{slices.Index(y, slices.Min(y))}, count))
	for i := range count {
		share, point := math.Exp2(-octaves*float64(i+1)/float64(count)), points.Row(i)
		for j, column := range s.Columns {
			if column.Kind == core.Numeric && column.Levels == 0 && !column.Fidelity && !points.IsInactive(i, j) {
				point[j] += share * (s.Sample.Row(i)[j] - point[j])
			}
		}
	}
	points.Append(s.Sample)
	return points
}

// logEntropyLoss averages over the minima, of which none counts as higher than ceiling.
func logEntropyLoss(minima []float64, ceiling float64) core.Formula {
	return func(mean, std float64) (score, dMean, dStd float64) {
		var sum logSum
		for _, minimum := range minima {
			z, std := normal.Standardize(min(minimum, ceiling), mean, std)
			loss, slope := normal.LogEntropyLoss(-z)
			sum.add(loss, slope/std, slope*z/std)
		}
		return sum.mean(len(minima))
	}
}

// minimumQuantiles returns evenly spread quantiles of the least of ceiling and of independent normal values.
func minimumQuantiles(p core.Prediction, ceiling float64, count int) []float64 {
	// Newton's method cannot overshoot from above, as the log chance that all values exceed m is concave.
	m := ceiling
	for i, mean := range p.Mean {
		m = min(m, mean+reach*p.Std[i])
	}
	quantiles := make([]float64, count)
	logChance, slope := logAllExceed(p, m)
	for q := range quantiles {
		target := math.Log((float64(q) + 0.5) / float64(count))
		for tries := 0; logChance < target*1.001 && tries < 50; tries++ {
			m -= (logChance - target) / slope
			logChance, slope = logAllExceed(p, m)
		}
		quantiles[q] = m
	}
	return quantiles
}

// logAllExceed returns the logarithm of the chance that all of some independent normal values exceed m, and its derivative.
func logAllExceed(p core.Prediction, m float64) (value, slope float64) {
	for i, mean := range p.Mean {
		if z, std := normal.Standardize(m, mean, max(p.Std[i], 1e-12)); z > -sure {
			logCDF, ratio := normal.LogCDF(-z)
			value, slope = value+logCDF, slope-ratio/std
		}
	}
	return value, slope
}

// logSum adds up scores that are given as logarithms, with their derivatives. All is kept relative to the largest.
type logSum struct{ largest, total, dMean, dStd float64 }

func (s *logSum) add(score, dMean, dStd float64) {
	old, next := 1.0, 1.0
	switch {
	case s.total == 0:
		s.largest = score
	case score > s.largest:
		old, s.largest = math.Exp(s.largest-score), score
	default:
		next = math.Exp(score - s.largest)
	}
	s.total, s.dMean, s.dStd = old*s.total+next, old*s.dMean+next*dMean, old*s.dStd+next*dStd
}

func (s *logSum) mean(count int) (score, dMean, dStd float64) {
	return s.largest + math.Log(s.total/float64(count)), s.dMean / s.total, s.dStd / s.total
}
