package check_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/conformance"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/plugins/check"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
	"github.com/bolab-project/bolab/plugins/sdk/sdktest"
)

func builtins() []host.Builtin {
	return append(method.Builtins(), host.Builtin{Name: "odd", Components: []sdk.Component{sdk.Optimizer("faulty", "", faulty{})}})
}

func TestMain(m *testing.M) {
	host.ServeBuiltin(builtins()...)
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each plugin takes a second to exit under -race
	os.Exit(m.Run())
}

// report returns what the check of a component prints, and its error.
func report(t *testing.T, ref host.Ref, options map[string]string, timeout time.Duration) (string, error) {
	catalog := host.NewCatalog(io.Discard, builtins()...)
	defer catalog.Close()
	entry, err := catalog.Resolve(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	specs, err := check.Configure(t.Context(), catalog, []host.Entry{entry}, options)
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	err = check.Report(t.Context(), &printed, catalog, specs, timeout)
	return printed.String(), err
}

func TestBuiltinsPass(t *testing.T) {
	for _, builtin := range method.Builtins() {
		for _, c := range builtin.Components {
			t.Run(c.Name(), func(t *testing.T) {
				t.Parallel()
				sdktest.Check(t, c, nil)
				if printed, err := report(t, host.Ref{Kind: c.Kind(), Name: c.Name()}, nil, time.Minute); err != nil {
					t.Errorf("%v\n%s", err, printed)
				}
			})
		}
	}
}

// faulty is random search with a fault that shows only in a process of its own.
type faulty struct {
	Fault string `option:"fault"`
}

var calls int

func (f faulty) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	step := len(h.Records)
	switch calls++; {
	case f.Fault == "process":
		step += os.Getpid()
	case f.Fault == "chatter" && calls == 1:
		fmt.Print(strings.Repeat("chatter\n", 100_000))
	case f.Fault == "crash" && len(h.Records) == 11 && len(h.Columns) == 3:
		fmt.Println("out of luck")
		os.Exit(3)
	}
	point, random := make([]float64, len(h.Columns)), h.Seed.For("point", step).Rand()
	for j := range point {
		point[j] = random.Float64()
	}
	return core.Proposal{Point: point}, nil
}

func wantFirstFailure(t *testing.T, printed string, err error, name string, words ...string) {
	t.Helper()
	_, failure, _ := strings.Cut(printed, "FAIL  ")
	if err == nil || !strings.HasPrefix(failure, name+"\n") {
		t.Fatalf("got %v, want a first failure of %q in\n%s", err, name, printed)
	}
	for _, word := range words {
		if !strings.Contains(failure, word) {
			t.Errorf("no %q in\n%s", word, failure)
		}
	}
}

func TestFaultsOfAProcess(t *testing.T) {
	for fault, want := range map[string][]string{
		"process": {"replays after a restart", "the point at index 0"},
		"chatter": {"prints in moderation", "plugin odd flooded its output"},
		"crash":   {"a short run", "optimizer faulty (plugin odd)", "exit status 3", "out of luck"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			printed, err := report(t, host.Ref{Kind: sdk.KindOptimizer, Name: "faulty"}, map[string]string{"fault": fault}, time.Minute)
			wantFirstFailure(t, printed, err, want[0], want[1:]...)
		})
	}
}

func TestLingeringWrapper(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the wrapper is a shell script")
	}
	wrapper := filepath.Join(t.TempDir(), "sleepy")
	script := "#!/bin/sh\n" + shell.Quote(os.Args[0]) + " --bolab-plugin=odd\nsleep 60\n"
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	printed, err := report(t, host.Ref{Kind: sdk.KindOptimizer, Plugin: wrapper}, nil, 3*time.Second)
	wantFirstFailure(t, printed, err, "exits when asked", "plugin sleepy had to be killed")
}

// declared is a problem of one parameter, beside a choice.
type declared struct{ parameter sdk.Parameter }

func (d declared) Declare(context.Context) (sdk.Declaration, error) {
	kind := sdk.Parameter{Name: "kind", Type: sdk.Choice, Values: []string{"a", "b"}}
	return sdk.Declaration{Parameters: []sdk.Parameter{kind, d.parameter}, Objectives: []sdk.Objective{{Name: "y"}}}, nil
}

func (declared) Evaluate(_ context.Context, setting []sdk.Value, _ core.Seed) (sdk.Result, error) {
	if x := setting[1]; x.Inactive != (setting[0].Text == "b") || !x.Inactive && (x.Number < 2 || x.Number > 3) {
		return sdk.Result{}, fmt.Errorf("the setting %v is illegal", setting)
	}
	return sdk.Result{Values: []float64{setting[1].Number}}, nil
}

// beam is lightest below its feasible width of 0.5, and at low fidelities.
type beam struct {
	Flaw string `option:"flaw"`
}

func (b beam) Declare(context.Context) (sdk.Declaration, error) {
	d := sdk.Declaration{
		Parameters: []sdk.Parameter{{Name: "width", Type: sdk.Float, High: 1}, {Name: "mesh", Type: sdk.Int, Low: 1, High: 81}},
		Objectives: []sdk.Objective{{Name: "mass"}}, Constraints: []string{"stress"},
		Fidelity: "mesh", Costs: b.Flaw != "undeclared cost", Optimum: new(0.5),
	}
	switch b.Flaw {
	case "optimum":
		d.Optimum = new(0.99)
	case "condition":
		d.Parameters[0].When = "mesh > 3"
	}
	return d, nil
}

func (b beam) Evaluate(_ context.Context, setting []sdk.Value, _ core.Seed) (sdk.Result, error) {
	width, mesh := setting[0].Number, setting[1].Number
	r := sdk.Result{Values: []float64{width * mesh / 81, 0.5 - width}, Cost: mesh}
	switch b.Flaw {
	case "no constraint":
		r.Values = r.Values[:1]
	case "no cost":
		r.Cost = 0
	case "unseeded constraint":
		r.Values[1] += rand.Float64()
	case "unseeded cost":
		r.Cost += rand.Float64()
	}
	return r, nil
}

func TestConstraintsFidelityAndCost(t *testing.T) {
	component := sdk.Problem("beam", "", beam{})
	sdktest.Check(t, component, nil)
	for flaw, want := range map[string][2]string{
		"condition":           {"declares a space", "a condition names the fidelity mesh"},
		"no constraint":       {"evaluates", "1 values, want 2: mass, stress"},
		"no cost":             {"evaluates", "the cost is 0"},
		"undeclared cost":     {"evaluates", "declares none"},
		"optimum":             {"keeps to its optimum", "mesh=81"},
		"unseeded constraint": {"repeats after a restart", "the result"},
		"unseeded cost":       {"repeats after a restart", "the result"},
	} {
		first := firstFailure(t, component, map[string]string{"flaw": flaw})
		if first.Check != want[0] || !strings.Contains(first.Got, want[1]) {
			t.Errorf("%s: got %+v, want a failure of %q", flaw, first, want)
		}
	}
}

// line trades two objectives, whose front has a hypervolume of ½.
type line struct{ hypervolume float64 }

func (l line) Declare(context.Context) (sdk.Declaration, error) {
	return sdk.Declaration{
		Parameters: []sdk.Parameter{{Name: "x", Type: sdk.Float, High: 1}},
		Objectives: []sdk.Objective{{Name: "price", Reference: new(1.0)}, {Name: "yield", Maximize: true, Reference: new(0.0)}},
		Optimum:    &l.hypervolume,
	}, nil
}

func (line) Evaluate(_ context.Context, setting []sdk.Value, _ core.Seed) (sdk.Result, error) {
	return sdk.Result{Values: []float64{setting[0].Number, setting[0].Number}}, nil
}

func TestNoResultBeatsTheHypervolume(t *testing.T) {
	sdktest.Check(t, sdk.Problem("line", "", line{0.5}), nil)
	if first := firstFailure(t, sdk.Problem("line", "", line{0.1}), nil); first.Check != "keeps to its optimum" {
		t.Errorf("got %+v", first)
	}
}

func firstFailure(t *testing.T, component sdk.Component, options map[string]string) conformance.Result {
	for result := range check.InProcess(t.Context(), component, options) {
		if result.Status == conformance.Failed {
			return result
		}
	}
	return conformance.Result{}
}

func TestDeclarations(t *testing.T) {
	sdktest.Check(t, sdk.Problem("p", "", declared{sdk.Parameter{Name: "x", Type: sdk.Float, Low: 2, High: 3, When: `kind == "a"`}}), nil)
	for word, parameter := range map[string]sdk.Parameter{
		"low":   {Name: "x", Type: sdk.Float, Low: 3, High: 2},
		"twice": {Name: "y", Type: sdk.Float, High: 1},
		"kinds": {Name: "x", Type: sdk.Float, High: 1, When: `kinds == "a"`},
	} {
		for r := range check.InProcess(t.Context(), sdk.Problem("p", "", declared{parameter}), nil) {
			if r.Check != "declares a space" || r.Status != conformance.Failed || !strings.Contains(r.Got, word) {
				t.Errorf("%+v: got %+v, want a failure with %q", parameter, r, word)
			}
			break
		}
	}
}
