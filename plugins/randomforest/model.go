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
	calibration float64
}

// Predict implements [core.Model].
func (m *model) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	const batch = 2048 // keeps a batch's columns in the cache
	n := query.X.Len()
	p := core.Prediction{Mean: make([]float64, n), Std: make([]float64, n)}
	for from := 0; from < n; from += batch {
		if err := ctx.Err(); err != nil {
			return core.Prediction{}, err
		}
		to := min(from+batch, n)
		m.predict(newFeatures(m.columns, query.X.Slice(from, to)), p.Mean[from:to], p.Std[from:to])
	}
	return p, nil
}

func (m *model) predict(x features, mean, std []float64) {
	// A point's leaves in the first few trees nearly always hold a row that is about nearest to it.
	const searchedTrees = 4
	rows, squares, near := allRows(make([]int32, len(mean))), make([]float64, len(mean)), newNearest(m, x)
	for k, t := range m.trees {
		t.route(0, x, rows, func(leaf *node, rows []int32) {
			value, square := leaf.value, leaf.value*leaf.value+leaf.variance
			for _, i := range rows {
				mean[i] += value
				squares[i] += square
			}
			if k < searchedTrees {
				near.compare(rows, t.rowsOf(leaf))
			}
		})
	}
	for i := range mean {
		mean[i] /= float64(len(m.trees))
		total := max(squares[i]/float64(len(m.trees))-mean[i]*mean[i], 0)
		std[i] = math.Sqrt(m.calibration*total + m.variogram.unexplored(math.Sqrt(near.squared[i])))
	}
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
