package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
)

func TestOnlyUnwatchedWorkGetsStandInsAndOnlyTwoInARow(t *testing.T) {
	s, works := open(t, t.TempDir(), line), false
	adviser := inProcess(s, loop.Method{Optimizer: optimizerFunc(func(core.History) core.Proposal {
		if works {
			return core.Proposal{Point: []float64{0.123}}
		}
		return core.Proposal{}
	})})
	for i, step := range []struct {
		works, fallback, fails bool
		count, warnings        int
	}{
		{count: 1, fails: true},
		{count: 1, works: true},
		{count: 2, fallback: true, warnings: 2},
		{count: 1, fallback: true, fails: true},
	} {
		works = step.works
		batch, err := s.Ask(t.Context(), adviser, Request{Count: step.count, Fallback: step.fallback})
		if errors.Is(err, ErrMethod) != step.fails || len(batch.Warnings) != step.warnings {
			t.Errorf("step %d: got %+v, %v", i, batch, err)
		}
	}
	if s.Len() != 3 {
		t.Errorf("%d trials are stored", s.Len())
	}
}

func TestAnInterruptedAskKeepsWhatItHasChosen(t *testing.T) {
	settings := func(interruptAt int) (all []string) {
		dir := t.TempDir()
		s := open(t, dir, line)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		adviser := inProcess(s, loop.Method{})
		batch := must(s.Ask(ctx, adviser, Request{Count: 9, Progress: func(chosen, _ int) {
			if chosen == interruptAt {
				cancel()
			}
		}}))
		if len(batch.Trials) != interruptAt || batch.Interrupted != (interruptAt < 9) {
			t.Errorf("got %+v", batch)
		}
		must(s.Ask(t.Context(), adviser, Request{Count: 10 - interruptAt}))
		for _, trial := range open(t, dir, line).Trials() {
			all = append(all, fmt.Sprint(trial.Setting))
		}
		return all
	}
	if got, want := settings(4), settings(9); len(got) != 10 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
