package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/output"
)

// Standing is how one method did on all the problems.
type Standing struct {
	Method string
	// Score is the geometric mean of the scores on the problems whose optimum
	// is known. It is NaN if there is none, or if a run on one has no value.
	Score    float64
	MeanRank float64
	// BestPlace and WorstPlace bound the places that the tests between methods leave to it.
	BestPlace, WorstPlace int
	SecondsPerSuggestion  float64
	Runs, Failed          int
	// Empty counts the runs that ended with no feasible result.
	Empty int
	// Saving is nil unless the experiment has a baseline.
	Saving *Estimate
}

// Ranking holds each method's standing, best first.
type Ranking []Standing

// Scored returns the number of problems that count towards a score.
func Scored(r *results.Results) (n int) {
	for _, p := range r.Problems {
		if p.Optimum != nil {
			n++
		}
	}
	return n
}

// Rank orders the methods by score if that covers every problem, and otherwise by mean rank.
func Rank(r *results.Results) Ranking {
	summaries := make([][]Summary, len(r.Methods)) // by method and problem
	for _, p := range r.Problems {
		for m, s := range Summarize(r, p) {
			summaries[m] = append(summaries[m], s)
		}
	}
	ranking, tests := make(Ranking, len(r.Methods)), Compare(r)
	for m, method := range r.Methods {
		ranking[m] = standing(r, method.Name, summaries[m])
		ranking[m].BestPlace, ranking[m].WorstPlace = tests.Places(method.Name)
	}
	byScore := Scored(r) == len(r.Problems)
	slices.SortFunc(ranking, func(a, b Standing) int {
		if order := cmp.Compare(loss(a.Score, false), loss(b.Score, false)); byScore && order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.MeanRank, b.MeanRank), cmp.Compare(a.Method, b.Method))
	})
	return ranking
}

func standing(r *results.Results, method string, summaries []Summary) Standing {
	s := Standing{Method: method, Score: math.NaN()}
	var scores []float64
	seconds, suggestions := 0.0, 0
	for i, p := range r.Problems {
		if p.Optimum != nil {
			scores = append(scores, summaries[i].Score)
		}
		s.MeanRank += summaries[i].MeanRank
		s.Runs += summaries[i].Runs
		s.Failed += summaries[i].Failed
		s.Empty += summaries[i].Empty
		for _, run := range r.Runs(method, p.Name) {
			suggesting, _ := run.Times()
			seconds, suggestions = seconds+suggesting, suggestions+len(run.Trials)
		}
	}
	if len(scores) > 0 {
		s.Score = score(scores)
	}
	if r.Baseline != "" {
		s.Saving = new(Saving(r, method, r.Baseline))
	}
	s.MeanRank /= float64(len(r.Problems))
	s.SecondsPerSuggestion = seconds / float64(suggestions)
	return s
}

// Place returns the method's place, or the range of those that it ties for.
func (s Standing) Place() string {
	if s.BestPlace == s.WorstPlace {
		return fmt.Sprint(s.BestPlace)
	}
	return fmt.Sprint(s.BestPlace, " to ", s.WorstPlace)
}

// Records returns a record for each method.
func (r Ranking) Records() output.Records {
	records := output.Records{Columns: []output.Column{
		{Name: "method"}, {Name: "score", Digits: 3}, {Name: "mean_rank", Digits: 3}, {Name: "place"},
		{Name: "ms_per_suggestion", Digits: 2}, {Name: "runs"}, {Name: "failed_runs"},
	}}
	if r[0].Saving != nil {
		for _, name := range []string{"saving", "saving_low", "saving_high"} {
			records.Columns = append(records.Columns, output.Column{Name: name, Digits: 3})
		}
	}
	for _, s := range r {
		cells := []any{s.Method, s.Score, s.MeanRank, s.Place(), 1000 * s.SecondsPerSuggestion, s.Runs, s.Failed}
		if s.Saving != nil {
			cells = append(cells, s.Saving.Value, s.Saving.Low, s.Saving.High)
		}
		records.Add(cells...)
	}
	return records
}

// Note says how runs with no feasible result were counted, if there are any.
func (r Ranking) Note() string {
	var counts []string
	for _, s := range r {
		if s.Empty > 0 {
			counts = append(counts, fmt.Sprintf("%d of %d by %s", s.Empty, s.Runs, s.Method))
		}
	}
	if counts == nil {
		return ""
	}
	return "Some runs ended with no feasible result: " + strings.Join(counts, ", ") +
		". Each ranks below every run that has one, and leaves its method without a score on that problem."
}

// Failure returns an error if any run failed.
func (r Ranking) Failure() error {
	runs, failed := 0, 0
	for _, s := range r {
		runs, failed = runs+s.Runs, failed+s.Failed
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d runs failed, and count as far as they got; the same command tries them again", failed, runs)
	}
	return nil
}
