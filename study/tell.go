package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// ErrConflict is wrapped by the error for a report that contradicts what is stored.
var ErrConflict = errors.New("to correct it, use --amend")

// Tell records a trial's result, and returns the trial and whether it changed.
// What the report does not mention stays as it is. Only with amend can it
// replace an earlier result, which is then kept in the trial's history.
func (s *Study) Tell(ctx context.Context, number int, r Report, amend bool) (t Trial, changed bool, err error) {
	err = s.writeTrials(ctx, []int{number}, func(d *draft, old Trial) (err error) {
		if t, err = applyReport(s.Spec, old, r); err != nil {
			return refuse("trial %d: %w", number, err)
		}
		if name := omitted(s.Spec, old, t, r); name != "" {
			return refuse("trial %d: nothing was stored, as the study needs %s too; add %[2]s=VALUE, or %[2]s= if it could not be measured", number, name)
		}
		changed = !sameResult(t, old) || amend && t.Note != old.Note
		switch {
		case !changed:
			t = old
		case old.isOpen() || amend:
			t = d.revise(t)
		default:
			return fmt.Errorf("trial %d is already %s; %w", number, Describe(s.Spec, old), ErrConflict)
		}
		return nil
	})
	return t, changed, err
}

// omitted returns a needed outcome that the report which first gives a trial its result does not mention, or "".
func omitted(file *spec.Study, old, t Trial, r Report) string {
	if t.State != store.Complete || !old.isOpen() && old.State != store.Failed {
		return ""
	}
	mentioned := maps.Clone(t.Outcomes)
	maps.Copy(mentioned, r.Values)
	return file.Outcomes.Omitted(mentioned)
}

// Retract withdraws trials, all or none. They stay listed, but no longer inform the method or use up budget.
func (s *Study) Retract(ctx context.Context, numbers []int, note string) error {
	return s.writeTrials(ctx, slices.Compact(slices.Sorted(slices.Values(numbers))), func(d *draft, t Trial) error {
		if t.State != store.Retracted {
			t.State, t.Note = store.Retracted, note
			d.revise(t)
		}
		return nil
	})
}

// Abandon marks a trial as lost if it is still pending, so that it runs again.
func (s *Study) Abandon(ctx context.Context, number int, note string) error {
	return s.writeTrials(ctx, []int{number}, func(d *draft, t Trial) error {
		if t.State == store.Pending {
			t.State, t.Note = store.Lost, note
			d.put(t)
		}
		return nil
	})
}

// writeTrials edits stored trials in one write.
func (s *Study) writeTrials(ctx context.Context, numbers []int, edit func(*draft, Trial) error) error {
	if err := s.connect(ctx, false); errors.Is(err, fs.ErrNotExist) {
		return refuse("there is no trial %d, as there is no store %s yet; bolab ask suggests trials, and bolab add records others", numbers[0], s.Location)
	} else if err != nil {
		return err
	}
	return s.write(ctx, func(d *draft) error {
		for _, number := range numbers {
			if number < 1 || number > d.ledger.len() {
				return refuse("there is no trial %d; the last is %d", number, d.ledger.len())
			}
			t, held := d.ledger.find(number)
			if !held {
				return errShed
			}
			if err := edit(d, t); err != nil {
				return err
			}
		}
		return nil
	})
}

// Add records a setting that was not suggested: with its result if the report
// has one, and otherwise to be handed out next.
func (s *Study) Add(ctx context.Context, r Report) (t Trial, err error) {
	newTrial := newQueued
	if r.hasResult() {
		newTrial = newGiven
	}
	unnumbered, err := newTrial(s.Spec, r)
	if err != nil {
		return t, InputError{err}
	}
	unnumbered.AddKey = r.Key
	err = s.write(ctx, func(d *draft) error {
		added, err := d.ledger.keyed(r.Key)
		if added != nil {
			t = added[0]
		} else if err == nil {
			t = d.add(unnumbered)
		}
		return err
	})
	return t, err
}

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

// Describe gives a trial's state and outcomes, as in "complete with loss=0.5".
func Describe(file *spec.Study, t Trial) string {
	if pairs := Assignments(file, t.Outcomes); len(pairs) > 0 {
		return string(t.Shown(file)) + " with " + strings.Join(pairs, " ")
	}
	return string(t.State)
}

// Assignments returns outcomes as the NAME=VALUE arguments that [ParseReport] reads.
func Assignments(file *spec.Study, values outcome.Values) []string {
	var pairs []string
	for _, name := range file.Outcomes.WithErrors() {
		if v, ok := values[name]; ok {
			pairs = append(pairs, name+"="+sheet.FormatNumber(v))
		}
	}
	return pairs
}
