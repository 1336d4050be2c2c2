package acquisition

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// pendingDraws is the number of draws for an acquisition that has no option for it.
const pendingDraws = 32

// givenBest plans a formula of the best value, which a pending trial may yet lower.
func givenBest(ctx context.Context, s core.Situation, scale core.Scale, formula func(best float64) core.Formula) (core.Plan, error) {
	return averageOver(ctx, s, core.Points{}, pendingDraws, scale, func(drawn [][]float64) (core.Scorer, error) {
		return formula(slices.Min(append(slices.Concat(drawn...), s.Objectives[0].Best))), nil
	})
}

// averageOver plans the average of a score over joint draws of the true values
// at some points and then at the pending ones. given receives a draw, with a row
// of objectives per point. Its scorer, which is Signed or Logarithmic, sees the
// means and deviations that hold if that draw is true.
func averageOver(
	ctx context.Context, s core.Situation, points core.Points, count int, scale core.Scale,
	given func(drawn [][]float64) (core.Scorer, error),
) (core.Plan, error) {
	if points.Append(s.Pending); points.Len() == 0 {
		scorer, err := given(nil)
		return core.Plan{Scorer: scorer, Scale: scale}, err
	}
	draws, err := drawJointly(ctx, s, points, count)
	if err != nil {
		return core.Plan{}, err
	}
	a := average{draws: draws, given: make([]core.Scorer, count), scale: scale}
	for i := range count {
		drawn := table(points.Len(), len(draws), func(row, k int) float64 { return draws[k].values.At(i, row) })
		if a.given[i], err = given(drawn); err != nil {
			return core.Plan{}, err
		}
	}
	return core.Plan{Scorer: a, Scale: scale, Against: points}, nil
}

// average has draws for each objective, and a scorer for each draw.
type average struct {
	draws []jointDraws
	given []core.Scorer
	scale core.Scale
}

func (a average) Score(ctx context.Context, predictions []core.Prediction) (scores core.Scores, err error) {
	beliefs := make([]conditioned, len(predictions))
	for k, p := range predictions {
		beliefs[k] = a.draws[k].condition(p)
	}
	each, seen := make([]core.Scores, len(a.given)), make([]core.Prediction, len(predictions))
	for i, scorer := range a.given {
		for k, c := range beliefs {
			seen[k] = core.Prediction{Mean: c.means.Row(i), Std: c.std}
		}
		if each[i], err = scorer.Score(ctx, seen); err != nil {
			return core.Scores{}, err
		}
	}
	scores.Value = a.combine(each)
	for k, c := range beliefs {
		byMeans, byStd := linalg.New(len(each), len(c.std)), make([]float64, len(c.std))
		for i, e := range each {
			floats.MulTo(byMeans.Row(i), e.Value, e.Partials[k].Mean)
			for j, weight := range e.Value {
				byStd[j] += weight * e.Partials[k].Std[j]
			}
		}
		scores.Partials = append(scores.Partials, c.partials(byMeans, byStd))
	}
	return scores, nil
}

// combine averages the draws' values at each point, and replaces each by the average's derivative by it.
func (a average) combine(each []core.Scores) []float64 {
	count := float64(len(each))
	values, terms := make([]float64, len(each[0].Value)), make([]float64, len(each))
	for j := range values {
		if a.scale == core.Signed {
			for _, e := range each {
				values[j], e.Value[j] = values[j]+e.Value[j]/count, 1/count
			}
			continue
		}
		for i, e := range each {
			terms[i] = e.Value[j]
		}
		values[j] = logSumExp(terms) - math.Log(count)
		for i, e := range each {
			e.Value[j] = terms[i]
		}
	}
	return values
}
