package optimizer

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/normal"
)

// density is a Parzen estimator: a mixture with a part around each of some
// trials, and a last one that is uniform. A part is a product of one kernel per column.
type density struct {
	columns []core.Column
	weights []float64
	kernels [][]kernel
}

// kernel is a distribution over one column. For a number it is normal, cut off
// at 0 and 1. For a choice it is the centre, or with a chance of width any level.
// The zero kernel, which stands for an inactive value, is uniform.
type kernel struct {
	centre, width float64
	// logPeak is the logarithm of the density at the centre, over the uniform one.
	logPeak float64
}

// newDensity gives the trials the given weights, and the uniform part 1.
func newDensity(h core.History, trials []int, weights []float64) density {
	d := density{columns: h.Columns, weights: append(weights, 1), kernels: make([][]kernel, len(trials)+1)}
	for k := range d.kernels {
		d.kernels[k] = make([]kernel, len(h.Columns))
	}
	for j, column := range h.Columns {
		var active []*kernel
		for k, i := range trials {
			if !column.Fidelity && !h.X.IsInactive(i, j) {
				d.kernels[k][j].centre = h.X.Row(i)[j]
				active = append(active, &d.kernels[k][j])
			}
		}
		if column.Kind == core.Choice {
			widenChoices(active, column.Levels)
		} else {
			widenNumbers(active, column.Levels)
		}
	}
	return d
}

// widenChoices spreads one trial's worth of weight over all the levels.
func widenChoices(kernels []*kernel, levels int) {
	for _, k := range kernels {
		k.width = 1 / float64(len(kernels)+1)
		k.logPeak = math.Log((1-k.width)*float64(levels) + k.width)
	}
}

// widenNumbers makes each kernel reach its farther neighbour along the column.
func widenNumbers(kernels []*kernel, levels int) {
	// Narrower kernels would have the search creep, the more so when they are few.
	least := max(0.03, 1/float64((len(kernels)+1)*(len(kernels)+1)))
	if levels > 0 {
		least = max(least, 0.5/float64(levels))
	}
	for _, k := range kernels {
		k.centre = min(max(k.centre, 0), 1)
	}
	slices.SortStableFunc(kernels, func(a, b *kernel) int { return cmp.Compare(a.centre, b.centre) })
	for i, k := range kernels {
		below, above := kernels[max(i-1, 0)], kernels[min(i+1, len(kernels)-1)]
		k.width = max(k.centre-below.centre, above.centre-k.centre, least)
		low, high := k.limits()
		k.logPeak = -math.Log(math.Sqrt(2*math.Pi) * k.width * (high - low))
	}
}

// limits returns the normal distribution function at the ends of the unit interval.
func (k kernel) limits() (low, high float64) {
	return normal.CDF(-k.centre / k.width), normal.CDF((1 - k.centre) / k.width)
}

func (k kernel) logAt(column core.Column, v float64) float64 {
	switch {
	case k.width == 0 || v == k.centre:
		return k.logPeak
	case column.Kind == core.Choice:
		return math.Log(k.width)
	}
	z := (v - k.centre) / k.width
	return k.logPeak - z*z/2
}

func (k kernel) sample(column core.Column, rng *rand.Rand) float64 {
	switch u := rng.Float64(); {
	case k.width == 0 || column.Kind == core.Choice && rng.Float64() < k.width:
		return valueAt(column, u)
	case column.Kind == core.Choice:
		return k.centre
	default:
		low, high := k.limits()
		return valueAt(column, min(max(k.centre+k.width*distuv.UnitNormal.Quantile(low+u*(high-low)), 0), 1))
	}
}

// sample draws a point, and lists the columns that count in its density: those
// that are active in its part. The others matter only if the draw has switched
// them on, and come from the best part that has them.
func (d density) sample(rng *rand.Rand) (point []float64, counted []int) {
	k := int(distuv.NewCategorical(d.weights, rng).Rand())
	for j, column := range d.columns {
		own := d.kernels[k][j]
		if own.width > 0 || k == len(d.kernels)-1 {
			counted = append(counted, j)
		} else if other := slices.IndexFunc(d.kernels, func(part []kernel) bool { return part[j].width > 0 }); other >= 0 {
			own = d.kernels[other][j]
		}
		point = append(point, own.sample(column, rng))
	}
	return point, counted
}

// logAt returns the logarithm of the density of some columns, up to a constant.
func (d density) logAt(point []float64, columns []int) float64 {
	logs := make([]float64, len(d.kernels))
	for k, part := range d.kernels {
		for _, j := range columns {
			logs[k] += part[j].logAt(d.columns[j], point[j])
		}
	}
	sum, largest := 0.0, slices.Max(logs)
	for k, weight := range d.weights {
		sum += weight * math.Exp(logs[k]-largest)
	}
	return largest + math.Log(sum)
}
