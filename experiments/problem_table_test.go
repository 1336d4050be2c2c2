package experiments

import (
	"fmt"
	"math"
	"testing"
)

func TestATableOfLearningCurvesIsSearchedByCost(t *testing.T) {
	l := newLab(t)
	rows := "lr,epoch,loss,seconds\n"
	for k := range 30 {
		for _, epoch := range []float64{1, 3, 9} {
			rows += fmt.Sprintf("%v,%v,%v,%v\n", math.Pow10(-k), epoch, math.Abs(float64(k-7))+9/epoch, 2*epoch)
		}
	}
	l.write("curves.csv", rows)
	r, _ := l.bench(`seeds: 1
cost: 200
problems: [{table: curves.csv, objectives: {loss: minimize}, log: lr, fidelity_column: epoch, cost_column: seconds}]
methods: {default: {}, halving: {optimizer: random, schedule: halving}}`)
	for series, run := range r.All() {
		costs := map[float64]bool{}
		for _, trial := range run.Trials {
			costs[math.Round(trial.Cost)] = true
		}
		// A first epoch costs 2, and going on to the third 4 more.
		if run.Failure != "" || !costs[2] || !costs[4] || run.Spent() < 200 {
			t.Errorf("%s spent %v in trials that cost %v: %s", series.Method, run.Spent(), costs, run.Failure)
		}
	}
	if best, regret := r.Runs("default", "curves")[0].At(200); best != 1 || regret != 0 {
		t.Errorf("the default ends at %v with a regret of %v, want the optimum of 1", best, regret)
	}
}
