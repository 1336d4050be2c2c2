package conformance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// capabilityChecks returns the checks of what a surrogate may declare.
func capabilityChecks() []surrogateCheck {
	return []surrogateCheck{
		{
			name: "gradients", requires: []core.Capability{core.Gradients}, run: hasGradients,
			expected: "derivatives of the mean and the deviation that match differences, and are 0 for a choice or an inactive value",
			fix:      "differentiate the deviation, not the variance; include every scaling of x and y; store a row per point",
		},
		{
			name: "covariance", requires: []core.Capability{core.Covariance}, run: hasCovariance,
			expected: "a symmetric covariance, with the squared deviations on its diagonal and no correlation beyond ±1",
			fix:      "give the posterior covariance without noise, with a row per queried point, and give the deviation, not the variance",
		},
		{
			name: "gradients of the covariance", requires: []core.Capability{core.Gradients, core.Covariance}, run: hasCovarianceGradients,
			expected: "derivatives of the covariance that match differences, and are 0 for a choice or an inactive value",
			fix:      "differentiate by the queried point alone, and store the result as points × against × columns",
		},
		{
			name: "known noise", requires: []core.Capability{core.KnownNoise}, run: usesKnownNoise,
			expected: "a mean that follows an exact result more closely than a very noisy one",
			fix:      "use each row's noise as a variance, where 0 is exact and a negative number is unknown",
		},
	}
}

// field is an array of a prediction, and the array of its derivatives.
type field struct {
	name string
	of   func(core.Prediction) (values, slopes []float64)
}

func hasGradients(s *surrogateSession) error {
	return compareGradients(s, 0, 0,
		field{"mean", func(p core.Prediction) (values, slopes []float64) { return p.Mean, p.MeanGrad }},
		field{"std", func(p core.Prediction) (values, slopes []float64) { return p.Std, p.StdGrad }},
	)
}

func hasCovarianceGradients(s *surrogateSession) error {
	return compareGradients(s, 2, 0, field{"covariance", func(p core.Prediction) (values, slopes []float64) { return p.Cov, p.CovGrad }})
}

func compareGradients(s *surrogateSession, against int, draw core.Seed, fields ...field) error {
	for _, data := range []core.Data{plainData(12), sampleData(conditionalColumns(), 12)} {
		query := core.Query{X: scatter(data.Columns, 8, "slopes"), Gradients: true, Against: scatter(data.Columns, against, "against"), Draw: draw}
		fit, p, err := fitAndPredict(s.ctx, s.part, data, query)
		if err != nil {
			return err
		}
		for _, f := range fields {
			if err := compareField(s, fit.Model, data.Columns, query, f, p); err != nil {
				return err
			}
		}
	}
	return nil
}

func compareField(s *surrogateSession, model core.Model, columns []core.Column, query core.Query, f field, p core.Prediction) error {
	values, all := f.of(p)
	d, perPoint := len(columns), len(values)/query.X.Len()
	// Each entry of all is the slope of one value along one column.
	pointOf := func(entry int) int { return entry / d / perPoint }
	describe := func(entry int) string {
		return fmt.Sprintf("the derivative of the %s at point %d by column %d", f.name, pointOf(entry), entry%d)
	}
	var entries []int
	var slopes []float64
	for entry, slope := range all {
		switch c := columns[entry%d]; {
		case c.Kind == core.Choice || query.X.IsInactive(pointOf(entry), entry%d):
			if slope != 0 {
				return fmt.Errorf("%s, a choice or an inactive value, is %.6g", describe(entry), slope)
			}
		case c.Levels == 0: // a model may round the others
			entries, slopes = append(entries, entry), append(slopes, slope)
		}
	}
	return compareSlopes(slopes, func(step float64) ([]float64, error) {
		var moved core.Points
		for k, entry := range entries {
			moved.Append(query.X.Slice(pointOf(entry), pointOf(entry)+1))
			moved.Row(k)[entry%d] += step
		}
		p, err := model.Predict(s.ctx, core.Query{X: moved, Against: query.Against, Draw: query.Draw})
		if err != nil {
			return nil, err
		}
		values, _ := f.of(p)
		picked := make([]float64, len(entries))
		for k, entry := range entries {
			picked[k] = values[k*perPoint+entry/d%perPoint]
		}
		return picked, nil
	}, func(k int) string { return describe(entries[k]) })
}

func hasCovariance(s *surrogateSession) error {
	const m, few = 7, 2
	data := plainData(6)
	points := probes(data).Slice(0, m)
	fit, square, err := fitAndPredict(s.ctx, s.part, data, core.Query{X: points, Against: points})
	if err != nil {
		return err
	}
	narrow, err := fit.Model.Predict(s.ctx, core.Query{X: points, Against: points.Slice(0, few)})
	if err != nil {
		return err
	}
	// Covariances can all be small, so they are compared on their own scale.
	slack := 10*roundingTolerance*slices.Max(square.Std)*slices.Max(square.Std) + 1e-6
	for i := range m {
		if c, variance := square.Cov[i*m+i], square.Std[i]*square.Std[i]; math.Abs(c-variance) > slack {
			return fmt.Errorf("point %d has the covariance %.6g with itself, but its std squared is %.6g", i, c, variance)
		}
	}
	for entry, c := range square.Cov {
		switch i, j := entry/m, entry%m; {
		case math.Abs(c-square.Cov[j*m+i]) > slack:
			return fmt.Errorf("points %d and %d have the covariance %.6g one way round and %.6g the other", i, j, c, square.Cov[j*m+i])
		case math.Abs(c) > square.Std[i]*square.Std[j]+slack:
			return fmt.Errorf("points %d and %d have the correlation %.6g", i, j, c/square.Std[i]/square.Std[j])
		case j < few && math.Abs(c-narrow.Cov[i*few+j]) > slack:
			return fmt.Errorf("points %d and %d have the covariance %.6g against %d points, but %.6g against %d", i, j, c, m, narrow.Cov[i*few+j], few)
		}
	}
	return nil
}

func usesKnownNoise(s *surrogateSession) error {
	const row, exactRow, unknownRow = 3, 5, 7
	data := edited(func(_ core.Points, y []float64) { y[row] += 3 })
	miss := func(variance float64) (float64, error) {
		data.Noise = slices.Repeat([]float64{0.01}, len(data.Y))
		data.Noise[row], data.Noise[exactRow], data.Noise[unknownRow] = variance, 0, -1
		fit, p, err := fitAndPredict(s.ctx, s.part, data, core.Query{X: data.X.Slice(row, row+1)})
		if err != nil {
			return 0, err
		}
		return math.Abs(fit.Warp.Undo(p.Mean[0]) - data.Y[row]), nil
	}
	exact, exactErr := miss(1e-6)
	noisy, noisyErr := miss(100)
	if err := cmp.Or(exactErr, noisyErr); err != nil {
		return err
	}
	if noisy < exact+roundingTolerance {
		return fmt.Errorf("the mean misses a result by %.3g when its variance is 1e-6, and by %.3g when it is 100", exact, noisy)
	}
	return nil
}
