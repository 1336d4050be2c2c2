package conformance

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
)

// drawChecks returns the checks of a surrogate that provides draws.
func drawChecks() []surrogateCheck {
	draws := []core.Capability{core.Draws}
	return []surrogateCheck{
		{
			name: "a draw is one function", requires: draws, run: func(s *surrogateSession) error { return comparePointwise(s, seed) },
			expected: "the same value for a point alone as among others, given the same draw",
			fix:      "draw the function's weights or pick its member from the query's seed, and then evaluate it; do not draw values at the points",
		},
		{
			name: "draws follow the belief", requires: draws, run: drawsFollowBelief,
			expected: "draws with a deviation of 0, whose values have roughly the predicted mean and deviation",
			fix:      "draw from the posterior, without noise and on the scale of the predictions, and let every seed give another function",
		},
		{
			name: "gradients of a draw", requires: []core.Capability{core.Gradients, core.Draws}, run: hasDrawGradients,
			expected: "derivatives of a drawn function that match differences, and are 0 for a choice or an inactive value",
			fix:      "return the drawn function's derivatives as those of the mean",
		},
	}
}

func hasDrawGradients(s *surrogateSession) error {
	return compareGradients(s, 0, seed, field{"draw", func(p core.Prediction) (values, slopes []float64) { return p.Mean, p.MeanGrad }})
}

// drawsFollowBelief is lenient, as draws are often approximate.
func drawsFollowBelief(s *surrogateSession) error {
	const draws, mostBias, mostRatio = 64, 0.6, 2
	data := plainData(8)
	query := core.Query{X: scatter(data.Columns, 16, "batch")}
	fit, belief, err := fitAndPredict(s.ctx, s.part, data, query)
	if err != nil {
		return err
	}
	values := make([][]float64, query.X.Len())
	for k := range draws {
		query.Draw = seed.For("draw", k)
		p, err := fit.Model.Predict(s.ctx, query)
		if err != nil {
			return err
		}
		if std := slices.Max(p.Std); std != 0 {
			return fmt.Errorf("a draw has the std %.4g", std)
		}
		for i, v := range p.Mean {
			values[i] = append(values[i], v)
		}
	}
	means, stds := make([]float64, len(values)), make([]float64, len(values))
	for i, drawn := range values {
		means[i], stds[i] = stat.MeanStdDev(drawn, nil)
	}
	root := math.Sqrt(float64(len(values)))
	bias, spread, predicted := floats.Distance(means, belief.Mean, 2)/root, floats.Norm(stds, 2)/root, floats.Norm(belief.Std, 2)/root
	switch {
	case spread > mostRatio*predicted+roundingTolerance || predicted > mostRatio*spread+roundingTolerance:
		return fmt.Errorf("the draws' deviation is typically %.3g, but the predicted one is %.3g", spread, predicted)
	case bias > mostBias*predicted+roundingTolerance:
		return fmt.Errorf("the draws' mean is typically %.3g from the predicted one, whose deviation is %.3g", bias, predicted)
	}
	return nil
}
