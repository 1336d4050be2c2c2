package insight

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// rows is a table of candidates, or a random part of a long one, seen from one of its rows.
type rows struct {
	settings []space.Setting
	points   core.Points
	columns  []core.Column
	// from is that row, and distances holds the squared distance of each from it.
	from      int
	distances []float64
}

// drawFromTable takes a parameter's new value from the row that is most like the base in the
// others. Where the table has every combination, that is a draw given the others exactly.
func (s *survey) drawFromTable(count int) {
	const work = 2e7
	settings := slices.Clone(s.space.Candidates())
	s.rng.Shuffle(len(settings), func(a, b int) { settings[a], settings[b] = settings[b], settings[a] })
	settings = settings[:min(len(settings), max(work/(count*s.space.Dim()), count))]
	table := rows{settings: settings, points: s.space.Encode(settings...), columns: s.space.Columns(), distances: make([]float64, len(settings))}
	if len(settings) < count {
		count -= count % len(settings) // so that each row counts the same
	}
	for i := range count {
		s.bases = append(s.bases, settings[i%len(settings)])
	}
	for j := range s.redrawn {
		s.redrawn[j] = make([]space.Setting, count)
	}
	s.fillFromTable(&table, func(int) bool { return true }, s.borrow)
	for j := range s.redrawn {
		s.bound[j] = s.isBound(j) || isDetermined(settings, j)
	}
	if slices.Contains(s.bound, true) {
		s.fillFromTable(&table, func(j int) bool { return s.bound[j] }, s.jump)
	}
}

// isDetermined reports whether the value of another parameter, which has few, tells that of
// parameter j. It does where several columns describe one thing, such as a solvent.
func isDetermined(settings []space.Setting, j int) bool {
	const leastRepeats = 2
	determines := func(k int) bool {
		implied := map[float64]float64{}
		for _, setting := range settings {
			if v, seen := implied[setting[k]]; seen && v != setting[j] {
				return false
			}
			if implied[setting[k]] = setting[j]; len(implied)*leastRepeats > len(settings) {
				return false
			}
		}
		return true
	}
	for k := range settings[0] {
		if k != j && determines(k) {
			return true
		}
	}
	return false
}

// fillFromTable draws the chosen parameters again, in each base where they are active.
func (s *survey) fillFromTable(table *rows, chosen func(j int) bool, draw func(table *rows, j int) space.Setting) {
	for i, base := range s.bases {
		table.lookFrom(i % len(table.settings))
		for j := range s.redrawn {
			if chosen(j) && !math.IsNaN(base[j]) {
				s.redrawn[j][i] = draw(table, j)
			}
		}
	}
}

func (t *rows) lookFrom(from int) {
	t.from = from
	clear(t.distances)
	for row := range t.distances {
		for j := range t.columns {
			t.distances[row] += t.gap(j, from, row)
		}
	}
}

// gap is 0 if the parameter is inactive in either row, as those differ in what its condition names.
func (t *rows) gap(j, a, b int) float64 {
	if t.points.IsInactive(a, j) || t.points.IsInactive(b, j) {
		return 0
	}
	return gap(t.columns[j].Kind, t.points.Data[a*t.points.Dim+j], t.points.Data[b*t.points.Dim+j])
}

// roundOff is a difference between distances that is only one of rounding.
const roundOff = 1e-12

// nearest returns the rows, of those in which parameter j is active, that are least far by some measure.
func (t *rows) nearest(j int, far func(row int) float64) (nearest []int, least float64) {
	least = math.Inf(1)
	for row := range t.settings {
		if d := far(row); d <= least+roundOff && !t.points.IsInactive(row, j) {
			if d < least-roundOff {
				nearest, least = nearest[:0], d
			}
			nearest = append(nearest, row)
		}
	}
	return nearest, least
}

// apart returns the squared distance of a row in all but parameter j.
func (t *rows) apart(j, row int) float64 { return t.distances[row] - t.gap(j, t.from, row) }

// borrow returns the base with the value of parameter j, and of any that this makes active, from a row like it.
func (s *survey) borrow(t *rows, j int) space.Setting {
	alike, distance := t.nearest(j, func(row int) float64 {
		if row == t.from {
			return math.MaxFloat64
		}
		return t.apart(j, row)
	})
	if distance < roundOff {
		alike = append(alike, t.from)
	}
	lender, setting := t.settings[alike[s.rng.IntN(len(alike))]], slices.Clone(t.settings[t.from])
	for k, v := range setting {
		if k == j || math.IsNaN(v) {
			setting[k] = lender[k]
		}
	}
	return legal(s.space, setting)
}

// jump returns the row most like the base, among those with about the value of parameter j that a random one has.
func (s *survey) jump(t *rows, j int) space.Setting {
	target := s.rng.IntN(len(t.settings))
	for t.points.IsInactive(target, j) {
		target = s.rng.IntN(len(t.settings))
	}
	weight := 8 * float64(len(t.columns))
	alike, _ := t.nearest(j, func(row int) float64 { return t.apart(j, row) + weight*t.gap(j, target, row) })
	return t.settings[alike[s.rng.IntN(len(alike))]]
}
