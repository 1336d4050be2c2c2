package optimizer

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"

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

// tried recognises the points of a run's trials. An optimizer is not told the
// conditions, but a point that agrees with a trial wherever that is active is the same setting.
type tried struct {
	// patterns lists the different sets of active columns.
	patterns [][]int
	keys     map[string]bool
}

// newTried leaves out the fidelity, which is the schedule's to choose.
func newTried(h core.History) tried {
	t := tried{keys: make(map[string]bool, len(h.Records))}
	var active []int
	for i, record := range h.Records {
		if record.Status == core.Withdrawn {
			continue
		}
		active = active[:0]
		for j, column := range h.Columns {
			if !column.Fidelity && !h.X.IsInactive(i, j) {
				active = append(active, j)
			}
		}
		k := slices.IndexFunc(t.patterns, func(p []int) bool { return slices.Equal(p, active) })
		if k < 0 {
			k, t.patterns = len(t.patterns), append(t.patterns, slices.Clone(active))
		}
		t.keys[t.key(k, h.X.Row(i))] = true
	}
	return t
}

func (t tried) key(pattern int, point []float64) string {
	// A coordinate comes back from the user's units with some rounding.
	const resolution = 1e-9
	key := binary.AppendUvarint(make([]byte, 0, 128), uint64(pattern))
	for _, j := range t.patterns[pattern] {
		key = binary.AppendVarint(key, int64(math.Round(point[j]/resolution+1/math.Pi)))
	}
	return string(key)
}

func (t tried) has(point []float64) bool {
	for k := range t.patterns {
		if t.keys[t.key(k, point)] {
			return true
		}
	}
	return false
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
