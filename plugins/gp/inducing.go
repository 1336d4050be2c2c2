package gp

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// maxProjections bounds the rows times the inducing points, which take 4 bytes each.
const maxProjections = 120_000_000

// arrange reorders data for a model of the given number of inducing points,
// and returns how many of its first rows are to be summarised. The others are
// those around the best, the latest and the assumed ones. Only the first settled
// rows have a say, so that the summary stays the same while more arrive.
func arrange(l *layout, theta []float64, data core.Data, settled, size int) (core.Data, int) {
	// Trials that run side by side end out of order, which shifts the last rows.
	older := settled - size/16
	rows := sequence(len(data.Y))
	// Keeping only good rows as they are, and none of their worse neighbours, would make the model optimistic.
	c := newCover(l, theta, data.X.Slice(0, older))
	sortBy(rows[:older], data.Y)
	for _, i := range rows[:1+size/128] {
		c.add(i)
	}
	sortBy(rows[:older], c.nearest)
	slices.Reverse(rows[:older])
	summarised := older - size/4
	slices.Sort(rows[:summarised])
	return subset(data, rows), summarised
}

func sortBy(rows []int, keys []float64) {
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
}

// cover tracks how far each of some points is from the chosen ones, in length scales.
type cover struct {
	x      inputs
	metric term
	chosen []int
	// nearest holds each point's least squared distance, and furthest is the point where that is largest.
	nearest, distances []float64
	furthest           int
}

func newCover(l *layout, theta []float64, points core.Points) *cover {
	n := points.Len()
	c := &cover{metric: l.correlation(theta)[0], nearest: slices.Repeat([]float64{math.Inf(1)}, n), distances: make([]float64, n)}
	l.prepare(&c.x, points, theta)
	return c
}

func (c *cover) add(i int) {
	c.chosen = append(c.chosen, i)
	c.metric.distances(rowVector(c.distances), c.x.byPoint.View(i, 0, 1, c.x.byPoint.Cols), c.x.byFeature)
	nearest, most := c.nearest, -1.0
	for j, d := range c.distances {
		if d < nearest[j] {
			nearest[j] = d
		}
		if nearest[j] > most {
			c.furthest, most = j, nearest[j]
		}
	}
}

// inducing chooses at most count different points. Most are random, so that
// they are dense where the results are. Each of the last fifth is the one that
// lies furthest from those before it, so that no region goes without.
func (c *cover) inducing(count int, seed core.Seed) []int {
	for _, i := range seed.For("inducing", 0).Rand().Perm(len(c.nearest)) {
		if len(c.chosen) < count-count/5 && c.nearest[i] > 0 {
			c.add(i)
		}
	}
	for len(c.chosen) < count && c.nearest[c.furthest] > 0 {
		c.add(c.furthest)
	}
	return c.chosen
}
