package insight

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
)

// Thresholds returns the values of an outcome at which a constraint on it alone turns from met to broken, if they
// are the same for all the results. It looks as far beyond those results as they are apart, or as they are large.
func Thresholds(file *spec.Study, results []study.Trial, name string) (thresholds []float64) {
	k := slices.Index(file.Outcomes.All(), name)
	low, high := math.Inf(1), math.Inf(-1)
	for _, t := range results {
		if v, ok := t.Outcomes[name]; ok {
			low, high = min(low, v), max(high, v)
		}
	}
	outcomes, reach := make([]float64, len(file.Outcomes.All())), max(high-low, math.Abs(low), math.Abs(high))
	for _, limit := range file.Limits {
		if !slices.Equal(limit.Outcomes, []int{k}) || low > high {
			continue
		}
		breaks := func(t study.Trial, value float64) bool {
			outcomes[k] = value
			return limit.Excess(t.Setting, outcomes) > 0
		}
		for _, stretch := range [][2]float64{{low - reach, low}, {low, high}, {high, high + reach}} {
			a, b := bisect(stretch[0], stretch[1], func(v float64) bool { return breaks(results[0], v) })
			if !slices.ContainsFunc(results, func(t study.Trial) bool { return breaks(t, a) == breaks(t, b) }) {
				thresholds = append(thresholds, a)
			}
		}
	}
	return thresholds
}

// bisect narrows a range to one in which a test changes its answer, if it gives different ones at the ends.
func bisect(a, b float64, test func(float64) bool) (float64, float64) {
	const halvings = 40
	for range halvings {
		if middle := a/2 + b/2; test(middle) == test(a) {
			a = middle
		} else {
			b = middle
		}
	}
	return a, b
}
