package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// ErrConflict is wrapped by the error for a report that contradicts what is stored.
var ErrConflict = errors.New("to correct it, use --amend")

// writer is like [Study.write] for an edit that looks at no trials but those with the given numbers.
type writer func(ctx context.Context, numbers []int, edit func(*draft) error) error

// writeAny is the writer of a study that has been read.
func (s *Study) writeAny(ctx context.Context, _ []int, edit func(*draft) error) error {
	return s.write(ctx, edit)
}

// Tell records a trial's result, and returns the trial and whether it changed.
// What the report does not mention stays as it is. Only with amend can it
// replace an earlier result, which is then kept in the trial's history.
func (s *Study) Tell(ctx context.Context, number int, r Report, amend bool) (Trial, bool, error) {
	return s.tell(ctx, s.writeAny, number, r, amend)
}

func (s *Study) tell(ctx context.Context, write writer, number int, r Report, amend bool) (t Trial, changed bool, err error) {
	err = s.writeTrials(ctx, write, []int{number}, func(d *draft, old Trial) (err error) {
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
	return s.retract(ctx, s.writeAny, numbers, note)
}

func (s *Study) retract(ctx context.Context, write writer, numbers []int, note string) error {
	return s.writeTrials(ctx, write, slices.Compact(slices.Sorted(slices.Values(numbers))), func(d *draft, t Trial) error {
		if t.State != store.Retracted {
			t.State, t.Note = store.Retracted, note
			d.revise(t)
		}
		return nil
	})
}

// Abandon marks a trial as lost if it is still pending, so that it runs again.
func (s *Study) Abandon(ctx context.Context, number int, note string) error {
	return s.writeTrials(ctx, s.writeAny, []int{number}, func(d *draft, t Trial) error {
		if t.State == store.Pending {
			t.State, t.Note = store.Lost, note
			d.put(t)
		}
		return nil
	})
}

// writeTrials edits stored trials in one write.
func (s *Study) writeTrials(ctx context.Context, write writer, numbers []int, edit func(*draft, Trial) error) error {
	if err := s.connect(ctx, false); errors.Is(err, fs.ErrNotExist) {
		return refuse("there is no trial %d, as there is no store %s yet; bolab ask suggests trials, and bolab add records others", numbers[0], s.Location)
	} else if err != nil {
		return err
	}
	return write(ctx, numbers, func(d *draft) error {
		for _, number := range numbers {
			if number < 1 || number > d.ledger.len() {
				return refuse("there is no trial %d; the last is %d", number, d.ledger.len())
			}
			t, held := d.ledger.find(number)
			if !held {
				return errUnread
			}
			if err := edit(d, t); err != nil {
				return err
			}
		}
		return nil
	})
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
