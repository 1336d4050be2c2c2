package core

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Check reports the first way in which f is not a valid fit of data.
func (f Fit) Check(data Data) error {
	if f.Model == nil {
		return errors.New("the fit has no model")
	}
	err := cmp.Or(
		checkArray("noise", []float64{f.Noise}, 1, 0),
		checkIncreasing("the warp's inputs", f.Warp.From, len(f.Warp.To)),
		checkIncreasing("the warp's outputs", f.Warp.To, len(f.Warp.From)),
	)
	for k, outlier := range f.Outliers {
		if outlier.Row < 0 || outlier.Row >= len(data.Y)-data.Assumed || k > 0 && outlier.Row <= f.Outliers[k-1].Row {
			return errors.New("the outliers must be measured rows, in order")
		}
		err = cmp.Or(err, checkArray("an outlier's value", []float64{outlier.Value}, 1, unbounded))
	}
	if err == nil && len(f.LengthScales) > 0 {
		return checkArray("length scales", f.LengthScales, len(data.Columns), math.SmallestNonzeroFloat64)
	}
	return err
}

// Check reports the first way in which p is not a valid answer to query.
func (p Prediction) Check(query Query) error {
	m, d, against := query.X.Len(), query.X.Dim, query.Against.Len()
	err := cmp.Or(
		checkArray("mean", p.Mean, m, unbounded),
		checkArray("std", p.Std, m, 0),
		checkArray("covariance", p.Cov, m*against, unbounded),
	)
	if err != nil || !query.Gradients {
		return err
	}
	return cmp.Or(
		checkArray("gradient of the mean", p.MeanGrad, m*d, unbounded),
		checkArray("gradient of the std", p.StdGrad, m*d, unbounded),
		checkArray("gradient of the covariance", p.CovGrad, m*against*d, unbounded),
	)
}

// Check reports the first way in which p is not a valid plan for situation.
func (p Plan) Check(situation Situation) error {
	switch d := len(situation.Columns); {
	case p.Scorer == nil:
		return errors.New("the plan has no scorer")
	case p.Scale > Logarithmic:
		return fmt.Errorf("the plan has the unknown scale %d", p.Scale)
	case len(p.Against.Data) == 0:
		return nil
	case p.Against.Dim != d:
		return fmt.Errorf("the plan's points have %d columns, want %d", p.Against.Dim, d)
	case p.Against.Inactive != nil && len(p.Against.Inactive) != len(p.Against.Data):
		return errors.New("the plan's points and their inactive marks differ in size")
	default:
		return checkArray("the plan's points", p.Against.Data, p.Against.Len()*d, unbounded)
	}
}

// Check reports the first way in which s does not validly score predictions.
// It looks at the partial derivatives only if they are required.
func (s Scores) Check(predictions []Prediction, partials bool) error {
	m := len(predictions[0].Mean)
	if err := checkArray("score", s.Value, m, unbounded); err != nil || !partials {
		return err
	}
	if len(s.Partials) != len(predictions) {
		return fmt.Errorf("the scores have derivatives for %d objectives, want %d", len(s.Partials), len(predictions))
	}
	for k, d := range s.Partials {
		err := cmp.Or(
			checkArray("derivative by the mean", d.Mean, m, unbounded),
			checkArray("derivative by the std", d.Std, m, unbounded),
			checkArray("derivative by the covariance", d.Cov, len(predictions[k].Cov), unbounded),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// Check reports the first way in which p is not a valid proposal after history.
func (p Proposal) Check(history History) error {
	return checkArray("point", p.Point, len(history.Columns), unbounded)
}

const unbounded = -math.MaxFloat64

func checkArray(name string, values []float64, size int, least float64) error {
	if len(values) != size {
		return fmt.Errorf("%s has %d values, want %d", name, len(values), size)
	}
	for i, v := range values {
		if v >= least && v <= math.MaxFloat64 {
			continue
		}
		want := "a finite number"
		if v < least && least >= 0 {
			want = "a positive number"
		}
		return fmt.Errorf("%s is %v at index %d, want %s", name, v, i, want)
	}
	return nil
}

func checkIncreasing(name string, values []float64, size int) error {
	if size == 1 {
		return errors.New("a warp needs at least 2 entries")
	}
	if err := checkArray(name, values, size, unbounded); err != nil {
		return err
	}
	for i := 1; i < size; i++ {
		if values[i] <= values[i-1] {
			return fmt.Errorf("%s do not increase at index %d", name, i)
		}
	}
	return nil
}
