package gp

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// maxProjections bounds the rows times the inducing points, which take 4 bytes each.
const maxProjections = 120_000_000

// arrange reorders data for a model of the given number of inducing points,
// and returns how many of its first rows are to be summarised. The others are
// the best, the latest and the assumed ones. Only the first settled rows have a
// say, so that the summary stays the same while more arrive.
func arrange(data core.Data, settled, size int) (core.Data, int) {
	// Trials that run side by side end out of order, which shifts the last rows.
	older := settled - size/16
	rows := sequence(len(data.Y))
	slices.SortFunc(rows[:older], func(a, b int) int { return cmp.Or(cmp.Compare(data.Y[b], data.Y[a]), b-a) })
	summarised := older - size/4
	slices.Sort(rows[:summarised])
	return subset(data, rows), summarised
}

// chooseInducing returns at most count different points of x. Most are random,
// so that they are dense where the results are. Each of the last fifth is the one
// that lies furthest from those before it, so that no region goes without.
func chooseInducing(x *inputs, t term, count int, seed core.Seed) []int {
	var chosen []int
	n := x.count()
	nearest, distances := slices.Repeat([]float64{math.Inf(1)}, n), make([]float64, n)
	furthest := 0
	choose := func(i int) {
		chosen = append(chosen, i)
		a, bT := t.restrict(x.byPoint.View(i, 0, 1, x.byPoint.Cols), x.byFeature)
		linalg.Distances(rowVector(distances), a, bT, t.weights, t.limits)
		most := -1.0
		for j, d := range distances {
			if d < nearest[j] {
				nearest[j] = d
			}
			if nearest[j] > most {
				furthest, most = j, nearest[j]
			}
		}
	}
	for _, i := range seed.For("inducing", 0).Rand().Perm(n) {
		if len(chosen) < count-count/5 && nearest[i] > 0 {
			choose(i)
		}
	}
	for len(chosen) < count && nearest[furthest] > 0 {
		choose(furthest)
	}
	return chosen
}
