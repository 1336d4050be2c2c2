package space

import (
	"math"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
)

// Range is an interval of coordinates, with both ends included.
type Range struct {
	Low, High float64
}

// Clamp returns the coordinate in r that is nearest to u.
func (r Range) Clamp(u float64) float64 { return min(max(u, r.Low), r.High) }

// stretch is a range over which a function of one parameter keeps its value.
type stretch struct {
	Range
	value float64
}

// trace is how far beyond a limit a continuous parameter goes so as to pass it, as a share of its range.
const trace = 1e-6

// stretches returns the steps of f, which is what node makes of the parameter's value, or nil if there are more
// than most. Probing f at and between the numbers in node finds the steps however they are spelt.
func (a *axis) stretches(node ast.Node, f func(v float64) float64, most int) []stretch {
	probes := a.probes(node)
	if probes == nil {
		return nil
	}
	found := []stretch{{Range{probes[0], probes[0]}, f(a.decode(probes[0]))}}
	for _, u := range probes[1:] {
		for u > found[len(found)-1].High {
			last := &found[len(found)-1]
			switch {
			case f(a.decode(u)) == last.value:
				last.High = u
			case len(found) == most:
				return nil
			default:
				var next float64
				last.High, next = a.edge(f, last.High, u)
				found = append(found, stretch{Range{next, next}, f(a.decode(next))})
			}
		}
	}
	return found
}

// probes returns legal coordinates in order, or nil if node has a remainder or a function, which could step anywhere.
func (a *axis) probes(node ast.Node) []float64 {
	first, last := a.limits()
	probes := []float64{first, trace, last}
	if a.levels > 0 {
		probes[1] = a.coordinate(min(1, a.levels-1))
	}
	if ast.Find(node, func(n ast.Node) bool {
		if v, ok := literal(n); ok && (v > 0 || !a.Log) {
			probes = append(probes, a.reach(v, 1))
		}
		switch n := n.(type) {
		case *ast.BuiltinNode, *ast.CallNode:
			return true
		case *ast.BinaryNode:
			return n.Operator == "%"
		}
		return false
	}) != nil {
		return nil
	}
	slices.Sort(probes)
	for i := range len(probes) - 1 {
		probes = append(probes, a.snap((probes[i]+probes[i+1])/2))
	}
	slices.Sort(probes)
	return slices.Compact(probes)
}

// edge returns the legal coordinates on either side of a place between low and high where f changes.
func (a *axis) edge(f func(v float64) float64, low, high float64) (before, after float64) {
	start, value := low, f(a.decode(low))
	for range 52 {
		if middle := (low + high) / 2; f(a.decode(middle)) == value {
			low = middle
		} else {
			high = middle
		}
	}
	if a.levels > 0 {
		return a.snap(low), a.snap(high)
	}
	// Rounding recovers the limit as it was typed.
	limit, _ := strconv.ParseFloat(strconv.FormatFloat(a.decode(low), 'g', 12, 64), 64)
	if f(limit) == value {
		before = max(a.reach(limit, -1), start)
		return before, min(before+trace, 1)
	}
	after = a.reach(limit, 1)
	return max(after-trace, start), after
}

// reach returns the coordinate of v, or one just to the given side if that of v decodes to a value on the other.
func (a *axis) reach(v, side float64) float64 {
	u := a.encode(v)
	for nudge := 0x1p-60; side*(a.decode(u)-v) < 0 && a.levels == 0 && nudge < trace; nudge *= 2 {
		u += math.Copysign(nudge, side)
	}
	return a.snap(u)
}
