package study

import (
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/store"
)

// Trial is a stored trial, read under the study's file. Its maps and slices must not be modified.
type Trial struct {
	store.Trial
	// Setting is nil for a lost or retracted trial that the file no longer describes.
	Setting space.Setting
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
func (t Trial) withSetting(s *space.Space, setting space.Setting) Trial {
	if t.Setting != nil && t.Setting.Key() == setting.Key() {
		return t
	}
	t.Setting, t.Parameters = setting, make(map[string]any, len(setting))
	for j, v := range setting {
		switch name := s.Columns()[j].Name; {
		case math.IsNaN(v):
		case s.IsText(j):
			t.Parameters[name] = s.Format(j, v)
		default:
			t.Parameters[name] = v
		}
	}
	return t
}

// measured returns a complete trial of package loop, with the named outcomes as its objectives.
func (t Trial) measured(names ...string) loop.Trial {
	trial := loop.Trial{Setting: t.Setting, Status: core.Complete}
	for _, name := range names {
		se, known := t.Outcomes[outcome.ErrorName(name)]
		if !known {
			se = math.NaN()
		}
		trial.Outcomes, trial.Errors = append(trial.Outcomes, t.Outcomes[name]), append(trial.Errors, se)
	}
	return trial
}
