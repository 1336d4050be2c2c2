package randomforest

import "github.com/bolab-project/bolab/core"

// metric measures distance, counting a column by how much the trees gained
// from it, so that a gap in an irrelevant one raises little doubt.
type metric struct {
	columns []core.Column
	// weights add up to 1.
	weights []float64
}

func newMetric(columns []core.Column, trees []*tree) metric {
	// The part of the weight that is shared out evenly, in case the trees missed a column.
	const even = 0.5
	gains, total := make([]float64, len(columns)), 0.0
	for _, t := range trees {
		for i := range t.nodes {
			if n := &t.nodes[i]; n.left != 0 {
				gain := t.gain(n)
				gains[n.column] += gain
				total += gain
			}
		}
	}
	m := metric{columns: columns, weights: make([]float64, len(columns))}
	for j, gain := range gains {
		m.weights[j] = 1 / float64(len(columns))
		if total > 0 {
			m.weights[j] = even*m.weights[j] + (1-even)*gain/total
		}
	}
	return m
}

// squaredDistances measures from row i of a to the given rows of b, and returns the part of into that it filled.
func (m metric) squaredDistances(into []float64, a features, i int32, b features, rows []int32) []float64 {
	// Two levels of a choice are as far apart as two numbers that differ by ½.
	const mismatch = 0.25
	into = into[:len(rows)]
	clear(into)
	for j, weight := range m.weights {
		from, to := a[j][i], b[j]
		if m.columns[j].Kind == core.Choice {
			for r, row := range rows {
				into[r] += weight * mismatch * float64(one(to[row] != from))
			}
			continue
		}
		for r, row := range rows {
			into[r] += weight * (to[row] - from) * (to[row] - from)
		}
	}
	return into
}
