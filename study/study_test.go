package study

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

const line = `
seed: 1
parameters: {x: {type: float, low: 0, high: 1}}
objectives: {y: minimize}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(dir, name, text string) string {
	path := filepath.Join(dir, name)
	must(0, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// open opens the study in a folder, as one more process would.
func open(tb testing.TB, dir, text string) *Study {
	return home{dir: dir}.open(tb, text)
}

// inProcess returns an adviser that needs no plugin.
func inProcess(s *Study, method loop.Method) *Adviser { return &Adviser{spec: s.Spec, parts: &method} }

func report(s *Study, arguments ...string) Report { return must(ParseReport(s.Spec, arguments)) }

type optimizerFunc func(core.History) core.Proposal

func (f optimizerFunc) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	return f(h), nil
}

func testOthersWriteWhileTheMethodThinks(t *testing.T, newHome func() home) {
	h := newHome()
	asker, other := h.open(t, line), h.open(t, line)
	var seen []string
	adviser := inProcess(asker, loop.Method{Optimizer: optimizerFunc(func(h core.History) core.Proposal {
		if seen = append(seen, fmt.Sprint(h.X.Data, h.Y)); len(seen) == 2 {
			_, _, err := other.Tell(t.Context(), 1, report(other, "5"), false)
			must(0, err)
			must(other.Add(t.Context(), report(other, "x=0.9", "y=6")))
		}
		return core.Proposal{Point: []float64{float64(len(seen)) / 10}}
	})})
	for range 3 {
		must(asker.Ask(t.Context(), adviser, Request{Count: 1}))
	}
	if want := "[0.1 0.9 0.2] [5 6 0]"; seen[2] != want {
		t.Errorf("the method then saw %s, want %s", seen[2], want)
	}
}

func testMethodStateLastsUntilTheSpaceChanges(t *testing.T, newHome func() home) {
	home := newHome()
	var states []string
	counter := optimizerFunc(func(h core.History) core.Proposal {
		states = append(states, string(h.State))
		return core.Proposal{Point: []float64{float64(len(states)) / 10}, State: append(h.State, 'i')}
	})
	for _, text := range []string{line, line, line + "budget: 9", strings.Replace(line, "high: 1", "high: 2", 1)} {
		s := home.open(t, text)
		must(s.Ask(t.Context(), inProcess(s, loop.Method{Optimizer: counter}), Request{Count: 1}))
	}
	if want := []string{"", "i", "ii", ""}; !slices.Equal(states, want) {
		t.Errorf("got %q, want %q", states, want)
	}
}

func TestStateLeftByOtherCodeIsDropped(t *testing.T) {
	defer func(digest func() string) { bolab.Digest = digest }(bolab.Digest)
	s := open(t, t.TempDir(), line)
	var states []string
	counter := optimizerFunc(func(h core.History) core.Proposal {
		states = append(states, string(h.State))
		return core.Proposal{Point: []float64{float64(len(states)) / 10}, State: append(h.State, 'i')}
	})
	for _, code := range []string{"old", "old", "new"} {
		bolab.Digest = func() string { return code }
		must(s.Ask(t.Context(), inProcess(s, loop.Method{Optimizer: counter}), Request{Count: 1}))
	}
	if want := []string{"", "i", ""}; !slices.Equal(states, want) {
		t.Errorf("got %q, want %q", states, want)
	}
}

// testLedgerEqualsAFreshOne checks the running totals, and the loop, after any mixture of operations.
func testLedgerEqualsAFreshOne(t *testing.T, newHome func() home) {
	const rich = `
seed: 1
parameters: {x: {type: float, low: 0, high: 1}}
fidelity: {name: n, low: 1, high: 4}
objectives: {y: minimize, z: maximize}
outcomes: [cost]
constraints: y + z < 14
stop: {patience: 1000, cost: 1e9}
`
	method := loop.Method{Design: design.Random, Schedule: loop.Schedule{Kind: loop.Hyperband, Eta: 2}}
	for seed := range 8 {
		text := []string{line + "stop: {patience: 1000}", rich}[seed%2]
		h := newHome()
		s := h.open(t, text)
		adviser := inProcess(s, method)
		for _, choice := range rapid.SliceOfN(rapid.IntRange(0, 1000), 40, 40).Example(seed) {
			operate(t, s, adviser, choice)
			s.ledger.satisfied()
			s.Tally()
		}
		fresh := h.open(t, text)
		freshAdviser := inProcess(fresh, method)
		must(0, adviser.catchUp(&s.ledger))
		must(0, freshAdviser.catchUp(&fresh.ledger))
		describe := func(s *Study, a *Adviser) string {
			s.ledger.satisfied()
			return fmt.Sprint(s.Tally(), s.ledger.front, s.ledger.drought, s.ledger.feasible, s.ledger.spending, s.ledger.waiting, s.ledger.places, s.Trials(), a.loop.Trials())
		}
		if got, want := describe(s, adviser), describe(fresh, freshAdviser); got != want {
			t.Errorf("seed %d:\ngot  %s\nwant %s", seed, got, want)
		}
	}
}

func operate(t *testing.T, s *Study, adviser *Adviser, choice int) {
	count, setting, result := len(s.ledger.trials), []string{"x=0.5"}, []string{fmt.Sprint("y=", choice%11)}
	if s.Spec.Fidelity != nil {
		setting, result = append(setting, "n=4"), append(result, fmt.Sprint("z=", choice%5), fmt.Sprint("cost=", 1+choice%3))
	}
	number := 1 + choice/7%max(count, 1)
	switch ctx := t.Context(); {
	case count == 0 || choice%7 < 2:
		must(s.Ask(ctx, adviser, Request{Count: 2}))
	case choice%7 == 2:
		must(s.Add(ctx, report(s, append(setting, result[:choice%2*len(result)]...)...)))
	case choice%7 == 3:
		must(0, s.Abandon(ctx, number, "lost"))
	case choice%7 == 4:
		must(0, s.Retract(ctx, []int{number}, ""))
	default:
		_, _, err := s.Tell(ctx, number, report(s, result...), true)
		must(0, err)
	}
}

const mixed = `
parameters: {x: {type: float, low: 0, high: 1}, a=b: {type: choice, values: [p, q=r]}}
objectives: {y: minimize}
outcomes: [z]
`

// FuzzParseReport checks that whatever is accepted can be stored.
func FuzzParseReport(f *testing.F) {
	file := must(spec.Load(writeFile(f.TempDir(), "s.yaml", mixed)))
	f.Add("x=0.5", "a=b=q=r", "-1")
	f.Add("y=nan", "z=", "y_se=inf")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		r, err := ParseReport(file, []string{a, b, c})
		if err != nil {
			return
		}
		trial, err := applyReport(file, Trial{Setting: []float64{0, 0}}, r)
		if err != nil {
			return
		}
		for name, v := range trial.Outcomes {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				t.Errorf("%s is %v", name, v)
			}
		}
		if _, has := trial.Outcomes["y"]; !has && trial.State != store.Failed {
			t.Errorf("%+v has no objective", trial)
		}
	})
}

// FuzzImport checks that a file is stored whole or not at all, and adds nothing the second time.
func FuzzImport(f *testing.F) {
	f.Add("x,a=b,y\n0.5,p,1\n0.5,p,1\n7,q=r,\n")
	f.Add("trial;state;x;a=b;y;z\n2;complete;0,5;p;1;2\n1;failed;1;p;;\n9;;1;p;3;\n")
	f.Add("trial,state,x,a=b,y\n2,pending,0.5,p,1\n1,pending,0.25,p,2\n")
	f.Fuzz(func(t *testing.T, sheet string) {
		dir := t.TempDir()
		s, path := open(t, dir, mixed), writeFile(dir, "sheet.csv", sheet)
		first, err := s.Import(t.Context(), path, ImportOptions{})
		if err != nil {
			if len(s.Trials()) > 0 {
				t.Errorf("%v, but trials were stored", err)
			}
			return
		}
		before := fmt.Sprint(s.Trials())
		second, err := s.Import(t.Context(), path, ImportOptions{})
		if fmt.Sprint(s.Trials()) != before || err != nil || second.Known != first.Added {
			t.Errorf("first %+v, then %+v, %v", first, second, err)
		}
	})
}
