package loop

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/indexed"
	"github.com/bolab-project/bolab/internal/normal"
)

// successWeight returns the chance that a trial succeeds, or nil if none has failed.
//
// Where the best setting lies beside a region that fails, the gain beyond the edge always outweighs the small
// chance of getting it. So once many failures promise such a gain, the chance also has a floor.
func (s *step) successWeight(ctx context.Context, m models) (weight, error) {
	if s.statuses[core.Failed] == 0 {
		return nil, nil
	}
	ended := s.indices(core.Complete, core.Failed)
	model, err := s.fitSide(ctx, successModel, ended, s.margins(ended))
	if err != nil {
		return nil, err
	}
	const many = 0.15
	edge := model.level(0)
	chance := below(model, edge, model.Noise)
	if float64(s.temptingFailures(m)) <= many*float64(len(ended)) {
		return chance, nil
	}
	return modelled{model, func(mean, std float64) (score, dMean, dStd float64) {
		// The floor is a steep slope at one deviation, which is a chance of 84%.
		const steepness = 20
		score, dMean, dStd = chance.formula(mean, std)
		z, spread := normal.Standardize(edge, mean, math.Sqrt(std*std+model.Noise))
		floor, slope := normal.LogCDF(steepness * (z - 1))
		slope *= steepness / spread
		return score + floor, dMean - slope, dStd - slope*z*std/spread
	}}, nil
}

// temptingFailures counts the failed trials whose stand-ins no rival beats.
func (s *step) temptingFailures(m models) (count int) {
	if len(m.rivals) == 0 {
		return 0
	}
	trials := slices.Concat(m.rivals, s.indices(core.Failed))
	points := make([][]float64, len(trials))
	for _, model := range m.objectives {
		for row, y := range model.outcomes(trials) {
			points[row] = append(points[row], y)
		}
	}
	rivals, failures := points[:len(m.rivals)], points[len(m.rivals):]
	front := indexed.Pick(rivals, pareto.Front(rivals))
	for _, point := range failures {
		if !slices.ContainsFunc(front, func(rival []float64) bool { return pareto.Dominates(rival, point) }) {
			count++
		}
	}
	return count
}

// margins returns each trial's distance from the nearest that ended the other way, negative if it succeeded.
// Unlike a step from 0 to 1, that is smooth across the edge of a region, so any surrogate can classify by it.
func (l *Loop) margins(ended []int) []float64 {
	squares := slices.Repeat([]float64{math.Inf(1)}, len(ended))
	hasFailed := func(row int) bool { return l.trials[ended[row]].Status == core.Failed }
	for a, i := range ended {
		if !hasFailed(a) {
			continue
		}
		for b, j := range ended {
			if !hasFailed(b) {
				square := l.distance(l.history.X.Row(i), l.history.X.Row(j))
				squares[a], squares[b] = min(squares[a], square), min(squares[b], square)
			}
		}
	}
	for row, square := range squares {
		if squares[row] = math.Sqrt(square); !hasFailed(row) {
			squares[row] = -squares[row]
		}
	}
	return squares
}
