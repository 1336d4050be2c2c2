package randomforest

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Forest is a regression forest. By default its trees are extremely randomised
// (Geurts, Ernst and Wehenkel, 2006): each grows on all the data and takes the
// best of one random cut per column. The cuts then fall anywhere in a gap
// between points, so that the mean passes gradually from one to the next and
// the trees disagree most in the middle.
type Forest struct {
	Ensemble
	MinLeaf   int     `option:"min_leaf" min:"1" doc:"least number of points in a leaf"`
	Features  float64 `option:"features" min:"0" max:"1" doc:"share of the parameters that each split considers; at least one is"`
	Bootstrap bool    `option:"bootstrap" doc:"grow each tree on a resample of the points"`
	Split     string  `option:"split" enum:"random,best" doc:"where to cut a parameter: anywhere, or where the squared error falls most"`
}

// NewForest returns a Forest with the default options.
func NewForest() Forest {
	return Forest{Ensemble: Ensemble{Trees: 16, Warp: true}, MinLeaf: 1, Features: 1, Split: "random"}
}

// Fit implements [core.Surrogate].
func (f Forest) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	// Random cuts make trees differ by a little more than their mean errs.
	return f.fit(ctx, data, calibration{trees: 0.8, slope: 0.05}, f.grow)
}

func (f Forest) grow(s sample, rng *rand.Rand) (*tree, error) {
	rows := allRows(make([]int32, len(s.y)))
	if f.Bootstrap {
		rows = resample(len(rows), rng)
	}
	t := newTree(s, rows)
	splitter := newSplitter(f, s, rng)
	for i := 0; i < len(t.nodes); i++ { //nolint:intrange // Splitting appends nodes.
		if by, ok := splitter.choose(t.rowsOf(&t.nodes[i]), t.nodes[i].mean); ok {
			t.divide(s, i, by)
		}
	}
	return t, nil
}

// resample draws n of n rows with replacement, and sorts them.
func resample(n int, rng *rand.Rand) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = rng.Int32N(int32(n))
	}
	slices.Sort(rows)
	return rows
}
