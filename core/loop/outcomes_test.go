package loop_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/optimizer"
	"github.com/bolab-project/bolab/plugins/randomforest"
)

// inDisc minimises x + y in a disc that covers under 1% of the square.
func inDisc(s space.Setting) []float64 {
	return []float64{s[0] + s[1], math.Hypot(s[0]-0.7, s[1]-0.8) - 0.05}
}

const discOptimum = 1.5 - 0.05*math.Sqrt2

var discTask = loop.Task{Space: square, Constraints: []string{"disc"}}

// twoBowls has the segment between the bowls' centres as its Pareto set.
func twoBowls(s space.Setting) []float64 {
	return []float64{squared(s[0]-0.2) + squared(s[1]-0.2), squared(s[0]-0.8) + squared(s[1]-0.8)}
}

var bowlsTask = loop.Task{Space: square, Objectives: []loop.Objective{{Name: "a"}, {Name: "b"}}}

func TestSeeksAFeasiblePointAndThenTheBest(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		for _, batch := range []int{1, 4} {
			l := inRounds(t, must(loop.New(discTask, method())), inDisc, 1, 1)
			if l.Best() != -1 || must(l.Recommend(t.Context())) != -1 || len(l.Front()) != 0 {
				t.Fatalf("the infeasible trial %v counts as the best", l.Trials()[0])
			}
			inRounds(t, l, inDisc, 48/batch, batch)
			if l.Best() < 0 {
				t.Fatalf("batches of %d found nothing feasible", batch)
			}
			if best := l.Trials()[l.Best()].Outcomes; best[1] > 0 || best[0] > discOptimum+0.02 {
				t.Errorf("batches of %d end at %v, want a feasible %v", batch, best, discOptimum)
			}
		}
	})
}

func TestAConstraintThatWasNotMeasured(t *testing.T) {
	l := must(loop.New(discTask, bolab.DefaultMethod()))
	for i := range 6 {
		x := float64(i) / 6
		must(l.Add(loop.Trial{Setting: space.Setting{x, x}, Status: core.Complete, Outcomes: []float64{2 * x, math.NaN()}}))
	}
	if l.Best() != -1 {
		t.Errorf("trial %d counts as feasible", l.Best())
	}
	if inRounds(t, l, inDisc, 30, 1); l.Best() < 6 {
		t.Errorf("the best trial is %d", l.Best())
	}
}

func TestALuckyConstraintIsNotRecommended(t *testing.T) {
	line := must(space.New(space.Float("x", 0, 1)))
	l := must(loop.New(loop.Task{Space: line, Constraints: []string{"x >= 0.5"}, Noisy: true}, bolab.DefaultMethod()))
	rng := core.Seed(2).Rand()
	for i := range 60 {
		x := float64(i) / 60
		must(l.Add(loop.Trial{Setting: space.Setting{x}, Status: core.Complete, Outcomes: []float64{x, 0.5 - x + 0.15*rng.NormFloat64()}}))
	}
	lucky, recommended := l.Trials()[l.Best()].Setting[0], l.Trials()[must(l.Recommend(t.Context()))].Setting[0]
	if lucky >= 0.5 || recommended < 0.5 || recommended > 0.7 {
		t.Errorf("the best measurement is at %v and the recommendation at %v, want the second alone a little above 0.5", lucky, recommended)
	}
}

func hypervolume(l *loop.Loop) float64 {
	var front [][]float64
	for _, i := range l.Front() {
		front = append(front, l.Trials()[i].Outcomes[:2])
	}
	return pareto.Hypervolume(front, []float64{0.72, 0.72})
}

func TestSpreadsAlongTheFront(t *testing.T) {
	// The front is √a + √b = √0.72.
	const greatest = 0.72 * 0.72 * 5 / 6
	for name, method := range map[string]loop.Method{
		"ehvi": bolab.DefaultMethodFor(2), "parego": bolab.DefaultMethodFor(5),
	} {
		for _, batch := range []int{1, 5} {
			l := inRounds(t, must(loop.New(bowlsTask, method)), twoBowls, 40/batch, batch)
			if share := hypervolume(l) / greatest; share < 0.94 || share > 1 {
				t.Errorf("%s in batches of %d reaches %.3f of the greatest hypervolume", name, batch, share)
			}
		}
	}
}

func TestAReferenceNarrowsTheFront(t *testing.T) {
	task := loop.Task{Space: square, Objectives: []loop.Objective{{Name: "a", Reference: new(0.1)}, {Name: "b", Maximize: true}}}
	l := inRounds(t, must(loop.New(task, bolab.DefaultMethodFor(2))), func(s space.Setting) []float64 {
		y := twoBowls(s)
		return []float64{y[0], -y[1]}
	}, 30, 1)
	for _, trial := range l.Trials()[15:] {
		if trial.Outcomes[0] > 0.1 {
			t.Errorf("%v is beyond the reference", trial.Outcomes)
		}
	}
}

func TestTheFrontIsFeasible(t *testing.T) {
	task := bowlsTask
	task.Constraints = []string{"x >= 0.5"}
	l := inRounds(t, must(loop.New(task, bolab.DefaultMethodFor(2))), func(s space.Setting) []float64 {
		return append(twoBowls(s), 0.5-s[0])
	}, 30, 1)
	if front := l.Front(); len(front) < 15 || slices.ContainsFunc(front, func(i int) bool { return l.Trials()[i].Setting[0] < 0.5 }) {
		t.Errorf("the front is %v, want many trials, all feasible", front)
	}
}

func TestBatchesByConditioningSpreadOut(t *testing.T) {
	method := bolab.DefaultMethod()
	method.Batch = loop.Conditioning
	l := inRounds(t, must(loop.New(loop.Task{Space: braninBox}, method)), single(branin), 3, 4)
	if gap := leastGap(inRounds(t, l, single(branin), 1, 4).Trials()[12:]); gap < 0.1 {
		t.Errorf("two points of a batch are %v apart", gap)
	}
	inRounds(t, l, single(branin), 7, 4)
	if best := l.Trials()[l.Best()].Outcomes[0]; best > 0.01 {
		t.Errorf("the regret is %v", best)
	}
}

func TestCostAwareSearchSpendsLess(t *testing.T) {
	// Branin has an optimum at each end of x, and one end costs 100 times as much.
	spent := func(aware bool) (sum float64) {
		for seed := range core.Seed(4) {
			method := bolab.DefaultMethod()
			method.CostAware = aware
			l := must(loop.New(loop.Task{Space: braninBox, Seed: seed, Costs: true}, method))
			for range 35 {
				next := must(l.Ask(t.Context()))
				trial := result(branin(next.Setting), next.Setting...)
				trial.Suggested, trial.Cost = true, math.Pow(100, (next.Setting[0]+5)/15)
				if err := l.Update(next.Index, trial); err != nil {
					t.Fatal(err)
				}
			}
			if best := l.Trials()[l.Best()].Outcomes[0]; best > 0.05 {
				t.Errorf("the regret is %v", best)
			}
			sum += l.Spent()
		}
		return sum
	}
	if plain, aware := spent(false), spent(true); aware > 0.7*plain {
		t.Errorf("spent %v, against %v without regard to cost", aware, plain)
	}
}

func TestMethodsThatCannotWorkAreRefused(t *testing.T) {
	changed := func(method loop.Method, change func(*loop.Method)) loop.Method {
		change(&method)
		return method
	}
	plain := loop.Task{Space: square}
	for _, c := range []struct {
		task   loop.Task
		method loop.Method
		want   string
	}{
		{bowlsTask, textbook(), `2 objectives needs the capability "objectives"`},
		{bowlsTask, loop.Method{Optimizer: optimizer.CMAES{}}, `"objectives", which the optimizer`},
		{bowlsTask, changed(bolab.DefaultMethodFor(2), func(m *loop.Method) { m.TrustRegion = true }), "trust region"},
		{plain, changed(textbook(), func(m *loop.Method) { m.CostAware = true }), "measure their cost"},
		{plain, loop.Method{Surrogate: randomforest.NewForest(), Acquisition: acquisition.EI{}, Batch: loop.Conditioning}, `"covariance"`},
		{plain, loop.Method{Schedule: loop.Schedule{Eta: 1}}, "eta"},
		{loop.Task{Space: square, Fidelity: "y"}, textbook(), "log scale"},
		{loop.Task{Space: square, Priors: []loop.Prior{{Parameter: "z"}}}, textbook(), `"z"`},
		{loop.Task{Space: square, Priors: []loop.Prior{{Parameter: "x", Center: 2}}}, textbook(), "out of range"},
		{loop.Task{Space: must(space.New(space.Choice("x", "a", "b"))), Priors: []loop.Prior{{Parameter: "x", Center: 0.5}}}, textbook(), "out of range"},
		{loop.Task{Space: must(curveTask.Space.Constrain("x < epochs")), Fidelity: "epochs"}, textbook(), "nor a constraint"},
	} {
		if _, err := loop.New(c.task, c.method); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestEveryKindOfTaskResumesExactly(t *testing.T) {
	withPrior := loop.Task{Space: braninBox, Priors: []loop.Prior{{Parameter: "x", Center: 3}}}
	for name, c := range map[string]struct {
		task loop.Task
		f    outcomes
	}{"constraint": {discTask, inDisc}, "objectives": {bowlsTask, twoBowls}, "prior": {withPrior, single(branin)}, "fidelity": {curveTask, learningCurve}} {
		method := func() loop.Method { return bolab.DefaultMethodFor(len(c.task.Objectives)) }
		whole, broken := inRounds(t, must(loop.New(c.task, method())), c.f, 10, 3), must(loop.New(c.task, method()))
		for range 10 {
			broken = resume(broken, c.task, method())
			must(broken.Recommend(t.Context()))
			inRounds(t, broken, c.f, 1, 3)
		}
		if !slices.Equal(keys(whole), keys(broken)) {
			t.Errorf("%s: a resumed run differs", name)
		}
	}
}

func TestFollowsACurvedBoundary(t *testing.T) {
	// The objective falls very slowly along the boundary of a ball, towards x = (0.5, 0, 0).
	box := must(space.New(space.Float("x", 0, 1), space.Float("y", 0, 1), space.Float("z", 0, 1)))
	f := func(s space.Setting) []float64 {
		radius := math.Sqrt(squared(s[0]) + squared(s[1]) + squared(s[2]))
		return []float64{radius + 0.02*(s[1]+s[2]), 0.5 - radius}
	}
	for seed := range core.Seed(3) {
		l := inRounds(t, must(loop.New(loop.Task{Space: box, Seed: seed, Constraints: []string{"ball"}}, bolab.DefaultMethod())), f, 45, 1)
		if best := l.Trials()[l.Best()]; best.Outcomes[0] > 0.5005 {
			t.Errorf("the best trial is %v", best)
		}
	}
}

func TestAConstraintThatIsZeroWhenMet(t *testing.T) {
	line := must(space.New(space.Float("x", 0, 1)))
	for name, excess := range map[string]func(x float64) float64{
		"count": func(x float64) float64 { return math.Floor(x / 0.8) },
		"hinge": func(x float64) float64 { return max(x-0.8, 0) },
		"never": func(float64) float64 { return 0 },
	} {
		l := must(loop.New(loop.Task{Space: line, Constraints: []string{name}, Noisy: true}, bolab.DefaultMethod()))
		for i := range 30 {
			x := float64(i) / 30
			must(l.Add(loop.Trial{Setting: space.Setting{x}, Status: core.Complete, Outcomes: []float64{squared(x - 0.4), excess(x)}}))
		}
		if best := l.Trials()[must(l.Recommend(t.Context()))].Setting[0]; best != 0.4 {
			t.Errorf("%s: the recommendation is %v", name, best)
		}
	}
}
