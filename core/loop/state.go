package loop

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// state is what one suggestion hands to the next.
type state struct {
	// Models holds each fit's state, by outcome.
	Models    map[int][]byte `json:"models,omitempty"`
	Learned   learned        `json:"learned,omitzero"`
	Optimizer []byte         `json:"optimizer,omitempty"`
}

// learned identifies the results from which the models' states come: those of the first so many trials, but for some that had none.
type learned struct {
	Trials int    `json:"trials"`
	Open   []int  `json:"open,omitempty"`
	Digest uint64 `json:"digest"`
}

// forgetIfCorrected drops the models' states if a result that went into them has since been changed or withdrawn.
func (s *step) forgetIfCorrected() {
	if last := s.next.Learned; last.Trials > len(s.trials) || s.digest(last) != last.Digest {
		clear(s.next.Models)
	}
	now := learned{Trials: len(s.trials), Open: s.indices(core.Pending)}
	now.Digest = s.digest(now)
	s.next.Learned = now
}

func (l *Loop) digest(of learned) (digest uint64) {
	for i, trial := range l.trials[:of.Trials] {
		if _, isOpen := slices.BinarySearch(of.Open, i); isOpen || trial.Status == core.Withdrawn {
			continue
		}
		for _, numbers := range [][]float64{trial.Setting, trial.Outcomes, trial.Errors} {
			for _, v := range numbers {
				if !math.IsNaN(v) { // whose bits vary
					const prime = 0x100000001b3
					digest = bits.RotateLeft64((digest^math.Float64bits(v))*prime, 29)
				}
			}
		}
	}
	return digest
}

func (s state) clone() state {
	models := map[int][]byte{}
	maps.Copy(models, s.Models)
	s.Models = models
	return s
}

// State returns what the last suggestion left for the next. It is meaningful
// only with the same method and parameters.
func (l *Loop) State() []byte {
	data, _ := json.Marshal(l.state) // bytes and numbers always marshal
	return data
}

// Restore takes up a State. Nil stands for that of a new run.
func (l *Loop) Restore(data []byte) error {
	var restored state
	if len(data) > 0 {
		if err := json.Unmarshal(data, &restored); err != nil {
			return fmt.Errorf("the method's stored state is damaged: %w", err)
		}
	}
	l.state = restored
	clear(l.fitted)
	return nil
}
