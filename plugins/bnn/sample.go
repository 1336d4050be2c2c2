package bnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// sample is some rows of the data, as a network sees them.
type sample struct {
	x linalg.Matrix
	// z holds the outcomes, and known their variances, negative where unknown.
	z, known []float64
	// measured counts the rows before the assumed ones.
	measured int
}

// newSample takes the given rows, of which the assumed ones come last.
func newSample(data core.Data, rows []int, e encoding) sample {
	s := sample{x: e.encode(data.X.Select(rows)), z: make([]float64, len(rows)), known: slices.Repeat([]float64{-1}, len(rows))}
	for k, i := range rows {
		s.z[k] = data.Y[i]
		if data.Noise != nil {
			s.known[k] = data.Noise[i]
		}
		if i < len(data.Y)-data.Assumed {
			s.measured++
		}
	}
	return s
}

// warped returns the sample on another scale.
func (s sample) warped(warp core.Warp) sample {
	s.z, s.known = slices.Clone(s.z), slices.Clone(s.known)
	for i, y := range s.z {
		s.z[i] = warp.Apply(y)
		if s.isKnown(i) {
			deviation := math.Sqrt(s.known[i])
			deviation = (warp.Apply(y+deviation) - warp.Apply(y-deviation)) / 2
			s.known[i] = min(deviation*deviation, 1e12)
		}
	}
	return s
}

func (s sample) isKnown(i int) bool { return s.known[i] >= 0 }

// variance returns row i's noise, given that of a row for which it is not known.
func (s sample) variance(i int, unknown float64) float64 {
	// With all of its noise, an assumed row would not keep a batch from piling up on it.
	const assumedShare = 0.01
	switch {
	case i >= s.measured:
		return assumedShare * unknown
	case s.isKnown(i):
		return s.known[i]
	}
	return unknown
}

// byUse returns the measured rows in an order of which any beginning can stand
// for all: a few of the best, and then the others at random.
func byUse(data core.Data) []int {
	const leaders = 32
	rows := data.Seed.For("rows", 0).Rand().Perm(len(data.Y) - data.Assumed)
	if len(rows) > leaders {
		last := slices.Sorted(slices.Values(data.Y[:len(rows)]))[leaders]
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(min(data.Y[a], last), min(data.Y[b], last)) })
	}
	return rows
}
