package acquisition

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/normal"
)

// volumeGain scores the logarithm of the volume that a point is expected to dominate within some boxes.
type volumeGain struct {
	rulers []ruler
	// sides holds each box's extent in each objective, as positions in a list of
	// shortfalls: 0 for -Inf, and then those at all the rulers' knots.
	sides     []side
	positions int
	logUnit   float64
}

type side struct{ lower, upper int32 }

func newVolumeGain(objectives []core.Objective, boxes []pareto.Box) volumeGain {
	v := volumeGain{sides: make([]side, len(boxes)*len(objectives)), positions: 1}
	for k, objective := range objectives {
		var ends []float64
		for _, box := range boxes {
			if ends = append(ends, box.Upper[k]); !math.IsInf(box.Lower[k], -1) {
				ends = append(ends, box.Lower[k])
			}
		}
		slices.Sort(ends)
		r := newRuler(objective.Warp, slices.Compact(ends))
		position := func(end float64) int32 {
			if math.IsInf(end, -1) {
				return 0
			}
			return int32(v.positions + sort.SearchFloat64s(r.knots, end))
		}
		for b, box := range boxes {
			v.sides[b*len(objectives)+k] = side{position(box.Lower[k]), position(box.Upper[k])}
		}
		v.rulers, v.positions, v.logUnit = append(v.rulers, r), v.positions+len(r.knots), v.logUnit+r.logUnit
	}
	return v
}

func (v volumeGain) Score(_ context.Context, predictions []core.Prediction) (core.Scores, error) {
	scores, shortfalls, sums := newScores(predictions), make([]shortfall, v.positions), make([]shortfall, len(predictions))
	for i := range scores.Value {
		rest := shortfalls[1:]
		for k, r := range v.rulers {
			r.measure(rest, predictions[k].Mean[i], predictions[k].Std[i])
			rest = rest[len(r.knots):]
		}
		// Even heavy tails can underflow, when many objectives are sure to be bad.
		volume := v.sum(shortfalls, sums) + 1e-280
		scores.Value[i] = math.Log(volume) + v.logUnit
		for k, d := range scores.Partials {
			d.Mean[i], d.Std[i] = sums[k].dMean/volume, sums[k].dStd/volume
		}
	}
	return scores, nil
}

// sum returns the total of the boxes' products, and leaves its derivatives for each objective in sums.
func (v volumeGain) sum(shortfalls, sums []shortfall) (volume float64) {
	clear(sums)
	for sides := range slices.Chunk(v.sides, len(sums)) {
		// Each objective's value is lent to hold the product of the sides before it.
		product := 1.0
		for k, s := range sides {
			sums[k].value = product
			product *= shortfalls[s.upper].value - shortfalls[s.lower].value
		}
		volume += product
		after := 1.0
		for k, s := range slices.Backward(sides) {
			upper, lower, others := &shortfalls[s.upper], &shortfalls[s.lower], sums[k].value*after
			sums[k].dMean += others * (upper.dMean - lower.dMean)
			sums[k].dStd += others * (upper.dStd - lower.dStd)
			after *= upper.value - lower.value
		}
	}
	return volume
}

// ruler measures along one objective on the linear scale, given values on the model's.
type ruler struct {
	// knots ascend, and slopes holds the linear length of a step on the model's scale below each.
	knots, slopes []float64
	// logUnit is the logarithm of the unit of that length, chosen to keep products within range.
	logUnit float64
}

// shortfall is the expected amount by which an outcome is below a knot, and its derivatives.
type shortfall struct{ value, dMean, dStd float64 }

// newRuler puts a knot at each of the ends, which ascend, and wherever the warp has bent enough.
func newRuler(warp core.Warp, ends []float64) ruler {
	last := ends[len(ends)-1]
	r := ruler{knots: slices.Concat(ends, bends(warp, last))}
	slices.Sort(r.knots)
	r.knots = slices.Compact(r.knots)
	below := r.knots[0] - 1 - math.Abs(r.knots[0])
	for _, knot := range r.knots {
		r.slopes, below = append(r.slopes, max(warp.Undo(knot)-warp.Undo(below), 0)/(knot-below)), knot
	}
	unit := slices.Max(r.slopes) * (1 + math.Abs(last))
	for i := range r.slopes {
		r.slopes[i] /= unit
	}
	r.logUnit = math.Log(unit)
	return r
}

// bends returns the warp's first knot, and each below limit at which its slope has changed by a tenth since the one before.
func bends(warp core.Warp, limit float64) (knots []float64) {
	const change = 1.1
	kept := 0.0
	for i := 0; i+1 < len(warp.To) && warp.To[i] < limit; i++ {
		if slope := (warp.From[i+1] - warp.From[i]) / (warp.To[i+1] - warp.To[i]); slope > kept*change || slope < kept/change {
			knots, kept = append(knots, warp.To[i]), slope
		}
	}
	return knots
}

// measure stores the shortfall below each knot, of an outcome that is normal on the model's scale.
func (r ruler) measure(shortfalls []shortfall, mean, std float64) {
	std = max(std, 1e-15)
	table, precision := normal.Tabulated(), 1/std
	var sum shortfall
	var lastH, lastCDF, lastPDF float64
	for i, knot := range r.knots {
		h, cdf, pdf := table.Shortfall((knot - mean) * precision)
		sum.value += r.slopes[i] * std * (h - lastH)
		sum.dMean -= r.slopes[i] * (cdf - lastCDF)
		sum.dStd += r.slopes[i] * (pdf - lastPDF)
		shortfalls[i], lastH, lastCDF, lastPDF = sum, h, cdf, pdf
	}
}
