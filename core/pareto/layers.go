package pareto

import (
	"slices"
	"sort"
)

// Layers keeps the [Ranks] of points up to date as more arrive. The zero Layers has none.
type Layers struct {
	points [][]float64
	ranks  []int
	// layers lists the points of each rank in lexical order, in which a point comes after all that dominate it.
	layers [][]int
}

// Ranks returns the rank of each point, in the order of their arrival. The next Add changes them.
func (l *Layers) Ranks() []int { return l.ranks }

// Add adds a point, which it keeps.
func (l *Layers) Add(p []float64) {
	rank := sort.Search(len(l.layers), func(r int) bool { return !l.dominates(l.layers[r], p) })
	moving := []int{len(l.points)}
	l.points, l.ranks = append(l.points, p), append(l.ranks, rank)
	// Those that enter a layer push the ones that they dominate into the next.
	for pushed := []int(nil); len(moving) > 0; moving, pushed = pushed, moving[:0] {
		if rank == len(l.layers) {
			l.layers = append(l.layers, nil)
		}
		for _, i := range moving {
			pushed = l.enter(rank, i, pushed)
		}
		rank++
	}
}

// place returns how many points of a layer come before p.
func (l *Layers) place(layer []int, p []float64) int {
	return sort.Search(len(layer), func(k int) bool { return slices.Compare(l.points[layer[k]], p) >= 0 })
}

// dominates reports whether a point of a layer dominates p.
func (l *Layers) dominates(layer []int, p []float64) bool {
	before := layer[:l.place(layer, p)]
	if len(p) == 2 {
		// The second objective falls along a layer.
		before = before[max(len(before)-1, 0):]
	}
	return slices.ContainsFunc(before, func(i int) bool { return Dominates(l.points[i], p) })
}

// enter puts point i in a layer, and moves the points there that it dominates to the end of pushed.
func (l *Layers) enter(rank, i int, pushed []int) []int {
	layer, p := l.layers[rank], l.points[i]
	at := l.place(layer, p)
	kept, seen := at, at
	for ; seen < len(layer) && (len(p) != 2 || l.points[layer[seen]][1] >= p[1]); seen++ {
		if other := layer[seen]; Dominates(p, l.points[other]) {
			pushed = append(pushed, other)
		} else {
			layer[kept] = other
			kept++
		}
	}
	l.layers[rank], l.ranks[i] = slices.Insert(slices.Delete(layer, kept, seen), at, i), rank
	return pushed
}
