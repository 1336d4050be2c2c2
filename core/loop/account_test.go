package loop_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/acquisition"
)

var accountGrid = []space.Setting{{-5, 0}, {0, 5}, {3, 2}, {10, 15}}

// dyingOnce stops answering at its third plan.
type dyingOnce struct {
	acquisition.PI
	plans int
}

func (d *dyingOnce) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	if d.plans++; d.plans == 3 {
		return core.Plan{}, core.ErrUnavailable
	}
	return d.PI.Prepare(ctx, s)
}

func TestAskingWhyChangesNothing(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		task, rival := loop.Task{Space: braninBox, Seed: 1000, Initial: 4}, &dyingOnce{}
		l := must(loop.New(task, method()))
		for i := range 9 {
			next, account, err := l.AskWhy(t.Context(), accountGrid, rival)
			if err != nil {
				t.Fatal(err)
			}
			if modelled := len(account.Verdicts) == 2; modelled != (i >= 4) || modelled && !slices.Equal(account.Verdicts[0].Choice, next.Setting) {
				t.Errorf("suggestion %d is %v, with the verdicts %v", i, next.Setting, account.Verdicts)
			}
			must(0, l.Tell(next.Index, branin(next.Setting)))
		}
		plain := run(t, task, method(), branin, 9)
		if !slices.Equal(keys(l), keys(plain)) || !slices.Equal(l.State(), plain.State()) {
			t.Errorf("the trials are %v, but without an account %v", l.Trials(), plain.Trials())
		}
	})
}

// fickle is a method that breaks the rules: no two of its fits or plans agree. Its warp doubles.
type fickle struct{ fits, plans int }

func (f *fickle) Fit(context.Context, core.Data) (core.Fit, error) {
	f.fits++
	return core.Fit{Model: slope(f.fits), Warp: core.Warp{From: []float64{0, 1}, To: []float64{0, 2}}}, nil
}

func (f *fickle) Prepare(context.Context, core.Situation) (core.Plan, error) {
	f.plans++
	bonus := float64(f.plans)
	return core.Plan{Scorer: core.Formula(func(mean, _ float64) (float64, float64, float64) { return bonus - mean, 0, 0 })}, nil
}

// slope is a model whose mean is so many times the first column.
type slope float64

func (s slope) Predict(_ context.Context, q core.Query) (p core.Prediction, _ error) {
	for i := range q.X.Len() {
		p.Mean, p.Std = append(p.Mean, float64(s)*q.X.Row(i)[0]), append(p.Std, 1)
	}
	return p, nil
}

func TestAnAccountIsOfTheVeryModelAndPlan(t *testing.T) {
	f := &fickle{}
	l := must(loop.New(loop.Task{Space: square}, loop.Method{Surrogate: f, Acquisition: f, Initial: 2}))
	// These have a lower median of 10, and a deviation of 3.
	for i, y := range []float64{10, 16} {
		must(l.Add(loop.Trial{Setting: space.Setting{0.5, float64(i)}, Status: core.Complete, Outcomes: []float64{y}}))
	}
	_, account, err := l.AskWhy(t.Context(), []space.Setting{{0.25, 0}, {1, 0}}, acquisition.UCB{Beta: 9})
	if err != nil || f.fits != 1 || f.plans != 1 {
		t.Fatalf("%d fits and %d plans: %v", f.fits, f.plans, err)
	}
	own, ucb := account.Verdicts[0], account.Verdicts[1]
	got := slices.Concat(own.Scores, ucb.Scores, []float64{
		own.Score + own.Choice[0], account.Best, account.Beliefs[1].Quantile(0.5), account.Outcome(-ucb.Scores[1]),
	})
	want := []float64{0.75, 0, 2.75, 2, 1, 10, 10 + 3*1.0/2, 10 + 3*(1-3.0)/2}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) || !math.IsNaN(account.Unit) {
		t.Errorf("got %v with a unit of %v, want %v", got, account.Unit, want)
	}
	if _, _, err := l.AskWhy(t.Context(), accountGrid); err == nil {
		t.Error("an account was given while a trial is pending")
	}
}
