package core

import "context"

// Acquisition decides what a point is worth, given what the models predict.
type Acquisition interface {
	// Prepare runs once per search. It may query the situation's models until
	// it returns. The plan may be used until the next Prepare.
	Prepare(ctx context.Context, situation Situation) (Plan, error)
}

// Scorer values predictions.
type Scorer interface {
	// Score takes one prediction per objective, all of the same m points and
	// without their gradients. It is a pure function of each point's predictions.
	Score(ctx context.Context, predictions []Prediction) (Scores, error)
}

// Situation is what an acquisition may know before the search.
type Situation struct {
	Columns []Column
	// X holds the points to improve on, of which there is at least one: those
	// with results that meet the constraints, and then pending ones,
	// for which the objectives hold stand-ins.
	X          Points
	Objectives []Objective
	// Pending holds points that are being evaluated, and of which the models know
	// nothing. It is empty unless the acquisition provides [Conditioning].
	Pending Points
	// Sample holds points that may be suggested, spread over the space. It is
	// empty unless the acquisition needs [Sample].
	Sample Points
	// Seed differs at every step.
	Seed Seed
}

// Objective is the state of one objective, on its model's (warped) scale.
type Objective struct {
	// Model accounts for all of the situation's X.
	Model Model
	// Traits says what Model can be asked for.
	Traits Traits
	// Y holds the outcome at each of the situation's points.
	Y []float64
	// Best is the value to improve on.
	Best float64
	// Noise is the variance of a new measurement.
	Noise float64
	// Warp leads to the model's scale from one that is linear in the user's units.
	Warp Warp
	// Reference is set when there are several objectives. A result that is no
	// better adds no hypervolume.
	Reference float64
}

// Plan is a prepared acquisition. Only Scorer is required.
type Plan struct {
	Scorer Scorer
	Scale  Scale
	// Against lists points whose covariance with each scored point the scorer needs.
	Against Points
	// Draw, if not 0, has the scorer given that [Query.Draw] of each model.
	Draw Seed
}

// Scale says what kind of number a score is, and so how it can be weighted by
// a probability, such as that of a trial succeeding.
type Scale uint8

const (
	// Signed scores are comparable with minus the outcome, as a confidence bound is.
	Signed Scale = iota
	// Positive scores are gains or probabilities. One that is too small for a
	// float64 may be given as its logarithm, so that the order of such scores
	// survives; see [LargestLogarithm].
	Positive
	// Logarithmic scores are logarithms of Positive ones.
	Logarithmic
)

// LargestLogarithm is the number below which a Positive score is a logarithm.
// Other negative ones, which rounding can give, count as 0.
const LargestLogarithm = -80

// Scores values m points. Higher is better, and every number is finite.
type Scores struct {
	Value []float64 // m
	// Partials holds the derivatives of Value for each objective. They are
	// required when the acquisition provides Gradients, and ignored otherwise.
	Partials []Partials
}

// Partials holds the derivatives of scores with respect to one prediction.
type Partials struct {
	Mean []float64 // m
	Std  []float64 // m
	Cov  []float64 // m × p, or nil when the plan has no Against
}

// Formula is a Scorer for one objective that looks at one point's mean and
// deviation. It returns the score and its derivatives with respect to the two.
type Formula func(mean, std float64) (score, dMean, dStd float64)

// Score applies f to each point.
func (f Formula) Score(_ context.Context, predictions []Prediction) (Scores, error) {
	p := predictions[0]
	m := len(p.Mean)
	value, d := make([]float64, m), Partials{Mean: make([]float64, m), Std: make([]float64, m)}
	for i := range m {
		value[i], d.Mean[i], d.Std[i] = f(p.Mean[i], p.Std[i])
	}
	return Scores{Value: value, Partials: []Partials{d}}, nil
}
