package results

import (
	"cmp"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/bolab-project/bolab/internal/sheet"
)

// All yields the runs in order of method's name, problem's name and seed.
func (r *Results) All() iter.Seq2[Series, *Run] {
	sorted := slices.SortedFunc(slices.Values(r.Series), func(a, b Series) int {
		return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Problem, b.Problem))
	})
	return func(yield func(Series, *Run) bool) {
		for _, series := range sorted {
			for _, run := range r.runs[series.ID] {
				if run != nil && !yield(series, run) {
					return
				}
			}
		}
	}
}

// WriteTrials writes a row of CSV for each evaluation. Equal experiments give equal bytes.
func (r *Results) WriteTrials(w io.Writer) error {
	file := sheet.NewWriter(w)
	file.Write("method", "problem", "seed", "evaluation", "value", "best", "regret", "observed", "feasible", "state", "round", "cost")
	for series, run := range r.All() {
		seed := strconv.Itoa(run.Seed)
		for i, t := range run.Trials {
			feasible, state := "true", "complete"
			if t.Failure != "" {
				feasible, state = "", "failed"
			}
			file.Write(series.Method, series.Problem, seed, strconv.Itoa(i+1), firstCell(t.Value), cell(float64(t.Best)), cell(float64(t.Regret)),
				firstCell(t.Observed), feasible, state, strconv.Itoa(t.Round), "1")
		}
	}
	return file.Flush()
}

// WriteTimings writes a row of CSV for each run.
func (r *Results) WriteTimings(w io.Writer) error {
	file := sheet.NewWriter(w)
	file.Write("method", "problem", "seed", "ending", "evaluations", "seconds", "suggesting_seconds", "evaluating_seconds", "seconds_per_suggestion")
	seconds := func(x float64) string { return cell(math.Round(x*1e9) / 1e9) }
	for series, run := range r.All() {
		suggesting, evaluating := run.Times()
		file.Write(series.Method, series.Problem, strconv.Itoa(run.Seed), string(run.Ending), strconv.Itoa(len(run.Trials)),
			seconds(run.Seconds), seconds(suggesting), seconds(evaluating), seconds(suggesting/float64(len(run.Trials))))
	}
	return file.Flush()
}

func cell(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return sheet.FormatNumber(x)
}

func firstCell(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	return cell(values[0])
}
