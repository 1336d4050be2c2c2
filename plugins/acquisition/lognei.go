package acquisition

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// LogNEI is the logarithm of the noisy expected improvement (Letham et al., 2019)
//
//	E[max(0, minᵢ f(xᵢ) − f(x))]
//
// over the joint belief about f at x and at the measured points xᵢ. It draws
// the f(xᵢ), and takes the expectation over f(x) exactly.
type LogNEI struct {
	Samples int `option:"samples" min:"2" max:"65536" doc:"draws of the true values at the measured points"`
	Points  int `option:"points" min:"1" max:"1024" doc:"most measured points that are considered as possibly the best"`
}

// NewLogNEI returns the acquisition with its default options.
func NewLogNEI() LogNEI { return LogNEI{Samples: 32, Points: 16} }

// negligibleNoise is the variance, relative to the squared range of the
// outcomes, below which the best value is as good as known and LogNEI is [LogEI].
const negligibleNoise = 1e-6

// Traits implements the optional method that [core.TraitsOf] looks for.
func (LogNEI) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients}, Needs: []core.Capability{core.Covariance}}
}

// Prepare implements [core.Acquisition].
func (a LogNEI) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	objective := s.Objectives[0]
	if span := slices.Max(objective.Y) - slices.Min(objective.Y); objective.Noise < negligibleNoise*span*span {
		return LogEI{}.Prepare(ctx, s)
	}
	points, err := contenders(ctx, s, a.Points)
	if err != nil {
		return core.Plan{}, err
	}
	draws, err := drawJointly(ctx, s.Objectives[0].Model, points, a.Samples, s.Seed)
	if err != nil {
		return core.Plan{}, err
	}
	scorer := noisyImprovement{draws: draws}
	for i := range a.Samples {
		scorer.given = append(scorer.given, logImprovement(slices.Min(draws.values.Row(i))))
	}
	return core.Plan{Scorer: scorer, Scale: core.Logarithmic, Against: points}, nil
}

type noisyImprovement struct {
	draws jointDraws
	// given holds, per draw, the log improvement over that draw's best.
	given []core.Formula
}

func (n noisyImprovement) Score(_ context.Context, predictions []core.Prediction) (core.Scores, error) {
	c := n.draws.condition(predictions[0])
	m, samples := len(c.std), len(n.given)
	value, byStd, byMeans := make([]float64, m), make([]float64, m), linalg.New(samples, m)
	scores, dMeans, dStds := make([]float64, samples), make([]float64, samples), make([]float64, samples)
	for j := range m {
		for i, formula := range n.given {
			scores[i], dMeans[i], dStds[i] = formula(c.means.At(i, j), c.std[j])
		}
		value[j] = logSumExp(scores) - math.Log(float64(samples))
		for i, weight := range scores {
			byMeans.Set(i, j, weight*dMeans[i])
			byStd[j] += weight * dStds[i]
		}
	}
	return core.Scores{Value: value, Partials: []core.Partials{c.partials(byMeans, byStd)}}, nil
}

// logSumExp returns log Σ exp(termᵢ), and replaces each term by its share of the sum.
func logSumExp(terms []float64) float64 {
	largest, sum := slices.Max(terms), 0.0
	for i, term := range terms {
		terms[i] = math.Exp(term - largest)
		sum += terms[i]
	}
	for i := range terms {
		terms[i] /= sum
	}
	return largest + math.Log(sum)
}
