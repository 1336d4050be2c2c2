package pareto

import "slices"

// tree is a k-d tree of points. A search for those that dominate a point skips
// every branch whose lowest corner does not.
type tree struct {
	points [][]float64
	rows   []int
	corner []float64
	// below holds the points whose value on the axis is under the cut, and above the others. A leaf has neither.
	below, above *tree
	axis         int
	cut          float64
	// layers is one more than the highest rank noted here.
	layers int
}

const leafSize = 16

// newTree takes over rows, which say which points it holds.
func newTree(points [][]float64, rows []int) *tree {
	t := &tree{points: points, rows: rows}
	t.grow()
	return t
}

func (t *tree) grow() {
	if len(t.rows) == 0 {
		return
	}
	if len(t.rows) > leafSize {
		// Only equal points cannot be split on any axis.
		dim := len(t.points[0])
		for range dim {
			if t.axis = (t.axis + 1) % dim; t.split() {
				return
			}
		}
	}
	t.corner, _ = corners(t.points, t.rows)
}

// split divides the points near their median on the axis, unless they are all equal there.
func (t *tree) split() bool {
	var sample [9]float64
	for k := range sample {
		sample[k] = t.points[t.rows[k*len(t.rows)/len(sample)]][t.axis]
	}
	slices.Sort(sample[:])
	t.cut = sample[len(sample)/2]
	count := t.partition()
	if count == 0 {
		higher := slices.IndexFunc(t.rows, func(i int) bool { return t.points[i][t.axis] > t.cut })
		if higher < 0 {
			return false
		}
		t.cut = t.points[t.rows[higher]][t.axis]
		count = t.partition()
	}
	t.below = &tree{points: t.points, rows: t.rows[:count], axis: t.axis}
	t.above = &tree{points: t.points, rows: t.rows[count:], axis: t.axis}
	t.below.grow()
	t.above.grow()
	t.corner, _ = corners([][]float64{t.below.corner, t.above.corner}, []int{0, 1})
	return true
}

// partition moves the rows that are under the cut to the front, and counts them.
func (t *tree) partition() (count int) {
	for k, i := range t.rows {
		if t.points[i][t.axis] < t.cut {
			t.rows[k], t.rows[count] = t.rows[count], i
			count++
		}
	}
	return count
}

// dominates reports whether any point of the tree dominates p.
func (t *tree) dominates(p []float64) bool {
	if !Dominates(t.corner, p) {
		return false
	}
	if t.below != nil {
		return t.below.dominates(p) || t.above.dominates(p)
	}
	return slices.ContainsFunc(t.rows, func(i int) bool { return Dominates(t.points[i], p) })
}

// rank returns the lowest rank, from least up, above those of the points that dominate p. Theirs must have been noted.
func (t *tree) rank(p []float64, ranks []int, least int) int {
	if t.layers <= least || !Dominates(t.corner, p) {
		return least
	}
	if t.below != nil {
		return t.below.rank(p, ranks, t.above.rank(p, ranks, least))
	}
	for _, i := range t.rows {
		if ranks[i] >= least && Dominates(t.points[i], p) {
			least = ranks[i] + 1
		}
	}
	return least
}

func (t *tree) noteRank(p []float64, rank int) {
	for t != nil {
		t.layers = max(t.layers, rank+1)
		if p[t.axis] < t.cut {
			t = t.below
		} else {
			t = t.above
		}
	}
}
