package significance

import (
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// MedianBounds returns the indices, among n sorted values, of the ends of the
// percentile bootstrap interval of their median at [Level].
//
// It draws no resamples, as their limit is known: the kth lowest value of a
// resample is among the j lowest of the sample if k of its n draws are. With an
// even n the ends are those of the lower and the upper middle value, so the
// interval contains that of their mean.
func MedianBounds(n int) (low, high int) {
	middle := (n + 1) / 2
	low = sort.Search(n-1, func(i int) bool {
		draws := distuv.Binomial{N: float64(n), P: float64(i+1) / float64(n)}
		return draws.Survival(float64(middle-1)) >= Level/2
	})
	return low, n - 1 - low
}
