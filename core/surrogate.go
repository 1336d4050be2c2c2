package core

import "context"

// Surrogate learns an outcome from the points where it was measured.
type Surrogate interface {
	// Fit returns a model of the data, which holds at least one point. The
	// model may be used until the next Fit with the same Data.Outcome, so a
	// surrogate can reuse its storage.
	Fit(ctx context.Context, data Data) (Fit, error)
}

// Model is a fitted surrogate.
type Model interface {
	// Predict describes the noise-free outcome at a batch of points. Each
	// point's answer must not depend on the others in the batch. A query asks
	// only for what the surrogate's Traits provide.
	Predict(ctx context.Context, query Query) (Prediction, error)
}

// Data is what a surrogate learns from.
type Data struct {
	// Outcome tells apart the models that one suggestion needs at once. The
	// first objective is 0.
	Outcome int
	Columns []Column
	X       Points
	// Y holds a finite outcome per point, lower being better, shifted so that
	// the median of its distinct values is 0, and scaled to a standard
	// deviation of 1 unless it is constant.
	Y []float64
	// Unit is the size of one unit of Y in the user's units.
	Unit float64
	// Noise holds each outcome's known variance in Y's units, or a negative
	// number where it is unknown. It is nil when none is known, and for
	// surrogates that do not provide KnownNoise.
	Noise []float64
	// Noisy reports that the user expects repeated measurements to differ.
	// They may do so all the same when it is false.
	Noisy bool
	// Listed reports that suggestions come from a table of candidates, not from a whole box.
	Listed bool
	// Assumed counts the last rows, whose outcomes are stand-ins for pending
	// and failed trials. A surrogate that can should condition on them without
	// letting them affect its hyperparameters or its warp.
	Assumed int
	// Neutral asks for the most truthful model, without any bias that the
	// surrogate adds to guide a search.
	Neutral bool
	// Seed is the same for every fit of one outcome in one run.
	Seed Seed
	// State is the State of an earlier fit of this outcome with these columns, or nil.
	State []byte
}

// Fit is the result of fitting a surrogate. Only Model is required.
type Fit struct {
	Model Model
	// Warp is the transformation of Data.Y that Model predicts.
	Warp Warp
	// Noise is the variance of a new measurement around the warped outcome.
	Noise float64
	// LengthScales holds, per column, a distance over which the outcome
	// changes markedly. The search sizes its steps by it.
	LengthScales []float64
	// Outliers lists, in the order of the rows, the measured outcomes that the model disbelieves.
	Outliers []Outlier
	// State is a few bytes, such as a warm start, to pass to the next fit.
	State []byte
	// Note tells the user of an approximation that the fit made.
	Note string
}

// Outlier is an outcome that looks like a wrong reading.
type Outlier struct {
	Row int
	// Value is what the model takes in its place, in the units of Data.Y. It may be the outcome itself.
	Value float64
}

// Query says where to predict, and what is wanted besides mean and deviation.
type Query struct {
	X Points
	// Gradients asks for derivatives with respect to X.
	Gradients bool
	// Against asks for the covariance of each point with each of these.
	Against Points
	// Draw, if not 0, asks for one function drawn from the model's belief, in
	// place of the belief itself: its values as the mean, with a deviation of 0.
	// Equal seeds give the same function. It does not go with Against.
	Draw Seed
}

// Prediction answers a Query of m points in d dimensions against p points.
// Arrays are stored row after row, and are nil when they were not asked for.
// Derivatives with respect to a choice or an inactive value are 0.
type Prediction struct {
	Mean []float64 // m
	Std  []float64 // m
	Cov  []float64 // m × p

	MeanGrad []float64 // m × d
	StdGrad  []float64 // m × d
	CovGrad  []float64 // m × p × d
}
