package randomforest

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// model is a fitted ensemble.
type model struct {
	sample
	trees       []*tree
	metric      metric
	variogram   variogram
	calibration calibration
	// drawn is the seed of the lots that the trees hold.
	drawn core.Seed
}

// Predict implements [core.Model].
func (m *model) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	const batch = 2048 // keeps a batch's columns in the cache
	if query.Draw != 0 && query.Draw != m.drawn {
		m.drawLots(query.Draw)
	}
	n := query.X.Len()
	p := core.Prediction{Mean: make([]float64, n), Std: make([]float64, n)}
	for from := 0; from < n; from += batch {
		if err := ctx.Err(); err != nil {
			return core.Prediction{}, err
		}
		to := min(from+batch, n)
		m.predict(newFeatures(m.columns, query.X.Slice(from, to)), query.Draw != 0, p.Mean[from:to], p.Std[from:to])
	}
	return p, nil
}

// tally adds up, over the trees, what a point's leaves hold.
type tally struct {
	values, squares, variances float64
	// For a draw: the values times their trees' lots, and the leaves' own lots.
	allotted, lots float64
}

func (m *model) predict(x features, drawing bool, mean, std []float64) {
	// A point's leaves in the first few trees nearly always hold a row that is about nearest to it.
	const searchedTrees = 4
	rows, tallies, near := allRows(make([]int32, len(mean))), make([]tally, len(mean)), newNearest(m, x)
	treeLots := 0.0
	for k, t := range m.trees {
		treeLots += t.lot
		t.route(0, x, rows, func(leaf *node, rows []int32) {
			for _, i := range rows {
				sum := &tallies[i]
				sum.values += leaf.value
				sum.squares += leaf.value * leaf.value
				sum.variances += leaf.variance
				sum.allotted += t.lot * leaf.value
				sum.lots += leaf.lot
			}
			if k < searchedTrees {
				near.compare(rows, t.rowsOf(leaf))
			}
		})
	}
	trees := float64(len(m.trees))
	for i, sum := range tallies {
		mean[i] = sum.values / trees
		among := m.calibration.trees * max(sum.squares/trees-mean[i]*mean[i], 0)
		local := m.calibration.trees*sum.variances/trees + m.variogram.unexplored(math.Sqrt(near.squared[i]), m.calibration.slope)
		if drawing {
			// The two terms are independent and normal, with the variances among and local.
			mean[i] += (math.Sqrt(m.calibration.trees)*(sum.allotted-treeLots*mean[i]) + math.Sqrt(local)*sum.lots) / math.Sqrt(trees)
		} else {
			std[i] = math.Sqrt(among + local)
		}
	}
}

// drawLots gives each tree and each leaf its part in the function that a seed stands for.
func (m *model) drawLots(seed core.Seed) {
	rng := seed.Rand()
	for _, t := range m.trees {
		t.lot = rng.NormFloat64()
		for i := range t.nodes {
			if n := &t.nodes[i]; n.left == 0 {
				n.lot = rng.NormFloat64()
			}
		}
	}
	m.drawn = seed
}

// nearest tracks how near each point of a query has come to the data.
type nearest struct {
	*model
	query            features
	squared, scratch []float64
}

func newNearest(m *model, query features) nearest {
	n := len(query[0])
	return nearest{m, query, slices.Repeat([]float64{math.Inf(1)}, n), make([]float64, n)}
}

// compare measures from some of the query's rows to some of the data's.
func (n *nearest) compare(rows, neighbours []int32) {
	const most = 128 // bounds the cost of a huge leaf, such as one of replicates
	for _, neighbour := range neighbours[:min(len(neighbours), most)] {
		for r, d := range n.metric.squaredDistances(n.scratch, n.x, neighbour, n.query, rows) {
			n.squared[rows[r]] = min(n.squared[rows[r]], d)
		}
	}
}
