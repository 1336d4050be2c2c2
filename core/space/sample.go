package space

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/indexed"
)

// Sample returns legal points spread about uniformly: n of them, or fewer but
// at least one if the constraints are hard to meet. They may repeat. It does
// not consider the candidates.
func (s *Space) Sample(rng *rand.Rand, n int) core.Points {
	points := s.NewPoints(n)
	if s.presence.parts != nil {
		s.addWithParts(&points, rng, n, 2*n+16)
	} else {
		s.addUniform(&points, rng, n)
	}
	if points.Len() == 0 {
		s.Add(&points, s.witness)
	}
	return points
}

// mixingMoves is the number of moves per column after which a walk has forgotten its start.
const mixingMoves = 6

// addWithParts fills points up to n, each with a support of its own, unless the tries run out.
func (s *Space) addWithParts(points *core.Points, rng *rand.Rand, n, tries int) {
	r := s.newRepair(make([]float64, s.Dim()))
	for ; points.Len() < n && tries > 0; tries-- {
		r.drawWithParts(rng)
		s.Add(points, r.point)
	}
}

// addUniform fills points up to n, unless the constraints are too hard to meet.
func (s *Space) addUniform(points *core.Points, rng *rand.Rand, n int) {
	point := make([]float64, s.Dim())
	r := s.newRepair(point)
	// Rejection is exactly uniform, so it is used for as long as it gets somewhere.
	for tries := 0; points.Len() < n && tries < 32*(points.Len()+1); tries++ {
		if s.uniform(point, rng); !s.IsConstrained() || r.shortfall() == 0 {
			s.Add(points, point)
		}
	}
	const pointsPerWalk = 4
	for tries := 0; points.Len() < n && tries < n+16; tries++ {
		s.uniform(point, rng)
		columns := r.movable(true)
		r.project(columns, (*axis).interpolate)
		r.walk(rng, columns, mixingMoves*len(columns))
		for i := 0; i < pointsPerWalk && points.Len() < n && s.Add(points, r.dithered(rng, columns)); i++ {
			r.walk(rng, columns, len(columns))
		}
	}
}

func (s *Space) uniform(point []float64, rng *rand.Rand) {
	for j := range point {
		point[j] = rng.Float64()
	}
	s.FromCube(point)
}

// walk moves the point at random inside the constraints, by slice sampling
// along lines. Each line involves just enough columns to keep the equalities,
// so that the walk can leave a corner, where a projection tends to end.
func (r repair) walk(rng *rand.Rand, columns []int, moves int) {
	r.fill(r.setting, r.point, (*axis).interpolate)
	var equalities [][]float64
	verdicts := r.verdicts()
	for k, v := range verdicts {
		if v.equality && !v.moot {
			equalities = append(equalities, r.slope(r.constraints[k], columns))
		}
	}
	order := rng.Perm(len(columns))
	for range moves {
		// Add random columns until the equalities leave a direction free.
		for count := 1; count <= len(order); count++ {
			k := count - 1 + rng.IntN(len(order)-count+1)
			order[count-1], order[k] = order[k], order[count-1]
			if direction := freeDirection(equalities, order[:count]); direction != nil {
				r.slide(rng, indexed.Pick(columns, order[:count]), direction, verdicts)
				break
			}
		}
	}
}

// freeDirection returns a direction along the chosen entries that moves the
// last of them and is orthogonal to every normal, or nil if there is none.
func freeDirection(normals [][]float64, chosen []int) []float64 {
	var b basis
	for _, normal := range normals {
		b.extend(indexed.Pick(normal, chosen))
	}
	last := make([]float64, len(chosen))
	last[len(last)-1] = 1
	return b.extend(last)
}

// slide moves the point to a random place on a line through it where the inequalities hold, and keeps the verdicts up to date.
func (r repair) slide(rng *rand.Rand, columns []int, direction []float64, verdicts []verdict) {
	origin, values := indexed.Pick(r.point, columns), make([]float64, len(columns))
	from, to := math.Inf(-1), math.Inf(1)
	for i, j := range columns {
		if direction[i] != 0 {
			low, high := r.limits(j)
			a, b := (low-origin[i])/direction[i], (high-origin[i])/direction[i]
			from, to = max(from, min(a, b)), min(to, max(a, b))
		}
	}
	moveTo := func(t float64) {
		for i, j := range columns {
			r.point[j] = origin[i] + t*direction[i]
			values[i], r.setting[j] = r.setting[j], r.axes[j].interpolate(r.point[j])
		}
		for k, constraint := range r.constraints {
			verdicts[k] = constraint.again(r.setting, verdicts[k], columns, values)
		}
	}
	const maxShrinks = 10
	for range maxShrinks {
		t := from + rng.Float64()*(to-from)
		moveTo(t)
		if !slices.ContainsFunc(verdicts, func(v verdict) bool { return v.isBroken() && !v.equality }) {
			return
		}
		if t < 0 {
			from = t
		} else {
			to = t
		}
	}
	moveTo(0)
}

// dithered returns a copy of the point that rounds up or down at random, so that small shares do not all round to nothing.
func (r repair) dithered(rng *rand.Rand, columns []int) []float64 {
	point := slices.Clone(r.point)
	for _, j := range columns {
		if levels := r.columns[j].Levels; levels > 0 {
			point[j] += (rng.Float64() - 0.5) / float64(levels)
		}
	}
	return point
}
