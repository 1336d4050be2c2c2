package optimizer

import (
	"math"

	"github.com/bolab-project/bolab/core"
)

// valueAt returns a column's legal value for a place u in the unit interval, as far as the column tells.
func valueAt(column core.Column, u float64) float64 {
	if column.Levels == 0 {
		return u
	}
	level := min(math.Floor(u*float64(column.Levels)), float64(column.Levels-1))
	if column.Kind == core.Choice {
		return level
	}
	return (level + 0.5) / float64(column.Levels)
}
