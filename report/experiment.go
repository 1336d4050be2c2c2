package report

import (
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
)

// experiment holds what several parts of the report need.
type experiment struct {
	*results.Results
	keys []figure.Key // by method

	// whole is the results less the problems that lack a run. Methods are only
	// compared on those, since a run that was not made says nothing of its method.
	whole *results.Results
	// The rest is of whole, and unset if that has no problem.
	ranking   stats.Ranking
	tests     stats.Comparison
	byProblem []stats.Comparison
	// scores is by method, and nil if no optimum is known.
	scores []stats.Curve
}

// Experiment returns the report of r, from which runs may be missing.
func Experiment(r *results.Results) *page.Page {
	e := analyse(r)
	p := &page.Page{Title: r.Name, Subtitle: e.outline()}
	compared := len(e.whole.Problems) > 0
	if compared {
		e.addRanking(p.Section("Ranking"))
	}
	e.addProblems(p.Section("Problems"))
	if compared && len(r.Methods) > 1 {
		e.addTests(p.Section("Significance"))
	}
	if compared {
		e.addTargets(p.Section("Targets"))
	}
	e.addTime(p.Section("Time"))
	p.Warnings = e.addTrouble(p.Section(troubleTitle))
	e.addSetup(p.Section("What was run"))
	return p
}

func analyse(r *results.Results) *experiment {
	e := &experiment{Results: r, whole: r.Whole()}
	for i, m := range r.Methods {
		e.keys = append(e.keys, figure.Key{Name: m.Name, Style: figure.StyleOf(i)})
	}
	if len(e.whole.Problems) == 0 {
		return e
	}
	e.ranking, e.tests = stats.Rank(e.whole), stats.Compare(e.whole)
	for _, p := range e.whole.Problems {
		e.byProblem = append(e.byProblem, stats.CompareOn(e.whole, p))
	}
	if scored := stats.ScoredProblems(e.whole); len(scored) > 0 {
		e.scores = e.scoreCurves(stats.ByProgress(scored...))
	}
	return e
}

// eachMethod returns a curve for each method.
func (e *experiment) eachMethod(curve func(m int, name string) stats.Curve) []stats.Curve {
	curves := make([]stats.Curve, len(e.Methods))
	for m, method := range e.Methods {
		curves[m] = curve(m, method.Name)
	}
	return curves
}

func (e *experiment) scoreCurves(axis stats.Axis) []stats.Curve {
	design := stats.ScoreDesign(e.whole)
	return e.eachMethod(func(_ int, name string) stats.Curve { return stats.ScoreCurve(e.whole, name, design, axis) })
}

// indexOf returns that of a method in e.Methods.
func (e *experiment) indexOf(method string) int {
	return slices.IndexFunc(e.Methods, func(m results.Method) bool { return m.Name == method })
}

// byScore reports whether the ranking is in order of score.
func (e *experiment) byScore() bool { return stats.Scored(e.whole) == len(e.whole.Problems) }
