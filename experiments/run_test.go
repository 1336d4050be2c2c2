package experiments

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
)

func TestOnlyNewRunsAreMade(t *testing.T) {
	l := newLab(t)
	const random, wide = "r: {optimizer: random}", "u: {acquisition: {name: ucb, beta: 9}}"
	for _, step := range []struct{ seeds, problems, methods, more, want string }{
		{"2", "branin", random, "", "2 to make, 0 stored."},
		{"3", "branin", random, "", "1 to make, 2 stored."},
		{"{from: 2, count: 2}", "branin", random, "", "1 to make, 1 stored."},
		{"3", "branin, levy", random, "", "3 to make, 3 stored."},
		{"3", "branin, levy", random + ", " + wide, "", "6 to make, 6 stored."},
		{"3", "{function: levy, dim: 2, name: renamed}", "renamed: {optimizer: random}, twin: {optimizer: random}", "", "0 to make, 3 stored, 3 shared"},
		{"3", "branin", wide, "", "0 to make, 3 stored."},
		{"3", "branin", "u: {acquisition: {name: ucb, beta: 1}}", "", "method u. Runs from before the change are kept, but not used.\nRuns of e: 3 to make"},
		{"3", "branin", wide, "", "0 to make, 3 stored."},
		{"3", "{function: branin, noise: 1}", wide, "", "problem branin. Runs from before the change are kept, but not used.\nRuns of e: 3 to make"},
		{"3", "{function: levy, budget: 7}", random, "", "3 to make"},
		{"3", "levy", random, "initial: 2", "the number of starting points, the budget of levy. Runs from before the change are kept, but not used.\nRuns of e: 3 to make"},
		{"3", "levy", random, "batch: 2", "3 to make"},
	} {
		_, said := l.bench(fmt.Sprintf("seeds: %s\nbudget: 6\nproblems: [%s]\nmethods: {%s}\n%s", step.seeds, step.problems, step.methods, step.more))
		l.mentions(said, step.want)
	}
}

func TestChangedTableRunsAgain(t *testing.T) {
	l := newLab(t)
	for _, step := range []struct{ table, goal, want string }{
		{"a,y\np,1\nq,2\n", "minimize", "1 to make"},
		{"y;a\r\n2;q\r\n1;p\r\n", "minimize", "0 to make"},
		{"a,y\np,1\nq,2\n", "maximize", "1 to make"},
		{"a,y\np,1\nq,3\n", "maximize", "1 to make"},
	} {
		l.write("t.csv", step.table)
		_, said := l.bench("{seeds: 1, budget: 2, methods: {r: {optimizer: random}}, problems: [{table: t.csv, objectives: {y: " + step.goal + "}}]}")
		l.mentions(said, step.want)
	}
}

func TestDamagedRunIsMadeAgain(t *testing.T) {
	l := newLab(t)
	const text = "{seeds: 3, budget: 4, problems: [branin], methods: {r: {optimizer: random}}}"
	r, _ := l.bench(text)
	before, err := os.ReadFile(r.Folder.Path(results.TrialsFile))
	l.check(err)
	runs := r.Folder.Path("runs", r.Series[0].ID)
	l.check(os.Truncate(filepath.Join(runs, "0.json"), 100))
	l.check(os.Rename(filepath.Join(runs, "1.json"), filepath.Join(runs, "2.json")))
	_, said := l.bench(text)
	l.mentions(said, "0.json is damaged", "2.json is damaged: it holds another run", "3 to make")
	if after, _ := os.ReadFile(r.Folder.Path(results.TrialsFile)); !slices.Equal(after, before) {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
}

func TestMethodsShareStartsAndNoise(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench(`{seeds: 2, budget: 25, initial: 4, batch: 3, problems: [{function: branin, noise: 20}],
  methods: {gp: {}, random: {optimizer: random}}}`)
	gp, random, otherSeed := r.Runs("gp", "branin")[0].Trials, r.Runs("random", "branin")[0].Trials, r.Runs("random", "branin")[1].Trials
	noise := func(t results.Trial) float64 { return t.Observed[0] - t.Value[0] }
	luckiest, wiser := random[0], false
	for i := range 25 {
		if same := gp[i].Value[0] == random[i].Value[0]; same != (i < 4) {
			t.Errorf("evaluation %d: %v and %v", i+1, gp[i].Value, random[i].Value)
		}
		if math.Abs(noise(gp[i])-noise(random[i])) > 1e-9 || math.Abs(noise(random[i])-noise(otherSeed[i])) < 1e-9 {
			t.Errorf("evaluation %d: noise of %v, %v and with another seed %v", i+1, noise(gp[i]), noise(random[i]), noise(otherSeed[i]))
		}
		if random[i].Observed[0] < luckiest.Observed[0] {
			luckiest = random[i]
		}
		if got := random[i]; float64(got.Best) != luckiest.Value[0] || math.Abs(float64(got.Best-got.Regret)-0.397887357729738) > 1e-12 || got.Round != i/3+1 {
			t.Errorf("evaluation %d: got %+v, want the value of %+v", i+1, got, luckiest)
		}
		lowest := slices.MinFunc(gp[:i+1], func(a, b results.Trial) int { return int(math.Copysign(1, a.Observed[0]-b.Observed[0])) })
		wiser = wiser || float64(gp[i].Best) != lowest.Value[0]
	}
	if !wiser {
		t.Error("the model always recommended the lowest observation")
	}
}

func TestNoiseAsAShareOfTheInterquartileRange(t *testing.T) {
	l := newLab(t)
	l.write("t.csv", "a,y\np,0\nq,10\nr,20\ns,30\nt,1000\n")
	r, _ := l.bench(`{seeds: 1, budget: 2000, methods: {r: {optimizer: random}}, problems: [{table: t.csv, objectives: {y: minimize}, noise: {iqr: 0.1}}]}`)
	var noise []float64
	for _, trial := range r.Runs("r", "t")[0].Trials {
		noise = append(noise, trial.Observed[0]-trial.Value[0])
	}
	if sd := stat.StdDev(noise, nil); len(noise) != 2000 || math.Abs(sd-2) > 0.15 {
		t.Errorf("got a deviation of %v in %d trials, want 2", sd, len(noise))
	}
}

func TestOptimizerGetsTheSeedAndLandscapesFollowIt(t *testing.T) {
	l := newLab(t).withPlugin()
	r, _ := l.bench(`{seeds: {from: 7, count: 2}, budget: 2, methods: {w: {optimizer: {plugin: $PLUGIN, name: walker}}}, problems: [
  {function: hartmann3, shift: true, name: moving}, {function: hartmann3, shift: true, landscape: 7, name: fixed}]}`)
	// The second step of seed 7 is the first of seed 8.
	if got := string(l.stored(r, "w", "fixed", 1).Trials[0].Parameters); got != `{"x1":0.08,"x2":0.08,"x3":0.08}` {
		t.Errorf("seed 8 began at %s", got)
	}
	for problem, want := range map[string]bool{"moving": false, "fixed": true} {
		if runs := r.Runs("w", problem); (runs[0].Trials[1].Value[0] == runs[1].Trials[0].Value[0]) != want {
			t.Errorf("%s: one point gave %v and %v", problem, runs[0].Trials[1].Value, runs[1].Trials[0].Value)
		}
	}
}

func TestPluginThatDiesTwiceFailsOnlyItsRuns(t *testing.T) {
	l := newLab(t).withPlugin()
	const text = `{seeds: 2, budget: 6, batch: 2, problems: [branin],
  methods: {w: {optimizer: {plugin: $PLUGIN, name: walker, curse: $CURSE}}, r: {optimizer: random}}}`
	curse := l.write("curse", "")
	r, said := l.bench(text)
	l.mentions(said, "w failed on branin with seed", "optimizer walker", "exit")
	for _, run := range r.Runs("w", "branin") {
		if run.Ending != results.Failed || len(run.Trials) != 3 {
			t.Errorf("got %d trials and the ending %q", len(run.Trials), run.Ending)
		}
	}
	l.mentions(fmt.Sprint(stats.Rank(r).Failure()), "2 of 4 runs failed")

	l.check(os.Remove(curse))
	r, said = l.bench(text)
	l.mentions(said, "2 to make, 2 stored")
	l.check(stats.Rank(r).Failure())
}

func TestProblemPlugin(t *testing.T) {
	l := newLab(t).withPlugin()
	curse := l.write("curse", "")
	r, _ := l.bench(`{seeds: 1, budget: 12, methods: {r: {optimizer: random}},
  problems: [{plugin: $PLUGIN, function: bowl, shift: 0.5, curse: $CURSE, once: true}]}`)
	if _, err := os.Stat(curse); err == nil {
		t.Error("the plugin did not die")
	}
	run, failed := l.stored(r, "r", "bowl", 0), 0
	for _, trial := range run.Trials {
		var p struct{ X float64 }
		l.check(json.Unmarshal(trial.Parameters, &p))
		if trial.Failure != "" {
			failed++
			l.mentions(string(trial.Parameters)+trial.Failure, `{"shape":"flat"}too flat`)
		} else if math.Abs(trial.Value[0]-0.5-p.X*p.X) > 1e-15 || trial.Regret != trial.Best-0.5 {
			t.Errorf("%s gave %+v", trial.Parameters, trial)
		}
	}
	if run.Ending != results.Spent || failed != 1 {
		t.Errorf("got the ending %q and %d failed trials", run.Ending, failed)
	}
}
