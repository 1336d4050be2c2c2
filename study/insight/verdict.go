package insight

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bolab-project/bolab/study/spec"
)

func skill(held []Held) float64 {
	var values []float64
	for _, h := range held {
		values = append(values, h.Measured, h.Median, h.guess)
	}
	var model, guess float64
	for v := range slices.Chunk(rescaled(values), 3) {
		model, guess = model+(v[1]-v[0])*(v[1]-v[0]), guess+(v[2]-v[0])*(v[2]-v[0])
	}
	if model == guess {
		return 0
	}
	return 1 - model/guess
}

func correlation(file *spec.Study, held []Held) float64 {
	measured, predicted := make([]float64, len(held)), make([]float64, len(held))
	rungs := map[int][]int{}
	for i, h := range held {
		rung := rungOf(file, h.Trial)
		rungs[rung] = append(rungs[rung], i)
	}
	for _, members := range rungs {
		centredRanks(measured, members, func(i int) float64 { return held[i].Measured })
		centredRanks(predicted, members, func(i int) float64 { return held[i].Median })
	}
	if r := stat.Correlation(measured, predicted, nil); !math.IsNaN(r) {
		return r
	}
	return 0
}

// centredRanks stores for each member the share of them that have a lower value, less the share that have a higher one.
func centredRanks(ranks []float64, members []int, value func(int) float64) {
	sorted := make([]float64, len(members))
	for k, i := range members {
		sorted[k] = value(i)
	}
	slices.Sort(sorted)
	for _, i := range members {
		lower, _ := slices.BinarySearch(sorted, value(i))
		notHigher, _ := slices.BinarySearch(sorted, math.Nextafter(value(i), math.Inf(1)))
		ranks[i] = float64(lower+notHigher-len(sorted)) / float64(len(sorted))
	}
}

// Verdict says whether a model is better than the mean.
type Verdict int

// The verdicts.
const (
	// Untested means that there are too few settings to tell.
	Untested Verdict = iota
	// NoBetter means that the model is not.
	NoBetter
	// OrderOnly means that its errors are no smaller, but that it does put the results in order.
	OrderOnly
	// Unproven means that its errors are smaller, but that luck could explain it.
	Unproven
	// Better means that its errors are smaller, and that it orders the results better than luck would.
	Better
)

// Verdict judges luck by ranks, because a few extreme results can decide a squared error. Two near results
// predict each other, so their luck counts twice, and Fisher's transform of the correlation has twice its usual variance.
func (c Check) Verdict() Verdict {
	const leastSkill, chance = 0.05, 0.01
	if c.Folds == 0 {
		return Untested
	}
	luck := math.Tanh(distuv.UnitNormal.Quantile(1-chance) * math.Sqrt(2/float64(c.Settings-3)))
	switch skilled, ordered := c.Skill > leastSkill, c.Correlation > luck; {
	case skilled && ordered:
		return Better
	case skilled:
		return Unproven
	case ordered:
		return OrderOnly
	}
	return NoBetter
}

// IsInside reports whether the result lies in the central interval that was to hold it with a probability.
func (h Held) IsInside(probability float64) bool { return math.Abs(h.Below-0.5) <= probability/2 }

// Coverage returns the share of the results that are inside such intervals.
func (c Check) Coverage(probability float64) float64 {
	inside := 0
	for _, h := range c.Held {
		if h.IsInside(probability) {
			inside++
		}
	}
	return float64(inside) / float64(len(c.Held))
}

// Chance returns the range in which [Check.Coverage] would lie at least 95 times
// in 100 if the intervals were right. It counts each setting once.
func (c Check) Chance(probability float64) (low, high float64) {
	n := float64(c.Settings)
	inside := distuv.Binomial{N: n, P: probability}
	quantile := func(p float64) float64 {
		return float64(sort.Search(c.Settings, func(k int) bool { return inside.CDF(float64(k)) >= p })) / n
	}
	return quantile(0.025), quantile(0.975)
}

// IsOverconfident reports whether the 95% intervals miss so many results that it matters, and more than chance explains.
func (c Check) IsOverconfident() bool {
	const tolerable = 0.8
	if c.Folds == 0 {
		return false
	}
	low, _ := c.Chance(0.95)
	return c.Coverage(0.95) < min(low, tolerable)
}
