package loop

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/search"
)

// approach gives a search a first anchor near the best point on the constraints' boundary.
// Sure models make the score there a ridge so narrow that a search cannot follow it,
// so the ridge is first climbed with the models' deviations widened, and then with less and less of that.
func (s *step) approach(ctx context.Context, m models, problem *search.Problem) error {
	blur := func(deviation float64) {
		for _, model := range slices.Concat(m.objectives, m.constraints) {
			model.blur = deviation
		}
	}
	defer blur(0)
	for stage, deviation := range []float64{1e-2, 1e-3, 1e-4} {
		blur(deviation)
		found, err := search.Maximize(ctx, *problem, s.method.Search, s.seed.For("approach", stage))
		if err != nil {
			return err
		}
		if lead := s.within.NewPoints(1); found.Point != nil && s.within.Add(&lead, found.Point) {
			lead.Append(problem.Anchors)
			problem.Anchors = lead
		}
	}
	return nil
}

// widen adds an independent deviation to a prediction, in place.
func widen(p core.Prediction, deviation float64) {
	for i, std := range p.Std {
		p.Std[i] = math.Hypot(std, deviation)
		for j := range len(p.StdGrad) / len(p.Std) {
			p.StdGrad[i*len(p.StdGrad)/len(p.Std)+j] *= std / p.Std[i]
		}
	}
}

// demanding returns the model with a lower value to improve on, if the last trial only polished the best result.
// Beside a boundary there is always a sliver to gain, which would keep the search from looking elsewhere.
func demanding(model *outcomeModel) *outcomeModel {
	y := model.believed
	sliver := 1e-5 * (model.Warp.Apply(slices.Max(y)) - model.Warp.Apply(slices.Min(y)))
	isClose := func(v float64) bool { return math.Abs(model.Warp.Apply(v)-model.best) < sliver }
	if !isClose(y[len(y)-1]) || !slices.ContainsFunc(y[:len(y)-1], isClose) {
		return model
	}
	stricter := *model
	stricter.best -= sliver
	return &stricter
}
