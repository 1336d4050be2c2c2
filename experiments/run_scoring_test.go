package experiments

import (
	"math"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

const noisySphere = "seeds: 1\nbudget: 12\nproblems: [{function: sphere, dim: 1, bounds: [0, 100], noise: 50}]\n"

func TestAnOptimizerIsScoredOnItsOwnRecommendation(t *testing.T) {
	l := newLab(t).withPlugin()
	r, _ := l.bench(noisySphere + "batch: 3\nmethods: {mine: {optimizer: {plugin: $PLUGIN, name: fickle}}, wild: {optimizer: {plugin: $PLUGIN, name: fickle, beyond: 1}}}")
	trials := r.Runs("mine", "sphere")[0].Trials
	if len(trials) != 12 {
		t.Fatalf("the run has %d trials", len(trials))
	}
	for i, trial := range trials {
		if want := float64(9 * i * i); math.Abs(float64(trial.Best)-want) > 1e-9 {
			t.Errorf("evaluation %d: best is %v, want %v", i+1, trial.Best, want)
		}
	}
	l.mentions(r.Runs("wild", "sphere")[0].Failure, "the recommendation is 2, want the index of a complete trial")
}

func TestEveryMethodCanBeScoredOnItsBestMeasurement(t *testing.T) {
	l := newLab(t).withPlugin()
	const text = noisySphere + "methods: {model: {}, random: {optimizer: random}, own: {optimizer: {plugin: $PLUGIN, name: fickle}}}\n"
	l.bench(text)
	_, said := l.bench(text + "scored_on: recommendation")
	l.mentions(said, "0 to make")
	r, said := l.bench(text + "scored_on: measurement")
	l.mentions(said, "what runs are scored on", "3 to make")
	for series, run := range r.All() {
		var luckiest results.Trial
		for i, trial := range run.Trials {
			if i == 0 || trial.Observed[0] < luckiest.Observed[0] {
				luckiest = trial
			}
			if float64(trial.Best) != luckiest.Value[0] {
				t.Errorf("%s, evaluation %d: best is %v, want %v", series.Method, i+1, trial.Best, luckiest.Value[0])
			}
		}
	}
}
