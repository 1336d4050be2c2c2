package optimizer

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// tried recognises the points of a run's trials. An optimizer is not told the
// conditions, but a point that agrees with a trial wherever that is active is the same setting.
type tried struct {
	read core.Bookmark
	// patterns lists the different sets of active columns.
	patterns [][]int
	// keys holds each trial's, which is empty if it is withdrawn, and uses counts them.
	keys []string
	uses map[string]int
}

// follow brings t up to date with a run.
func (t *tried) follow(h core.History) {
	changed, follows := t.read.Advance(h)
	if !follows {
		t.patterns, t.keys, t.uses = nil, nil, make(map[string]int, len(h.Records))
	}
	t.keys = append(t.keys, make([]string, len(h.Records)-len(t.keys))...)
	for _, i := range changed {
		t.uses[t.keys[i]]--
		if t.keys[i] = ""; h.Records[i].Status != core.Withdrawn {
			t.keys[i] = string(t.appendKey(make([]byte, 0, 128), t.patternOf(h, i), h.X.Row(i)))
		}
		t.uses[t.keys[i]]++
	}
}

// patternOf returns the index of a trial's pattern. It leaves out the fidelity, which is the schedule's to choose.
func (t *tried) patternOf(h core.History, trial int) int {
	active := make([]int, 0, 32)
	for j, column := range h.Columns {
		if !column.Fidelity && !h.X.IsInactive(trial, j) {
			active = append(active, j)
		}
	}
	k := slices.IndexFunc(t.patterns, func(p []int) bool { return slices.Equal(p, active) })
	if k < 0 {
		k, t.patterns = len(t.patterns), append(t.patterns, slices.Clone(active))
	}
	return k
}

func (t *tried) appendKey(key []byte, pattern int, point []float64) []byte {
	// A coordinate comes back from the user's units with some rounding.
	const resolution = 1e-9
	key = binary.AppendUvarint(key, uint64(pattern))
	for _, j := range t.patterns[pattern] {
		key = binary.AppendVarint(key, int64(math.Round(point[j]/resolution+1/math.Pi)))
	}
	return key
}

func (t *tried) has(point []float64) bool {
	for k := range t.patterns {
		if t.uses[string(t.appendKey(make([]byte, 0, 128), k, point))] > 0 {
			return true
		}
	}
	return false
}
