package core

import "sort"

// Warp is an increasing transformation of an outcome, given as a table so that
// it can pass between processes: From[i] maps to To[i], and straight lines join
// the entries and continue past both ends. Both lists increase strictly and have
// the same length, at least 2. The zero Warp changes nothing.
type Warp struct {
	From, To []float64
}

// Apply maps an outcome to the model's scale.
func (w Warp) Apply(y float64) float64 { return interpolate(w.From, w.To, y) }

// Undo maps a value on the model's scale back to an outcome.
func (w Warp) Undo(z float64) float64 { return interpolate(w.To, w.From, z) }

func interpolate(from, to []float64, x float64) float64 {
	if len(from) == 0 {
		return x
	}
	i := sort.SearchFloat64s(from, x)
	if i < len(from) && from[i] == x {
		return to[i]
	}
	i = min(max(i, 1), len(from)-1)
	return to[i-1] + (x-from[i-1])/(from[i]-from[i-1])*(to[i]-to[i-1])
}
