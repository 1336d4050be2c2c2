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
	file, further := sheet.NewWriter(w), r.furtherColumns()
	row := []string{"method", "problem", "seed", "evaluation", "value", "best", "regret", "observed", "feasible", "state", "round", "cost"}
	for _, c := range further {
		row = append(row, c.name)
	}
	file.Write(row...)
	for series, run := range r.All() {
		seed := strconv.Itoa(run.Seed)
		for i, t := range run.Trials {
			feasible, state := strconv.FormatBool(t.Feasible()), "complete"
			if t.Failure != "" {
				feasible, state = "", "failed"
			}
			row = append(row[:0], series.Method, series.Problem, seed, strconv.Itoa(i+1), cell(element(t.Value, 0)), cell(float64(t.Best)),
				cell(float64(t.Regret)), cell(element(t.Observed, 0)), feasible, state, strconv.Itoa(t.Round), cell(t.Cost))
			for _, c := range further {
				row = append(row, cell(c.of(t)))
			}
			file.Write(row...)
		}
	}
	return file.Flush()
}

// column is one of trials.csv that only some experiments have.
type column struct {
	name string
	of   func(Trial) float64
}

func (l Lock) furtherColumns() (columns []column) {
	objectives, fidelity := 1, false
	for _, p := range l.Problems {
		objectives, fidelity = max(objectives, len(p.Objectives)), fidelity || p.Fidelity.Name != ""
	}
	for k := 1; k < objectives; k++ {
		columns = append(columns,
			column{"value_" + strconv.Itoa(k+1), func(t Trial) float64 { return element(t.Value, k) }},
			column{"observed_" + strconv.Itoa(k+1), func(t Trial) float64 { return element(t.Observed, k) }})
	}
	if fidelity {
		columns = append(columns, column{"fidelity", func(t Trial) float64 { return cmp.Or(t.Fidelity, math.NaN()) }})
	}
	if l.Workers > 0 {
		columns = append(columns, column{"clock", func(t Trial) float64 { return t.Clock }})
	}
	return columns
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

// element returns values[k], or NaN if there is none.
func element(values []float64, k int) float64 {
	if k >= len(values) {
		return math.NaN()
	}
	return values[k]
}
