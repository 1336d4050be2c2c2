package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/significance"
	"github.com/bolab-project/bolab/internal/output"
)

// Summary describes how the runs of one method on one problem ended. Figures
// that need a value that some run lacks are NaN.
type Summary struct {
	Method, Problem string
	Runs, Failed    int
	// Empty counts the runs that ended with no feasible result, which rank last.
	Empty int
	// MeanBest, with its standard error, is in the user's sign.
	MeanBest, StandardError float64
	Best, Regret            Quartiles
	// Score is the geometric mean of the regrets, each at least [Floor].
	Score float64
	// MeanRank is the method's place by best value among the runs with the same seed.
	MeanRank float64
}

// at returns each run's best value and regret at some progress.
func at(runs []*results.Run, progress float64) (best, regret []float64) {
	best, regret = make([]float64, len(runs)), make([]float64, len(runs))
	for k, run := range runs {
		best[k], regret[k] = run.At(progress)
	}
	return best, regret
}

// SpreadAt describes the best values and regrets of runs on a problem at some
// progress, which is in the problem's unit and at most its horizon.
func SpreadAt(runs []*results.Run, p results.Problem, progress float64) (best, regret Quartiles) {
	bests, regrets := at(runs, progress)
	return quartiles(bests, p.Maximize()), quartiles(regrets, false)
}

// Summarize returns a summary of each method on a problem, in the order of r.Methods.
func Summarize(r *results.Results, p results.Problem) []Summary {
	summaries := make([]Summary, len(r.Methods))
	losses := make([][]float64, r.Seeds.Count) // by seed and method
	for m, method := range r.Methods {
		runs := r.Runs(method.Name, p.Name)
		best, regret := at(runs, p.Horizon())
		s := Summary{
			Method: method.Name, Problem: p.Name, Runs: len(runs),
			MeanBest: mean(best), StandardError: standardError(best), Score: score(regret),
		}
		s.Best, s.Regret = SpreadAt(runs, p, p.Horizon())
		for k, run := range runs {
			losses[k] = append(losses[k], loss(best[k], p.Maximize()))
			if math.IsNaN(best[k]) {
				s.Empty++
			}
			if run.Ending == results.Failed {
				s.Failed++
			}
		}
		summaries[m] = s
	}
	for _, rivals := range losses {
		ranks, _ := significance.Ranks(rivals)
		for m, rank := range ranks {
			summaries[m].MeanRank += rank
		}
	}
	for m := range summaries {
		summaries[m].MeanRank /= float64(r.Seeds.Count)
	}
	return summaries
}

// SummaryRecords returns a record for each method and problem, in order of their names.
func SummaryRecords(r *results.Results) output.Records {
	var all []Summary
	for _, p := range r.Problems {
		all = append(all, Summarize(r, p)...)
	}
	slices.SortFunc(all, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Problem, b.Problem))
	})
	records := output.Records{Columns: output.Columns(
		"method", "problem", "runs", "failed_runs", "mean_best", "mean_best_se", "median_best", "median_regret", "score", "mean_rank", "empty_runs")}
	for _, s := range all {
		records.Add(s.Method, s.Problem, s.Runs, s.Failed, s.MeanBest, s.StandardError, s.Best.Median, s.Regret.Median, s.Score, s.MeanRank, s.Empty)
	}
	return records
}
