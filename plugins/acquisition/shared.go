package acquisition

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// differentiable declares that an acquisition's scores come with their
// derivatives, and that it averages over the outcomes of pending trials.
type differentiable struct{}

func (differentiable) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Conditioning, core.StandIns}}
}

// multiobjective declares the same as differentiable, for any number of objectives.
type multiobjective struct{}

func (multiobjective) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Conditioning, core.StandIns, core.Objectives}}
}

// Margin is the option of the acquisitions that measure improvement.
type Margin struct {
	Xi float64 `option:"xi" min:"0" doc:"least gain that counts as an improvement, in standard deviations of the results so far"`
}

// predictAll puts one query to each objective's model.
func predictAll(ctx context.Context, s core.Situation, query core.Query) (all []core.Prediction, err error) {
	all = make([]core.Prediction, len(s.Objectives))
	for k, objective := range s.Objectives {
		if all[k], err = objective.Model.Predict(ctx, query); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// newScores returns scores of 0, with room for the derivatives by all of the predictions.
func newScores(predictions []core.Prediction) core.Scores {
	m := len(predictions[0].Mean)
	scores := core.Scores{Value: make([]float64, m), Partials: make([]core.Partials, len(predictions))}
	for k, p := range predictions {
		scores.Partials[k] = core.Partials{Mean: make([]float64, m), Std: make([]float64, m)}
		if len(p.Cov) > 0 {
			scores.Partials[k].Cov = make([]float64, len(p.Cov))
		}
	}
	return scores
}

// positive turns a logarithmic plan for one objective into a [core.Positive] one.
func positive(logarithmic core.Plan, err error) (core.Plan, error) {
	return core.Plan{Scorer: exponential{logarithmic.Scorer}, Scale: core.Positive, Against: logarithmic.Against}, err
}

type exponential struct{ logarithm core.Scorer }

func (e exponential) Score(ctx context.Context, predictions []core.Prediction) (core.Scores, error) {
	const leastLog = -700
	scores, err := e.logarithm.Score(ctx, predictions)
	if err != nil {
		return scores, err
	}
	d := scores.Partials[0]
	for i, score := range scores.Value {
		if score < leastLog {
			continue
		}
		score = math.Exp(score)
		scores.Value[i], d.Mean[i], d.Std[i] = score, score*d.Mean[i], score*d.Std[i]
		for against, k := len(d.Cov)/len(d.Mean), 0; k < against; k++ {
			d.Cov[i*against+k] *= score
		}
	}
	return scores, nil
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
