package loop_test

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

func TestTheFirstTrialIsThePriorsCentre(t *testing.T) {
	box := must(space.New(space.LogFloat("lr", 1e-5, 0.1), space.Int("layers", 1, 8), space.Choice("solver", "a", "b", "c"), space.Float("free", 0, 1)))
	task := loop.Task{Space: box, Priors: []loop.Prior{{Parameter: "lr", Center: 3e-4}, {Parameter: "layers", Center: 3}, {Parameter: "solver", Center: 2}}}
	for _, method := range []loop.Method{bolab.DefaultMethod(), randomSearch()} {
		if first := must(must(loop.New(task, method)).Ask(t.Context())).Setting; !slices.Equal(first[:3], []float64{3e-4, 3, 2}) {
			t.Errorf("the first trial is %v", first)
		}
	}
}

func TestIgnoredPriorsChangeNothing(t *testing.T) {
	method := bolab.DefaultMethod()
	method.IgnorePriors = true
	with := run(t, loop.Task{Space: braninBox, Priors: []loop.Prior{{Parameter: "x", Center: 3}}}, method, branin, 10)
	if !slices.Equal(keys(with), keys(run(t, loop.Task{Space: braninBox}, bolab.DefaultMethod(), branin, 10))) {
		t.Error("the runs differ")
	}
}

func TestAGoodPriorHelpsAndAWrongOneIsOvercome(t *testing.T) {
	regret := func(n int, centre ...float64) float64 {
		const seeds = 6
		sum := 0.0
		for seed := range core.Seed(seeds) {
			task := loop.Task{Space: braninBox, Seed: seed}
			for j, v := range centre {
				task.Priors = append(task.Priors, loop.Prior{Parameter: braninBox.Names()[j], Center: v, Confidence: loop.High})
			}
			l := run(t, task, bolab.DefaultMethod(), branin, n)
			sum += math.Log(max(l.Trials()[l.Best()].Outcomes[0], 1e-3))
		}
		return math.Exp(sum / seeds)
	}
	if good, none := regret(10, 3.5, 2.7), regret(10); good > none/5 {
		t.Errorf("the regret is %v with a good prior and %v without", good, none)
	}
	if wrong := regret(45, -5, 0); wrong > 0.01 {
		t.Errorf("the regret is %v with a wrong prior", wrong)
	}
}
