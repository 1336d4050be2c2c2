package study

import (
	"cmp"
	"fmt"
	"maps"
	"math"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

func newGiven(file *spec.Study, r Report) (Trial, error) {
	return applyReport(file, Trial{Trial: store.Trial{Origin: store.Given}}, r)
}

func newQueued(file *spec.Study, r Report) (Trial, error) {
	setting, err := file.Complete(r.Setting, file.Assumed)
	if err != nil {
		return Trial{}, err
	}
	for j, p := range file.Space.Parameters() {
		if p.Type == space.TypeInt && setting[j] > math.Floor(setting[j]) {
			return Trial{}, fmt.Errorf("%s is an int, and cannot be %v", p.Name, setting[j])
		}
	}
	t := Trial{Trial: store.Trial{Origin: store.Queued, Content: store.Content{State: store.Pending, Note: r.Note}}}
	return t.withSetting(setting), nil
}

// applyReport returns a trial as it would be after a report of its result.
func applyReport(file *spec.Study, t Trial, r Report) (Trial, error) {
	known := t.Setting
	if known == nil {
		known = file.Assumed
	}
	setting, err := file.Complete(r.Setting, known)
	if err != nil {
		return t, err
	}
	old := t
	t = t.withSetting(setting)
	t.Outcomes = outcome.Values{}
	if !r.Failed || old.State == store.Failed {
		maps.Copy(t.Outcomes, old.Outcomes)
	}
	maps.Copy(t.Outcomes, r.Values)
	maps.DeleteFunc(t.Outcomes, func(_ string, v float64) bool { return math.IsNaN(v) })
	switch lacking := file.Outcomes.Lacking(t.Outcomes); {
	case r.Failed || old.State == store.Failed && file.Outcomes.Lacking(r.Values) != "":
		t.State = store.Failed
	case lacking == "":
		t.State = store.Complete
	default:
		return t, fmt.Errorf("%s has no value; give one, or mark the trial as failed", lacking)
	}
	if old.State != store.Pending && old.State != t.State {
		t.Note = "" // it gave the reason for the old state
	}
	t.Note = cmp.Or(r.Note, t.Note)
	return t, cmp.Or(file.Outcomes.CheckErrors(t.Outcomes), file.Outcomes.CheckCost(r.Values))
}

func sameResult(a, b Trial) bool {
	return a.State == b.State && a.Setting.Key() == b.Setting.Key() && maps.Equal(a.Outcomes, b.Outcomes)
}
