package loop_test

import (
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

func TestForgettingChangesNoSuggestion(t *testing.T) {
	// Either design hits settings that have been tried, after which Sobol's fills a gap.
	wide := must(space.New(space.Parameter{Name: "a", Type: space.TypeInt, Low: 1, High: 500}, space.Parameter{Name: "b", Type: space.TypeInt, Low: 1, High: 40}))
	for kind, held := range map[design.Kind]int{design.Random: 0, design.Sobol: 2000} {
		task, method := loop.Task{Space: wide, Seed: 1000}, loop.Method{Design: kind}
		lean, plain := must(loop.New(task, method)), must(loop.New(task, method))
		for i := range 2400 {
			got, want := must(lean.Ask(t.Context())), must(plain.Ask(t.Context()))
			if !slices.Equal(got.Setting, want.Setting) {
				t.Fatalf("%s: suggestion %d is %v, want %v", kind, i, got.Setting, want.Setting)
			}
			must(0, lean.Tell(got.Index, 1))
			must(0, plain.Tell(want.Index, 1))
			if i%100 == 99 {
				lean.Forget()
			}
		}
		if len(lean.Trials()) != held {
			t.Errorf("%s: it holds %d trials, want %d", kind, len(lean.Trials()), held)
		}
	}
}
