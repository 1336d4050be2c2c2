package host

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func wantEqual(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestPartsAnswerAsInProcess(t *testing.T) {
	b := newBench(t)
	data := core.Data{
		Outcome: 2,
		Columns: []core.Column{{Name: "é", Levels: 4, Conditional: true}, {Name: "b", Kind: core.Choice, Levels: 3}},
		X:       core.Points{Dim: 2, Data: []float64{0.1 + 0.2, 2, 0.5, 0}, Inactive: []bool{false, false, true, false}},
		Y:       []float64{5e-324, 1e308}, Unit: 3, Assumed: 1, Neutral: true, Noisy: true, Listed: true, Noise: []float64{-1, 0.5}, Seed: math.MaxUint64, State: []byte("describe"),
	}
	answers := func(surrogate core.Surrogate, acquisition core.Acquisition) []any {
		fit := must(surrogate.Fit(b.ctx, data))
		other := must(surrogate.Fit(b.ctx, dataWith("")))
		prediction := must(fit.Model.Predict(b.ctx, core.Query{X: points(5, 2), Gradients: true, Against: points(3, 2)}))
		plan := must(acquisition.Prepare(b.ctx, situationOf(fit.Model, other.Model)))
		scores := must(plan.Scorer.Score(b.ctx, []core.Prediction{must(fit.Model.Predict(b.ctx, core.Query{X: points(4, 2)}))}))
		fit.Model, plan.Scorer = nil, nil
		return []any{fit, prediction, plan, scores, core.TraitsOf(surrogate), core.TraitsOf(acquisition)}
	}
	local := must(sdk.New[core.Surrogate](testBuiltins()[0].Components[0], map[string]string{"slope": "2.5"}))
	wantEqual(t, answers(b.plane("slope=2.5"), b.gap("")), answers(local, &gap{}))
}

func TestFailuresLeaveThePartUsable(t *testing.T) {
	b := newBench(t)
	surrogate := b.plane()
	pid := must(surrogate.Fit(b.ctx, dataWith("pid"))).Note
	for order, words := range map[string][]string{
		"error":         {"fit: singular matrix"},
		"panic":         {"fit: panic: index out of range", "components_test.go"},
		"no model":      {"fit: the fit has no model"},
		"predict nan":   {"predict: mean is NaN at index 0"},
		"predict short": {"predict: std has 1 values, want 2"},
		"predict panic": {"predict: panic"},
	} {
		fit, err := surrogate.Fit(b.ctx, dataWith(order))
		if err == nil {
			_, err = fit.Model.Predict(b.ctx, core.Query{X: points(2, 2)})
		}
		wantError(t, err, false, append(words, "surrogate plane (plugin models)")...)
	}
	wantEqual(t, must(surrogate.Fit(b.ctx, dataWith("pid"))).Note, pid)
}

func TestLifetimes(t *testing.T) {
	b := newBench(t)
	b.pool.Start(b.spec(planeRef), b.spec(planeRef))
	first, acquisition, query := b.plane(), b.gap(""), core.Query{X: points(1, 2)}
	old, fit := must(first.Fit(b.ctx, dataWith(""))), must(first.Fit(b.ctx, dataWith("pid")))
	wantError(t, errorOf(old.Model.Predict(b.ctx, query)), false, "a later fit")

	plan := must(acquisition.Prepare(b.ctx, situationOf(fit.Model)))
	must(acquisition.Prepare(b.ctx, situationOf(fit.Model)))
	wantError(t, errorOf(plan.Scorer.Score(b.ctx, make([]core.Prediction, 1))), false, "a later plan")

	first.Close()
	wantError(t, errorOf(fit.Model.Predict(b.ctx, query)), false, "closed")
	wantError(t, errorOf(first.Fit(b.ctx, dataWith(""))), false, "closed")
	second := b.plane("plain=true")
	wantEqual(t, second.Traits(), core.Traits{})
	wantEqual(t, must(second.Fit(b.ctx, dataWith("pid"))).Note, fit.Note)
	wantError(t, errorOf(b.pool.Optimizer(b.ctx, b.spec(planeRef))), false, "not of kind optimizer")

	second.stream.process.client.Kill() // a request to exit, with more grace than Close gives
	b.pool.Close()
	wantError(t, errorOf(second.Fit(b.ctx, dataWith(""))), false, "pool is closed")
	wantEqual(t, second.stream.process.runner.cmd.ProcessState.Success(), true)
	wantEqual(t, b.output(), "")
}

func TestRelayRefusesBadQueries(t *testing.T) {
	b := newBench(t)
	situation := situationOf(planeModel{})
	for order, word := range map[string]string{
		"wrong width": "1 columns, want 2", "gradients": "does not provide gradients",
		"draw": "does not provide draws",
	} {
		wantError(t, errorOf(b.gap(order).Prepare(b.ctx, situation)), false, "acquisition gap", "query is invalid", word)
	}
	wantError(t, errorOf(b.gap("plan a draw").Prepare(b.ctx, situation)), false, "plan is invalid", "does not provide draws")
	drawing := situationOf(planeModel{})
	drawing.Objectives[0].Traits.Provides = []core.Capability{core.Draws, core.Covariance}
	wantError(t, errorOf(b.gap("draw against").Prepare(b.ctx, drawing)), false, "query is invalid", "a draw has no covariance")
	must(b.gap("draw").Prepare(b.ctx, drawing))
	wantEqual(t, must(b.gap("plan a draw").Prepare(b.ctx, drawing)).Draw, core.Seed(1))
	scorer := must(b.gap("late query").Prepare(b.ctx, situation)).Scorer
	_, err := scorer.Score(b.ctx, []core.Prediction{{Mean: []float64{0}, Std: []float64{1}}})
	wantError(t, err, false, "only until Prepare returns")
}

func TestOptimizerSeesTheWholeHistory(t *testing.T) {
	b := newBench(t)
	optimizer := must(b.pool.Optimizer(b.ctx, b.spec(Ref{Kind: sdk.KindOptimizer, Name: "echo"})))
	h := core.History{Columns: make([]core.Column, 2), Objectives: 1, X: core.Points{Dim: 2}, Budget: 9, Seed: 4}
	compare := func() {
		t.Helper()
		wantEqual(t, string(must(optimizer.Suggest(b.ctx, h)).State), string(must(echo{}.Suggest(b.ctx, h)).State))
	}
	for i, order := range []string{"", "error", "", "exit", ""} {
		compare()
		h.X.Append(points(i+1, 2).Slice(0, 1))
		h.Y, h.Records = append(h.Y, 0), append(h.Records, core.Record{Proposed: true})
		h.Y[i/2], h.Records[i/2] = float64(i), core.Record{Status: core.Complete, EndedAt: i + 1}
		h.State = []byte(order)
		if _, err := optimizer.Suggest(b.ctx, h); (err == nil) != (order == "") {
			t.Fatalf("order %q gave the error %v", order, err)
		}
		h.State = nil
	}
	compare()
}

func TestProblem(t *testing.T) {
	b := newBench(t)
	problem := must(b.pool.Problem(b.ctx, b.spec(Ref{Kind: sdk.KindProblem, Name: "bowl"})))
	wantEqual(t, must(problem.Declare(b.ctx)), must(bowl{}.Declare(b.ctx)))

	b.pool.patience = patience(time.Nanosecond) // which an evaluation must not feel
	for _, setting := range [][]sdk.Value{{{}, {Number: 3}}, {{Text: "slow"}, {}}, {{Text: "fail"}, {Inactive: true}}} {
		wantEqual(t, must(problem.Evaluate(b.ctx, setting, 5)), must(bowl{}.Evaluate(b.ctx, setting, 5)))
	}
	wantWords(t, must(problem.Evaluate(b.ctx, []sdk.Value{{Text: "nan"}, {}}, 0)).Failure, "problem bowl", "NaN for depth")
	wantError(t, errorOf(problem.Evaluate(b.ctx, []sdk.Value{{Text: "two"}, {}}, 0)), false, "2 values, want 1")
	wantError(t, errorOf(problem.Evaluate(b.ctx, nil, 0)), false, "0 values, want 2")
}

func TestLargeMessages(t *testing.T) {
	b := newBench(t)
	x := points(10_000, 100)
	fit := must(b.plane().Fit(b.ctx, core.Data{Columns: make([]core.Column, 100), X: x, Y: make([]float64, 10_000)}))
	if p := must(fit.Model.Predict(b.ctx, core.Query{X: x, Gradients: true})); !slices.Equal(p.MeanGrad, x.Data) {
		t.Error("the points did not come back")
	}
}

func wantOptionError(t *testing.T, err error, option, word string) {
	t.Helper()
	wantError(t, err, false, "surrogate plane", word)
	if mistake, ok := errors.AsType[*sdk.OptionError](err); !ok || mistake.Option != option {
		t.Errorf("%v does not blame the option %s", err, option)
	}
}

func TestBuiltinsNeedNoProcess(t *testing.T) {
	b := newBench(t)
	spec := b.spec(planeRef, "plain=true")
	wantEqual(t, []any{spec.Version, spec.Values, spec.Traits}, []any{"3", sdk.Options{"slope": 1.0, "plain": true}, core.Traits{}})
	wantOptionError(t, errorOf(b.catalog.Configure(b.ctx, spec.Entry, map[string]string{"slop": "1"})), "slop", `did you mean "slope"`)
	wantOptionError(t, errorOf(b.catalog.Configure(b.ctx, spec.Entry, map[string]string{"slope": "7"})), "slope", "unlucky")
	wantError(t, errorOf(b.catalog.Resolve(b.ctx, Ref{Kind: sdk.KindSurrogate, Name: "plain"})), false, `unknown surrogate "plain"; did you mean "plane"?`)
	wantEqual(t, len(b.catalog.pool.processes), 0)
}
