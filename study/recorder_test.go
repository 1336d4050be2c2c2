package study

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// recorder opens one as another process would.
func (h home) recorder(t *testing.T, text string) *Recorder {
	r := must(OpenRecorder(t.Context(), must(spec.Load(writeFile(h.dir, "s.yaml", text))), must(store.Locate(h.url, ""))))
	t.Cleanup(func() { r.Close() })
	return r
}

type recording interface {
	Tell(context.Context, int, Report, bool) (Trial, bool, error)
	Add(context.Context, Report) (Trial, error)
	Retract(context.Context, []int, string) error
}

// record has r take a result, or s hand out or lose trials, and returns the answer.
func record(ctx context.Context, r recording, s *Study, adviser *Adviser, rng *rand.Rand) string {
	must(s.Refresh(ctx))
	number, result := 1+rng.IntN(s.Len()+1), report(s, fmt.Sprint("y=", rng.IntN(9)))
	switch choice := rng.IntN(10); choice {
	case 0, 1:
		return outline(must(s.Ask(ctx, adviser, Request{Count: 2})).Trials...)
	case 2:
		return fmt.Sprint(s.Abandon(ctx, max(s.Len(), 1), ""))
	case 3:
		return fmt.Sprint(r.Retract(ctx, []int{number, 1 + number/2}, ""))
	case 4:
		result.Setting[0] = rng.Float64()
		return outline(must(r.Add(ctx, result)))
	default:
		t, changed, err := r.Tell(ctx, number, result, choice%2 == 0)
		return fmt.Sprint(outline(t), changed, err)
	}
}

func testRecorderDoesAsAStudyDoes(t *testing.T, newHome func() home) {
	const text = line + "constraints: y < 2"
	h := newHome()
	lean, plain := h.open(t, text), newHome().open(t, text)
	leanAdviser, plainAdviser := inProcess(lean, atRandom), inProcess(plain, atRandom)
	must(lean.Ask(t.Context(), leanAdviser, Request{Count: 1}))
	must(plain.Ask(t.Context(), plainAdviser, Request{Count: 1}))
	r := h.recorder(t, text)
	for turn := range uint64(120) {
		got := record(t.Context(), r, lean, leanAdviser, rand.New(rand.NewPCG(1000, turn)))
		if want := record(t.Context(), plain, plain, plainAdviser, rand.New(rand.NewPCG(1000, turn))); got != want {
			t.Fatalf("turn %d: got %s, want %s", turn, got, want)
		}
		revision, l := must(lean.Refresh(t.Context())), &plain.ledger
		want := store.Totals{Revision: revision, File: lean.identity.reading(), Trials: l.len(), Places: len(l.places), Complete: l.complete, Feasible: l.feasible}
		if got := lean.ledger.header.Totals; got != want {
			t.Fatalf("turn %d: the totals are %+v, want %+v", turn, got, want)
		}
	}
	if got, want := outline(lean.Trials()...), outline(plain.Trials()...); got != want || r.study.Len() > 0 {
		t.Errorf("it read %d trials, and left\n%swant\n%s", r.study.Len(), got, want)
	}
	if _, _, err := r.Tell(t.Context(), 1<<40, report(lean, "1"), false); !errors.As(err, new(InputError)) {
		t.Errorf("a huge number gave %v", err)
	}
}

func testRecorderDistrustsTotals(t *testing.T, newHome func() home) {
	const both = "objectives: {y: minimize}\nparameters: {c: {type: choice, values: [a, b]}}\n"
	fewer, h, ctx := strings.Replace(both, "a, b", "a, c", 1), newHome(), t.Context()
	s, edited := h.open(t, both), h.open(t, fewer)
	isRefused := func() {
		t.Helper()
		if _, err := h.recorder(t, fewer).Add(ctx, report(edited, "c=a", "y=1")); err == nil || !strings.Contains(err.Error(), "not among the values now") {
			t.Errorf("got %v for a file that misreads a trial", err)
		}
	}
	must(s.Add(ctx, report(s, "c=b", "y=1")))
	isRefused()
	must(edited.Add(ctx, report(edited, "c=a", "y=2"))) // it was opened in time
	isRefused()

	must(s.Add(ctx, report(s, "c=a", "y=3")))
	unsummed := s.Trials()[2].stored(s.Spec.Space)
	unsummed.Number, unsummed.Place = 4, 4
	must(0, s.store.Write(ctx, 0, func(store.Snapshot) (store.Change, error) { return store.Change{Trials: []store.Trial{unsummed}}, nil }))
	keyed := report(s, "c=a", "y=5")
	keyed.Key = 7
	for range 2 {
		if added := must(h.recorder(t, both).Add(ctx, keyed)); added.Number != 5 {
			t.Errorf("added trial %d, want 5", added.Number)
		}
	}
}

// outline leaves out the times.
func outline(trials ...Trial) (text string) {
	for _, t := range trials {
		text += fmt.Sprintln(t.Number, t.Place, t.State, t.Setting, t.Outcomes)
	}
	return text
}
