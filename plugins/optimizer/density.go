package optimizer

import (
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
	// kernels holds per column that of each part.
	kernels [][]kernel
	// logs is room for a number per part.
	logs []float64
}

// kernel is a distribution over one column. For a number it is normal, cut off
// at 0 and 1. For a choice it is the centre, or with a chance of width any level.
// The zero kernel, which stands for an inactive value, is uniform.
type kernel struct {
	centre, width float64
	// logPeak is the logarithm of the density at the centre, over the uniform one.
	logPeak float64
	// fall is what the logarithm loses per squared distance from the centre, or for a choice at another level.
	fall float64
}

// newDensity gives the trials the given weights, and the uniform part 1.
func newDensity(h core.History, trials []int, weights []float64) density {
	d := density{columns: h.Columns, weights: append(weights, 1), logs: make([]float64, len(trials)+1)}
	active := make([]*kernel, 0, len(trials))
	for j, column := range h.Columns {
		kernels := make([]kernel, len(trials)+1)
		d.kernels, active = append(d.kernels, kernels), active[:0]
		for k, i := range trials {
			if !column.Fidelity && !h.X.IsInactive(i, j) {
				kernels[k].centre = h.X.Row(i)[j]
				active = append(active, &kernels[k])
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
	width := 1 / float64(len(kernels)+1)
	logPeak := math.Log((1-width)*float64(levels) + width)
	fall := logPeak - math.Log(width)
	for _, k := range kernels {
		k.width, k.logPeak, k.fall = width, logPeak, fall
	}
}

// narrowest is the least width of a kernel along a number.
const narrowest = 0.03

// widenNumbers makes each kernel reach its farther neighbour along the column.
func widenNumbers(kernels []*kernel, levels int) {
	// Narrower kernels would have the search creep, the more so when they are few.
	least := max(narrowest, 1/float64((len(kernels)+1)*(len(kernels)+1)))
	if levels > 0 {
		least = max(least, 0.5/float64(levels))
	}
	for _, k := range kernels {
		k.centre, k.width = min(max(k.centre, 0), 1), least
	}
	spanGaps(kernels)
	logWidth := math.Log(math.Sqrt(2*math.Pi) * least)
	for _, k := range kernels {
		k.logPeak, k.fall = -logWidth, 0.5/(k.width*k.width)
		if low, high := k.limits(); k.width != least || high-low < 1 {
			k.logPeak = -math.Log(math.Sqrt(2*math.Pi) * k.width * (high - low))
		}
	}
}

// spanGaps widens the kernels on both sides of each gap to its size. It need not sort
// them: a gap within a cell that is narrower than any kernel changes nothing.
func spanGaps(kernels []*kernel) {
	const perUnit = 34 // just over 1/narrowest
	var cells [perUnit + 1]struct{ first, last *kernel }
	for _, k := range kernels {
		cell := &cells[int(k.centre*perUnit)]
		if cell.first == nil || k.centre < cell.first.centre {
			cell.first = k
		}
		if cell.last == nil || k.centre >= cell.last.centre {
			cell.last = k
		}
	}
	var below *kernel
	for _, cell := range cells {
		if cell.first == nil {
			continue
		}
		if below != nil {
			gap := cell.first.centre - below.centre
			below.width, cell.first.width = max(below.width, gap), max(cell.first.width, gap)
		}
		below = cell.last
	}
}

// limits returns the normal distribution function at the ends of the unit interval.
func (k kernel) limits() (low, high float64) {
	// Beyond so many deviations, the mass is lost in rounding.
	const far = 8.5
	low, high = 0, 1
	if k.centre < far*k.width {
		low = normal.CDF(-k.centre / k.width)
	}
	if 1-k.centre < far*k.width {
		high = normal.CDF((1 - k.centre) / k.width)
	}
	return low, high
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
	point, counted = make([]float64, len(d.columns)), make([]int, 0, len(d.columns))
	for j, kernels := range d.kernels {
		own := kernels[k]
		if own.width > 0 || k == len(kernels)-1 {
			counted = append(counted, j)
		} else if other := slices.IndexFunc(kernels, func(k kernel) bool { return k.width > 0 }); other >= 0 {
			own = kernels[other]
		}
		point[j] = own.sample(d.columns[j], rng)
	}
	return point, counted
}

// logAt returns the logarithm of the density of some columns, up to a constant.
func (d density) logAt(point []float64, columns []int) float64 {
	clear(d.logs)
	for _, j := range columns {
		addLogs(d.logs, d.kernels[j], d.columns[j].Kind, point[j])
	}
	largest := math.Inf(-1)
	for _, log := range d.logs {
		if log > largest {
			largest = log
		}
	}
	// A part that is this far below the largest is lost in rounding.
	const negligible = -45
	sum := 0.0
	for k, log := range d.logs {
		if log-largest > negligible {
			sum += d.weights[k] * math.Exp(log-largest)
		}
	}
	return largest + math.Log(sum)
}

// addLogs adds the logarithm of each kernel's density at a value.
func addLogs(logs []float64, kernels []kernel, kind core.ColumnKind, v float64) {
	logs = logs[:len(kernels)]
	if kind == core.Choice {
		for i := range kernels {
			k := &kernels[i]
			if logs[i] += k.logPeak; v != k.centre {
				logs[i] -= k.fall
			}
		}
		return
	}
	for i := range kernels {
		k := &kernels[i]
		logs[i] += k.logPeak - k.fall*(v-k.centre)*(v-k.centre)
	}
}
