package study

import (
	"math"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Trial is a stored trial, read under the study's file. Its maps and slices must not be modified.
type Trial struct {
	store.Trial
	// Setting is nil for a lost or retracted trial that the file no longer describes. Parameters, which
	// would be much of a trial's size, is empty if the setting says just the same.
	Setting space.Setting
}

// Stopped is the state that users see of a complete trial below the highest fidelity. It is never stored.
const Stopped store.State = "stopped"

// States lists every state that users see.
var States = []store.State{store.Pending, store.Complete, store.Failed, store.Lost, Stopped, store.Retracted}

// Shown returns the state that users see.
func (t Trial) Shown(file *spec.Study) store.State {
	if t.State == store.Complete && t.Setting != nil && file.IsPartial(t.Setting) {
		return Stopped
	}
	return t.State
}

// IsFeasible reports whether the trial may count as the best: it has a result, at a setting
// that the file allows, which meets every constraint on outcomes.
func (t Trial) IsFeasible(file *spec.Study) bool {
	return t.State == store.Complete && t.Setting != nil && len(file.Unmet(t.Setting, t.Outcomes)) == 0 && file.RulesOut(t.Setting) == ""
}

// IsQueued reports whether the trial has yet to be handed out.
func (t Trial) IsQueued() bool { return t.State == store.Pending && t.Started.IsZero() }

// isOpen reports whether the trial can take a result without that being a correction.
func (t Trial) isOpen() bool { return t.State == store.Pending || t.State == store.Lost }

// isSpent reports whether the trial counts towards the budget.
func (t Trial) isSpent() bool {
	return !t.Started.IsZero() && t.Rerun == 0 && t.State != store.Lost && t.State != store.Retracted
}

// isOwned reports whether a run is thought to be working on the trial.
func (t Trial) isOwned() bool { return t.State == store.Pending && t.Owner != "" }

// withSetting returns t with another setting.
func (t Trial) withSetting(setting space.Setting) Trial {
	if t.Setting != nil && t.Setting.Key() == setting.Key() {
		return t
	}
	t.Setting, t.Parameters = setting, ""
	return t
}

// stored returns the trial as a store takes it, with its Parameters.
func (t Trial) stored(s *space.Space) store.Trial {
	if t.Parameters != "" {
		return t.Trial
	}
	values := make([]store.Value, 0, len(t.Setting))
	for j, v := range t.Setting {
		switch name := s.Columns()[j].Name; {
		case math.IsNaN(v):
		case s.IsText(j):
			values = append(values, store.Value{Name: name, Text: s.Format(j, v), IsText: true})
		default:
			values = append(values, store.Value{Name: name, Number: v})
		}
	}
	t.Parameters = store.NewParameters(values)
	return t.Trial
}
