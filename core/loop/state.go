package loop

import (
	"encoding/json"
	"fmt"
	"maps"
)

// state is what one suggestion hands to the next.
type state struct {
	// Models holds each fit's state, by outcome.
	Models    map[int][]byte `json:"models,omitempty"`
	Optimizer []byte         `json:"optimizer,omitempty"`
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
