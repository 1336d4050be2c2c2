package study

import (
	"context"
	"fmt"

	"github.com/bolab-project/bolab/study/spec"
)

// Add records a setting that was not suggested: with its result if the report
// has one, and otherwise to be handed out next.
func (s *Study) Add(ctx context.Context, r Report) (Trial, error) { return s.add(ctx, s.writeAny, r) }

// AddAll is like [Study.Add] for several reports, and stores all or none. The key replaces theirs.
func (s *Study) AddAll(ctx context.Context, reports []Report, key int64) (_ []Trial, err error) {
	trials := make([]Trial, len(reports))
	for i, r := range reports {
		if trials[i], err = newAdded(s.Spec, r); err != nil {
			return nil, InputError{fmt.Errorf("entry %d: %w", i+1, err)}
		}
	}
	return addOnce(ctx, s.writeAny, trials, key)
}

func (s *Study) add(ctx context.Context, write writer, r Report) (Trial, error) {
	t, err := newAdded(s.Spec, r)
	if err != nil {
		return Trial{}, InputError{err}
	}
	added, err := addOnce(ctx, write, []Trial{t}, r.Key)
	if err != nil {
		return Trial{}, err
	}
	return added[0], nil
}

func newAdded(file *spec.Study, r Report) (Trial, error) {
	if r.hasResult() {
		return newGiven(file, r)
	}
	return newQueued(file, r)
}

// addOnce stores new trials and returns them with their numbers, unless the request with that key has done so before.
func addOnce(ctx context.Context, write writer, trials []Trial, key int64) (added []Trial, err error) {
	err = write(ctx, nil, func(d *draft) error {
		if added = d.ledger.keyed(key); added != nil {
			return nil
		}
		for _, t := range trials {
			t.AddKey = key
			added = append(added, d.add(t))
		}
		return nil
	})
	return added, err
}
