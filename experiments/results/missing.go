package results

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
)

// Whole returns r less the problems that lack a run. Methods can be compared
// only on those, since a run that was not made says nothing of its method.
func (r *Results) Whole() *Results {
	whole := *r
	whole.Problems = slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool {
		return slices.ContainsFunc(r.Methods, func(m Method) bool { return slices.Contains(r.Runs(m.Name, p.Name), nil) })
	})
	return &whole
}

// Failures counts the runs that failed.
func (r *Results) Failures() (n int) {
	for _, series := range r.Series {
		for _, run := range r.Runs(series.Method, series.Problem) {
			if run != nil && run.Ending == Failed {
				n++
			}
		}
	}
	return n
}

// Missing returns an error that names the runs that r lacks, or nil if it has them all.
func (r *Results) Missing() error {
	const mostLines, mostSeeds = 40, 20
	var lines []string
	count := 0
	for _, series := range r.Series {
		var seeds []string
		for k, run := range r.Runs(series.Method, series.Problem) {
			if run == nil {
				seeds = append(seeds, strconv.Itoa(r.Seeds.From+k))
			}
		}
		which := "seeds "
		if count += len(seeds); len(seeds) == 1 {
			which = "seed "
		}
		if seeds != nil {
			lines = append(lines, output.Harmless(series.Method+" on "+series.Problem)+": "+which+abridge(seeds, mostSeeds, ", "))
		}
	}
	if count == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d runs are missing:\n  %s", count, len(r.Series)*r.Seeds.Count, abridge(lines, mostLines, "\n  "))
}

func abridge(items []string, most int, separator string) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, separator)
}
