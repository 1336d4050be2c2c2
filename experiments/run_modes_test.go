package experiments

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
)

// truth returns a function's outcomes at a trial's parameters x1, x2 and so on, and any further inputs.
func (l lab) truth(function string, trial results.Trial, further ...string) []float64 {
	var parameters map[string]json.Number
	l.check(json.Unmarshal(trial.Parameters, &parameters))
	var point []string
	for j := 1; parameters[fmt.Sprint("x", j)] != ""; j++ {
		point = append(point, parameters[fmt.Sprint("x", j)].String())
	}
	values, err := Evaluate(l.Context(), function, benchmarks.Variant{}, append(point, further...))
	l.check(err)
	return values
}

// column returns the cells of trials.csv under a name.
func (l lab) column(r *results.Results, name string) (cells []string) {
	text, err := os.ReadFile(r.Folder.Path(results.TrialsFile))
	l.check(err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	l.check(err)
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return cells
}

func same(got results.Number, want float64) bool {
	return math.Abs(float64(got)-want) <= 1e-9 || math.IsNaN(float64(got)) && math.IsNaN(want)
}

func TestOnlyFeasiblePointsCount(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench("{seeds: 6, budget: 40, problems: [gardner2], methods: {r: {optimizer: random}}}")
	column, empty := l.column(r, "feasible"), 0
	for k := range 6 {
		best := math.NaN()
		for i, trial := range l.stored(r, "r", "gardner2", k).Trials {
			y := l.truth("gardner2", trial)
			if y[1] <= 0 && !(y[0] > best) {
				best = y[0]
			}
			if !same(trial.Best, best) || !same(trial.Regret, best-0.2532358975) || column[40*k+i] != fmt.Sprint(y[1] <= 0) {
				t.Errorf("%v gave %+v and feasible is %s, want the best to be %v", y, trial, column[40*k+i], best)
			}
		}
		if math.IsNaN(best) {
			empty++
		}
	}
	ranking := stats.Rank(r)
	if l.check(ranking.Failure()); empty == 0 || empty == 6 {
		t.Fatalf("%d runs found nothing feasible, want some but not all", empty)
	}
	l.mentions(ranking.Note(), fmt.Sprintf("no feasible result: %d of 6 by r", empty))
}

func TestNoisyConstraintsAreJudgedByTheTruth(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench("{seeds: 5, budget: 100, problems: [{function: gramacy, noise: [0, 1, 0]}], methods: {r: {optimizer: random}}}")
	for _, run := range r.Runs("r", "gramacy") {
		for _, trial := range run.Trials {
			if best := float64(trial.Best); !math.IsNaN(best) && !slices.ContainsFunc(run.Trials, func(t results.Trial) bool { return t.Feasible() && t.Value[0] == best }) {
				t.Fatalf("the best is %v, which no feasible trial has", best)
			}
		}
	}
}

func TestBestIsTheHypervolumeOfTrueFeasibleValues(t *testing.T) {
	l := newLab(t)
	const name = "constrained_branin_currin"
	r, _ := l.bench("{seeds: 1, budget: 40, problems: [{function: " + name + ", noise: [9, 1]}], methods: {r: {optimizer: random}}}")
	var points [][]float64
	second, observed := l.column(r, "value_2"), l.column(r, "observed_2")
	for i, trial := range l.stored(r, "r", name, 0).Trials {
		y, want := l.truth(name, trial), math.NaN()
		if y[2] <= 0 {
			points = append(points, y[:2])
		}
		if points != nil {
			want = pareto.Hypervolume(points, []float64{80, 12})
		}
		if !same(trial.Best, want) || !same(trial.Regret, 609.405-want) || second[i] != fmt.Sprint(y[1]) || observed[i] == second[i] {
			t.Errorf("%v gave %+v and the cells %s and %s, want the best to be %v", y, trial, second[i], observed[i], want)
		}
	}
	if len(points) == 0 || len(points) == 40 {
		t.Errorf("%d points were feasible, want some but not all", len(points))
	}
}

func TestTableWithSeveralObjectives(t *testing.T) {
	l := newLab(t)
	l.write("t.csv", "a,yield,price\np,10,1\nq,30,3\nr,20,5\n")
	r, _ := l.bench(`{seeds: 1, budget: 9, methods: {r: {optimizer: random}},
  problems: [{table: t.csv, objectives: {yield: {goal: maximize, reference: 0}, price: {goal: minimize, reference: 6}}}]}`)
	if best, regret := r.Runs("r", "t")[0].After(9); best != 10*2+30*3 || regret != 0 {
		t.Errorf("all the rows gave %v and a regret of %v", best, regret)
	}
}

func TestLockRecordsWhatEachSeriesUsed(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench("{seeds: 1, budget: 2, problems: [branin, zdt1, {function: dtlz2, num_objectives: 5}], methods: {d: {}}}")
	lock, err := r.Folder.ReadLock()
	l.check(err)
	for problem, acquisition := range map[string]string{"branin": "lognei", "zdt1": "ehvi", "dtlz2": "parego"} {
		l.mentions(string(lock.Methods[0].On(problem)), acquisition)
		l.mentions(string(r.Runs("d", problem)[0].Spec.Method), acquisition)
	}
	_, said := l.bench("{seeds: 1, budget: 2, problems: [zdt1], methods: {d: {}}}")
	if l.mentions(said, "0 to make"); strings.Contains(said, "Changed") {
		t.Errorf("dropping a problem changed the method: %s", said)
	}
}

func TestFidelityIsChargedAsGainedAndJudgedAtTheTop(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench("{seeds: 1, cost: 400, problems: [hartmann3_mf], methods: {r: {optimizer: random, schedule: halving}}}")
	run := l.stored(r, "r", "hartmann3_mf", 0)
	reached, spent, leader := map[float64]float64{}, 0.0, run.Trials[0]
	for i, trial := range run.Trials {
		top := l.truth("hartmann3_mf", trial, "81")[0] // which also tells settings apart
		if trial.Fidelity > leader.Fidelity || trial.Fidelity == leader.Fidelity && trial.Value[0] < leader.Value[0] {
			leader = trial
		}
		if spent >= 400 || trial.Cost != trial.Fidelity-reached[top] || !same(trial.Best, l.truth("hartmann3_mf", leader, "81")[0]) {
			t.Errorf("evaluation %d, after a cost of %v and from the fidelity %v: %+v", i+1, spent, reached[top], trial)
		}
		reached[top], spent = trial.Fidelity, spent+trial.Cost
	}
	if spent < 400 || run.Spent() != spent || leader.Fidelity != 81 || leader.Cost != 54 {
		t.Errorf("the run spent %v, and its leader is %+v", spent, leader)
	}
}

func TestCostsMultiplyTheFidelityGained(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench("{seeds: 1, budget: 60, problems: [{function: branin_mf, cost_ratio: 9}], methods: {r: {optimizer: random, schedule: halving}}}")
	first, promotions := map[float64]results.Trial{}, 0
	for _, trial := range l.stored(r, "r", "branin_mf", 0).Trials {
		key := l.truth("branin_mf", trial, "81")[0]
		if trial.Fidelity == 1 {
			first[key] = trial
		} else if promotions++; !same(results.Number(trial.Cost), first[key].Cost*trial.Fidelity*2/3) {
			t.Errorf("%+v continues %+v", trial, first[key])
		}
	}
	if promotions == 0 {
		t.Error("nothing was promoted")
	}
}

func TestEitherBudgetEndsARun(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench(`{seeds: 1, budget: 5, cost: 7, batch: 2, methods: {r: {optimizer: random}}, problems: [
  branin, {function: levy, cost: 8.5}, {function: sphere, budget: 9}, {function: booth, budget: 9, cost: 3}]}`)
	for problem, want := range map[string]int{"branin": 5, "levy": 9, "sphere": 9, "booth": 3} {
		if got := len(r.Runs("r", problem)[0].Trials); got != want {
			t.Errorf("%s has %d trials, want %d", problem, got, want)
		}
	}
}

func TestWorkersTakeATrialWheneverOneEnds(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench("{seeds: 1, budget: 30, workers: 3, problems: [levy, {function: branin, cost_ratio: 50}], methods: {r: {optimizer: random}}}")
	for problem, wantOrder := range map[string]bool{"levy": true, "branin": false} {
		trials := r.Runs("r", problem)[0].Trials
		for i, trial := range trials {
			started := 0.0
			if trial.Round > 3 {
				started = trials[trial.Round-4].Clock
			}
			if trial.Clock != started+trial.Cost || i > 0 && trial.Clock < trials[i-1].Clock {
				t.Errorf("%s, evaluation %d: %+v should have started at %v", problem, i+1, trial, started)
			}
		}
		if inOrder := slices.IsSortedFunc(trials, func(a, b results.Trial) int { return a.Round - b.Round }); inOrder != wantOrder || len(trials) != 30 {
			t.Errorf("%s has %d trials, and that they ended as they started is %v", problem, len(trials), inOrder)
		}
	}
}

func TestWorkersKeepResultsFromTheMethodUntilTheyEnd(t *testing.T) {
	l := newLab(t).withPlugin()
	r, _ := l.bench("{seeds: 1, budget: 6, workers: 3, problems: [hartmann3], methods: {w: {optimizer: {plugin: $PLUGIN, name: walker, patient: true}}}}")
	var got []float64
	for _, trial := range l.stored(r, "w", "hartmann3", 0).Trials {
		var p struct{ X1 float64 }
		l.check(json.Unmarshal(trial.Parameters, &p))
		got = append(got, p.X1)
	}
	if want := []float64{0, 0, 0, 0.01, 0.02, 0.03}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPriorsReachTheMethodsThatWantThem(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench(`{seeds: 2, budget: 1, methods: {with: {}, without: {priors: false}}, problems: [sphere,
  {function: sphere, name: given, prior: {center: [1, 2], confidence: high}},
  {function: sphere, name: strong, shift: true, prior: strong}, {function: sphere, name: wrong, prior: wrong}]}`)
	first := func(method, problem string, k int) float64 { return r.Runs(method, problem)[k].Trials[0].Value[0] }
	for k := range 2 {
		if given, strong, wrong := first("with", "given", k), first("with", "strong", k), first("with", "wrong", k); math.Abs(given-5) > 1e-9 || strong > 0.2 || wrong < 45 {
			t.Errorf("the first values are %v, %v and %v, want those of the centres", given, strong, wrong)
		}
		if got, want := first("without", "given", k), first("with", "sphere", k); got != want {
			t.Errorf("without its prior the first value is %v, want %v", got, want)
		}
	}
	if first("with", "strong", 0) == first("with", "strong", 1) || first("with", "wrong", 0) == first("with", "wrong", 1) {
		t.Error("two seeds drew the same prior")
	}
}

func TestStartsAreSharedUnderPriorsAndSchedules(t *testing.T) {
	l := newLab(t)
	r, _ := l.bench(`{seeds: 1, budget: 19, initial: 6, workers: 2, problems: [{function: branin_mf, prior: good}],
  methods: {a: {}, b: {priors: false, schedule: none}, c: {optimizer: random, schedule: halving}}}`)
	starts := func(method string) (values []float64) {
		for _, trial := range l.stored(r, method, "branin_mf", 0).Trials {
			if trial.Round <= 6 {
				values = append(values, l.truth("branin_mf", trial, "81")[0])
			}
		}
		return slices.Sorted(slices.Values(values))
	}
	if a, b, c := starts("a"), starts("b"), starts("c"); !slices.Equal(a, b) || !slices.Equal(a, c) {
		t.Errorf("the methods started at %v, %v and %v", a, b, c)
	}
}
