package search

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Where only some parts may be present, a small step in every column would bring in a trace of each.
// So other moves keep a point's support, the set of parts that are present, and exchanges alone change it.

func (s *searcher) findParts() {
	s.parts = slices.DeleteFunc(slices.Clone(s.Space.Parts()), func(p space.Part) bool { return s.Space.IsFixed(p.Column) })
	s.partAt = make([]*space.Part, s.Space.Dim())
	for i, part := range s.parts {
		s.partAt[part.Column] = &s.parts[i]
	}
}

// keepSupport returns moved, after confining each of its parts to the side that it has in origin.
func (s *searcher) keepSupport(moved, origin []float64) []float64 {
	for _, part := range s.parts {
		moved[part.Column] = part.Side(origin[part.Column]).Clamp(moved[part.Column])
	}
	return moved
}

// addExchanges adds some points whose support is near the climber's.
func (s *searcher) addExchanges(batch *core.Points, c *climber) {
	most := 16
	if c.gradient == nil {
		most = 64 // as they are then guesses
	}
	for range min(2*len(s.parts), most) {
		point := slices.Clone(c.point)
		s.exchange(point, c.gradient)
		s.add(batch, point)
	}
}

// exchange changes which parts are present in a point, which then needs repair.
// A gradient, if there is one, says which are worth bringing in.
func (s *searcher) exchange(point, gradient []float64) {
	var present, absent []int
	for _, part := range s.parts {
		if part.IsPresent(point[part.Column]) {
			present = append(present, part.Column)
		} else {
			absent = append(absent, part.Column)
		}
	}
	// remove takes a part out, and returns its amount.
	remove := func() (amount float64) {
		i := s.rng.IntN(len(present))
		j := present[i]
		present = slices.Delete(present, i, i+1)
		amount, point[j] = point[j]-s.partAt[j].Absent.Low, s.partAt[j].Absent.High
		return amount
	}
	give := func(amount float64, to []int) {
		j := s.entrant(to, gradient)
		point[j] = s.partAt[j].Present.Clamp(point[j] + amount)
	}
	switch kind := s.rng.Float64(); {
	case len(present) == 0 || kind < 0.2 && len(absent) > 0: // add one
		give(s.rng.Float64()*s.rng.Float64(), absent)
	case kind < 0.7 && len(absent) > 0: // replace one
		give(remove(), absent)
	case kind < 0.85 && len(present) > 1: // merge two
		amount := remove()
		give(amount, present)
	default:
		remove()
	}
}

// entrant returns the column with the highest gradient among a random number of random ones, from one to about all.
func (s *searcher) entrant(columns []int, gradient []float64) int {
	best := columns[s.rng.IntN(len(columns))]
	if gradient != nil {
		for range int(math.Pow(float64(len(columns)), s.rng.Float64())) - 1 {
			if j := columns[s.rng.IntN(len(columns))]; gradient[j] > gradient[best] {
				best = j
			}
		}
	}
	return best
}
