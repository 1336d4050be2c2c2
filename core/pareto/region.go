package pareto

import (
	"cmp"
	"math"
	"slices"
)

// Hypervolume returns the volume of all that is better than the reference and
// dominated by one of the points. To follow it as points arrive, sum what
// [Region.Add] returns.
func Hypervolume(points [][]float64, reference []float64) float64 {
	// In order of the last objective, each point adds a prism that reaches the reference.
	last := len(reference) - 1
	inside := slices.DeleteFunc(slices.Clone(points), func(p []float64) bool { return !isBelow(p, reference) })
	slices.SortFunc(inside, func(a, b []float64) int { return cmp.Compare(a[last], b[last]) })
	section, volume := NewRegion(reference[:last]), 0.0
	for _, p := range inside {
		volume += section.Add(p[:last]) * (reference[last] - p[last])
	}
	return volume
}

// Region is all that is better than a reference point and dominated by none of
// the points added so far. It is kept as its local upper bounds, each of which
// is the top of one box (Lacour, Klamroth and Fonseca, 2017).
type Region struct {
	dim int
	// points holds the added points. Before them comes one for each objective,
	// which has the reference's value there and -Inf elsewhere.
	points [][]float64
	// bounds holds the local upper bounds, row after row, and sources the point that each of their values comes from.
	bounds  []float64
	sources []int32
	count   int
}

// Box is all that lies between two corners. Values of Lower may be -Inf.
type Box struct{ Lower, Upper []float64 }

// NewRegion returns the region of all that is better than the reference.
func NewRegion(reference []float64) *Region {
	r := &Region{dim: len(reference), bounds: slices.Clone(reference), count: 1}
	for j, v := range reference {
		wall := slices.Repeat([]float64{math.Inf(-1)}, r.dim)
		wall[j] = v
		r.points, r.sources = append(r.points, wall), append(r.sources, int32(j))
	}
	return r
}

// Add removes all that p dominates, and returns its volume: the hypervolume that p adds.
func (r *Region) Add(p []float64) (gain float64) {
	id := len(r.points)
	// With many objectives there are far more bounds than points.
	if r.count > 4*id && slices.ContainsFunc(r.points[r.dim:], func(q []float64) bool { return Dominates(q, p) }) {
		return 0
	}
	for b := r.count - 1; b >= 0; b-- {
		if !isBelow(p, r.bounds[b*r.dim:]) {
			continue
		}
		if len(r.points) == id {
			r.points = append(r.points, slices.Clone(p))
		}
		volume := 1.0
		for j, v := range p {
			volume *= r.bounds[b*r.dim+j] - max(v, r.floor(b, j, j))
			// A tie counts as if the later point were slightly worse, which leaves some boxes without volume.
			if v >= r.floor(b, j, r.dim) {
				r.copyBound(b)
				r.bounds[len(r.bounds)-r.dim+j], r.sources[len(r.sources)-r.dim+j] = v, int32(id)
			}
		}
		gain += volume
		r.removeBound(b)
	}
	return gain
}

// Size returns a bound on the number of boxes, which the time and memory that the region takes follow.
func (r *Region) Size() int { return r.count }

// Boxes returns boxes that fill the region and do not overlap. With n points and
// d objectives there are at most n+1 for d = 2, 2n+1 for d = 3, and of the order of n^⌊d/2⌋ beyond.
func (r *Region) Boxes() []Box {
	boxes := make([]Box, 0, r.count)
	lower, upper := make([]float64, len(r.bounds)), slices.Clone(r.bounds)
	for b := range r.count {
		from, to := b*r.dim, (b+1)*r.dim
		box := Box{Lower: lower[from:to:to], Upper: upper[from:to:to]}
		for j := range r.dim {
			box.Lower[j] = r.floor(b, j, j)
		}
		if isBelow(box.Lower, box.Upper) {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// floor returns the highest value of objective j among the first count sources of bound b, other than that of j.
func (r *Region) floor(b, j, count int) float64 {
	highest := math.Inf(-1)
	for k, source := range r.sources[b*r.dim:][:count] {
		if v := r.points[source][j]; k != j && v > highest {
			highest = v
		}
	}
	return highest
}

func (r *Region) copyBound(b int) {
	r.bounds = append(r.bounds, r.bounds[b*r.dim:][:r.dim]...)
	r.sources = append(r.sources, r.sources[b*r.dim:][:r.dim]...)
	r.count++
}

// removeBound puts the last bound in b's place.
func (r *Region) removeBound(b int) {
	r.count--
	end := r.count * r.dim
	copy(r.bounds[b*r.dim:], r.bounds[end:])
	copy(r.sources[b*r.dim:], r.sources[end:])
	r.bounds, r.sources = r.bounds[:end], r.sources[:end]
}

// isBelow reports whether p is better than the bound in every objective.
func isBelow(p, bound []float64) bool {
	// Stopping early would cost more in mispredicted branches than it saves.
	bound, worse := bound[:len(p)], 0
	for j, v := range p {
		if v >= bound[j] {
			worse++
		}
	}
	return worse == 0
}
