package gp

import (
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// features are the coordinates that the kernel compares, each with a length
// scale of its own: every column, and then a flag for each conditional numeric
// column that says whether it is active. An inactive choice is one more value.
type features struct {
	columns []core.Column
	// flagged lists the columns that have a flag.
	flagged []int
	// fidelities lists the columns whose feature is their [progress].
	fidelities []int
	// limits caps each feature's squared difference.
	limits []float64
	// rotated reports that inputs hold every feature twice: as it is, and then as a [rotation] mixes it.
	rotated bool
}

func newFeatures(columns []core.Column) features {
	f := features{columns: columns}
	for j, column := range columns {
		if column.Kind == core.Choice {
			f.limits = append(f.limits, 1)
			continue
		}
		f.limits = append(f.limits, math.Inf(1))
		if column.Fidelity {
			f.fidelities = append(f.fidelities, j)
		}
		if column.Conditional {
			f.flagged = append(f.flagged, j)
		}
	}
	for range f.flagged {
		f.limits = append(f.limits, 1)
	}
	return f
}

func (f features) count() int { return len(f.limits) }

// width returns the number of values that inputs hold for each point.
func (f features) width() int {
	if f.rotated {
		return 2 * f.count()
	}
	return f.count()
}

func (f features) isNumeric(k int) bool { return f.limits[k] > 1 }

// inputs holds the features of some points, in both layouts that the kernels need.
type inputs struct {
	byPoint, byFeature linalg.Matrix
}

func (in *inputs) count() int { return in.byPoint.Rows }

// load stores the features of points, which a rotation has yet to mix.
func (in *inputs) load(f features, points core.Points) {
	n := points.Len()
	in.byPoint.Reshape(n, f.width())
	in.byFeature.Reshape(f.width(), n)
	for i := range n {
		row := in.byPoint.Row(i)[:f.count()]
		copy(row, points.Row(i))
		if points.Inactive != nil {
			f.markInactive(row, points, i)
		} else {
			clear(row[points.Dim:])
		}
		for _, j := range f.fidelities {
			row[j] = progress(row[j])
		}
	}
	transpose(in.byFeature.View(0, 0, f.count(), n), in.byPoint.View(0, 0, n, f.count()))
}

func (f features) markInactive(row []float64, points core.Points, i int) {
	for j, column := range f.columns {
		if column.Kind == core.Choice && points.IsInactive(i, j) {
			row[j] = -1
		}
	}
	for k, j := range f.flagged {
		row[points.Dim+k] = 0
		if points.IsInactive(i, j) {
			row[points.Dim+k] = 1
		}
	}
}
