package optimizer

import (
	"encoding/json"
	"fmt"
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

// restore overwrites state with the history's, if it has one.
func restore(h core.History, state any) error {
	if len(h.State) == 0 {
		return nil
	}
	if err := json.Unmarshal(h.State, state); err != nil {
		return fmt.Errorf("the stored state is damaged: %w", err)
	}
	return nil
}
