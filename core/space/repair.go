package space

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// repair moves a point to a nearby one that meets the constraints.
type repair struct {
	*Space
	point []float64
	// setting is scratch for the values at point.
	setting Setting
	// constraints and ranges are those of the space, until a support has been chosen. Till then ranges is nil.
	constraints []predicate
	ranges      []Range
}

func (s *Space) newRepair(point []float64) repair {
	return repair{Space: s, point: point, setting: make(Setting, len(point)), constraints: s.constraints}
}

// limits returns the coordinates between which column j may move.
func (r repair) limits(j int) (low, high float64) {
	if r.ranges != nil {
		return r.ranges[j].Low, r.ranges[j].High
	}
	return r.axes[j].limits()
}

// isFree reports whether column j is active in the current setting, and not fixed.
func (r repair) isFree(j int) bool { return !r.IsFixed(j) && !math.IsNaN(r.setting[j]) }

// isPinned reports whether the support leaves column j only one value.
func (r repair) isPinned(j int) bool { return r.ranges != nil && r.ranges[j].Low == r.ranges[j].High }

// run leaves the point legal, and reports whether it then meets the constraints.
func (r repair) run() bool {
	if r.presence.parts != nil && r.ranges == nil {
		return r.runWithParts()
	}
	r.snap(r.point)
	if r.shortfall() == 0 {
		return true
	}
	r.project(r.movable(true), (*axis).interpolate)
	target := slices.Clone(r.point)
	r.snap(r.point)
	for range 2*len(r.point) + 4 {
		r.project(r.movable(false), (*axis).decode)
		if r.shortfall() == 0 {
			return true
		}
		if !r.stepDiscrete(target) {
			break
		}
	}
	return false
}

// shortfall says how far the point, once rounded, is from meeting the constraints.
func (r repair) shortfall() (total float64) {
	r.fill(r.setting, r.point, (*axis).decode)
	for _, constraint := range r.constraints {
		total += constraint(r.setting).shortfall()
	}
	return total
}

// movable lists the active continuous columns, and the discrete numeric ones if asked.
func (r repair) movable(discrete bool) []int {
	r.fill(r.setting, r.point, (*axis).decode)
	var columns []int
	for j := range r.axes {
		a := &r.axes[j]
		if !r.isPinned(j) && r.isFree(j) && (a.levels == 0 || discrete && a.levels > 1 && !a.isIndexed()) {
			columns = append(columns, j)
		}
	}
	return columns
}

// margin is how far inside an inequality a repair aims, relative to the size
// of its terms, so that it still holds when someone else does the arithmetic.
const margin = 1e-12

// project takes Gauss-Newton steps of least length along the given columns
// until the constraints hold. A column that reaches its bound stays there.
func (r repair) project(columns []int, valueAt func(*axis, float64) float64) {
	const maxSteps = 40
	for range maxSteps {
		r.fill(r.setting, r.point, valueAt)
		if len(columns) == 0 || allHold(r.constraints, r.setting) {
			return
		}
		step := make([]float64, len(columns))
		var normals basis
		for _, constraint := range r.constraints {
			v := constraint(r.setting)
			if v.moot || !isFinite(v.gap) || !v.equality && v.gap < -2*margin*v.size {
				continue
			}
			change := -v.gap
			if !v.equality {
				change -= margin * v.size
			}
			slope := r.slope(constraint, columns)
			if direction := normals.extend(slope); direction != nil {
				floats.AddScaled(step, (change-dot(slope, step))/dot(slope, direction), direction)
			}
		}
		if len(normals) == 0 {
			return
		}
		var free []int
		for i, j := range columns {
			low, high := r.limits(j)
			moved := r.point[j] + step[i]
			if r.point[j] = min(max(moved, low), high); r.point[j] == moved {
				free = append(free, j)
			}
		}
		columns = free
	}
}

// slope returns the derivatives of a constraint's gap along columns, at the current setting.
func (r repair) slope(constraint predicate, columns []int) []float64 {
	here, slope := constraint(r.setting), make([]float64, len(columns))
	for i, j := range columns {
		a, u, v := &r.axes[j], r.point[j], r.setting[j]
		h := math.Copysign(1e-6, 0.5-u)
		r.setting[j] = a.interpolate(u + h)
		if change := (constraint.again(r.setting, here, columns[i:i+1], []float64{v}).gap - here.gap) / h; isFinite(change) {
			slope[i] = change
		}
		r.setting[j] = v
	}
	return slope
}

// stepDiscrete makes the change to one discrete column that helps most, and
// reports whether any did. Of equal changes it takes the one most towards target.
func (r repair) stepDiscrete(target []float64) bool {
	const tie = 1e-9
	column, coordinate, least, cost := -1, 0.0, r.shortfall(), math.Inf(-1)
	verdicts := r.verdicts()
	for j := range r.axes {
		if r.isPinned(j) {
			continue
		}
		u := r.point[j]
		low, high := r.limits(j)
		reach := min(r.axes[j].levels-1, 8)
		for steps := -reach; steps <= reach; steps++ {
			moved, ok := r.Shift(j, u, steps)
			if !ok || steps == 0 || moved < low || moved > high {
				continue
			}
			shortfall, detour := r.shortfallWith(j, moved, verdicts), math.Abs(moved-target[j])-math.Abs(u-target[j])
			if shortfall < least*(1-tie) || shortfall <= least*(1+tie) && detour < cost {
				column, coordinate, least, cost = j, moved, shortfall, detour
			}
		}
	}
	if column >= 0 {
		r.point[column] = coordinate
	}
	return column >= 0
}

// verdicts returns those of the constraints on the current setting.
func (r repair) verdicts() []verdict {
	verdicts := make([]verdict, len(r.constraints))
	for k, constraint := range r.constraints {
		verdicts[k] = constraint(r.setting)
	}
	return verdicts
}

// shortfallWith returns the shortfall if column j were at u, given the verdicts where it is.
func (r repair) shortfallWith(j int, u float64, verdicts []verdict) (total float64) {
	if len(r.conditions) > 0 { // which may switch other parameters on or off
		r.point[j], u = u, r.point[j]
		total, r.point[j] = r.shortfall(), u
		return total
	}
	value := r.setting[j]
	r.setting[j] = r.axes[j].decode(u)
	for k, constraint := range r.constraints {
		total += constraint.again(r.setting, verdicts[k], []int{j}, []float64{value}).shortfall()
	}
	r.setting[j] = value
	return total
}

// basis is a set of orthonormal vectors.
type basis [][]float64

// reject removes from v, in place, its components along the basis.
func (b basis) reject(v []float64) {
	for _, unit := range b {
		floats.AddScaled(v, -dot(v, unit), unit)
	}
}

// extend adds the direction of v that the basis lacks and returns it, or nil if there is none.
func (b *basis) extend(v []float64) []float64 {
	unit := slices.Clone(v)
	b.reject(unit)
	length := math.Sqrt(dot(unit, unit))
	if !(length > 1e-6*math.Sqrt(dot(v, v))) {
		return nil
	}
	floats.Scale(1/length, unit)
	*b = append(*b, unit)
	return unit
}

// dot sums in order; the last bits of floats.Dot may depend on alignment.
func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
