package insight

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/spec"
)

// survey is the settings at which to ask a model how much each parameter matters. It depends on the study's file alone.
//
// A parameter's total Sobol index is E[Var(f | the others)] / Var(f), for settings that are spread evenly over
// those that may be suggested. Jansen's estimator takes the numerator to be half the mean squared change in f
// when that parameter alone is drawn again. Here that draw obeys the constraints or follows the table of
// candidates, which gives the index for dependent inputs (Kucherenko, Tarantola and Annoni, 2012).
//
// That index is 0 for a parameter that the others all but determine, such as a share of a mixture.
// Such a bound parameter is drawn again without regard to them, and they give way as little as they can.
type survey struct {
	file  *spec.Study
	space *space.Space
	// free is the space without conditions or constraints, and alone holds each of its parameters by itself.
	free  *space.Space
	alone []*space.Space
	rng   *rand.Rand

	bases []space.Setting
	// redrawn holds, for each parameter but the fidelity, what becomes of each base, or nil where that stays as it is.
	redrawn [][]space.Setting
	bound   []bool
}

// leastFreedom is the share of its variance that a parameter must keep, given the others, so as not to be bound.
const leastFreedom = 0.25

func newSurvey(file *spec.Study) *survey {
	parameters := slices.Clone(file.Space.Parameters())
	alone := make([]*space.Space, len(parameters))
	for j := range parameters {
		parameters[j].When = ""
		alone[j], _ = space.New(parameters[j]) // it was valid with its condition
	}
	free, _ := space.New(parameters...)
	s := &survey{file: file, space: file.Space, free: free, alone: alone, rng: seed.Rand(), bound: make([]bool, len(parameters))}
	weighed := len(parameters)
	if file.Fidelity != nil {
		weighed--
	}
	count, work := 1024, 3_000_000
	if s.space.IsConstrained() {
		work /= 25 // as finding a setting that meets them costs more than a prediction
	}
	for count > 128 && count*len(parameters)*len(parameters) > work {
		count /= 2
	}
	if weighed > MostWeighed {
		weighed, count = 0, 16
	}
	if s.redrawn = make([][]space.Setting, weighed); s.space.Candidates() != nil {
		s.drawFromTable(count)
	} else {
		s.drawFromBox(count)
	}
	return s
}

func (s *survey) drawFromBox(count int) {
	dim := s.space.Dim()
	cube, _ := design.New(design.Sobol, 2*dim, count, seed) // the kind exists
	// A full setting has a value for the inactive parameters too, for when a change brings them to life.
	var full, seconds []space.Setting
	var allowed core.Points
	if s.space.IsConstrained() {
		allowed = s.space.Sample(s.rng, count)
		count = allowed.Len()
	}
	for i := range count {
		point := cube(i)
		first, second := point[:dim], point[dim:]
		s.space.FromCube(first)
		s.space.FromCube(second)
		for j := range allowed.Dim {
			if !allowed.IsInactive(i, j) {
				first[j] = allowed.Row(i)[j]
			}
		}
		full, seconds = append(full, s.free.Decode(first)), append(seconds, s.free.Decode(second))
		s.bases = append(s.bases, s.space.Decode(first))
	}
	for j := range s.redrawn {
		s.redrawn[j] = make([]space.Setting, count)
		for i, base := range s.bases {
			if !math.IsNaN(base[j]) {
				s.redrawn[j][i] = s.redraw(full[i], j, seconds[i][j])
			}
		}
		if s.bound[j] = s.space.IsConstrained() && s.space.IsTied(j) && s.isBound(j); s.bound[j] {
			s.push(full, j)
		}
	}
}

// push draws parameter j again in each full setting, and has the others give way.
func (s *survey) push(full []space.Setting, j int) {
	fixed := map[float64]*space.Space{}
	for i, target := range s.targets(j) {
		if math.IsNaN(target) {
			continue
		}
		if _, known := fixed[target]; !known {
			fixed[target] = fix(s.space, j, target)
		}
		s.redrawn[j][i] = giveWay(fixed[target], full[i])
	}
}

// redraw gives parameter j the first value that the constraints allow, of the given one and then random ones.
func (s *survey) redraw(full space.Setting, j int, value float64) space.Setting {
	const tries = 48
	full = slices.Clone(full)
	for range tries {
		full[j] = value
		if setting := legal(s.space, full); setting != nil {
			return setting
		}
		value = s.draw(j)
	}
	return nil
}

// draw returns a random value of parameter j.
func (s *survey) draw(j int) float64 {
	point := []float64{s.rng.Float64()}
	s.alone[j].FromCube(point)
	return s.alone[j].Decode(point)[0]
}

// targets returns for each base the value that another has for parameter j, or NaN if that is inactive in the first.
func (s *survey) targets(j int) []float64 {
	var values []float64
	for _, base := range s.bases {
		if !math.IsNaN(base[j]) {
			values = append(values, base[j])
		}
	}
	targets := make([]float64, len(s.bases))
	for i, base := range s.bases {
		if targets[i] = base[j]; !math.IsNaN(base[j]) {
			targets[i] = values[s.rng.IntN(len(values))]
		}
	}
	return targets
}

// isBound reports whether drawing parameter j again has changed it much less than it varies.
func (s *survey) isBound(j int) bool {
	var changed, varied float64
	for i, target := range s.targets(j) {
		base := s.bases[i][j]
		if varied += s.gap(j, base, target); s.redrawn[j][i] != nil {
			changed += s.gap(j, base, s.redrawn[j][i][j])
		}
	}
	return changed < leastFreedom*varied
}

func (s *survey) gap(j int, a, b float64) float64 {
	return gap(s.space.Columns()[j].Kind, s.coordinate(j, a), s.coordinate(j, b))
}

func (s *survey) coordinate(j int, value float64) float64 {
	return s.alone[j].Encode(space.Setting{value}).Data[0]
}

// gap returns the squared distance between two coordinates in a column.
func gap(kind core.ColumnKind, u, v float64) float64 {
	if kind == core.Choice && u != v {
		return 1
	}
	return (u - v) * (u - v)
}

// moves reports whether drawing parameter j again changes base i.
func (s *survey) moves(j, i int) bool {
	return s.redrawn[j][i] != nil && s.redrawn[j][i][j] != s.bases[i][j]
}

// settings returns those at which importance needs the model's values, at a fidelity if the study has one.
func (s *survey) settings(fidelity float64) []space.Setting {
	settings := slices.Clone(s.bases)
	for j := range s.redrawn {
		for i, setting := range s.redrawn[j] {
			if s.moves(j, i) {
				settings = append(settings, setting)
			}
		}
	}
	if s.file.Fidelity != nil {
		for i, setting := range settings {
			settings[i] = append(slices.Clone(setting[:len(setting)-1]), fidelity)
		}
	}
	return settings
}

// importance returns the total indices of a function that has the given values at the survey's settings.
func (s *survey) importance(values []float64) []float64 {
	values = rescaled(values)
	variance := stat.Variance(values[:len(s.bases)], nil)
	if !(variance > 0) || len(s.redrawn) == 0 {
		return nil
	}
	indices, next := make([]float64, len(s.redrawn)), len(s.bases)
	for j := range indices {
		for i := range s.bases {
			if s.moves(j, i) {
				change := values[next] - values[i]
				indices[j] += change * change / (2 * variance * float64(len(s.bases)))
				next++
			}
		}
		indices[j] = min(indices[j], 1)
	}
	return indices
}
