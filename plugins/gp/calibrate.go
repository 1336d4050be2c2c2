package gp

import "github.com/bolab-project/bolab/internal/linalg"

// calibration returns a factor for the variance of an exact model of n measured rows, that makes its intervals
// truer. The likelihood's variance is too wide for a kernel that is rougher than the outcome, and too
// narrow by as much as the hyperparameters have fitted these very rows.
func (m *model) calibration(n int) float64 {
	const mostLeftOut = 320
	count := min(n, mostLeftOut)
	row := func(k int) int { return k * n / count }
	units := linalg.New(m.factor.Rows, count)
	for k := range count {
		units.Set(row(k), k, 1)
	}
	linalg.SolveT(m.factor, units)
	precisions := make([]float64, count)
	linalg.ColumnSquares(precisions, units)
	// Left out, a row misses its prediction by α/precision, where a variance of s²/precision is expected.
	surprise := 0.0
	for k, precision := range precisions {
		surprise += m.alpha[row(k)] * m.alpha[row(k)] / (precision * m.solution.variance * float64(count))
	}
	// Results in a cluster predict each other better than they do the rest of the space, so little is taken off.
	const least, most = 0.4, 4
	// Each fitted hyperparameter adds about 1/n to the error at a new point.
	return min(max(surprise, least), most) * (1 + min(float64(len(m.theta))/float64(min(n, exactRows)), 1))
}
