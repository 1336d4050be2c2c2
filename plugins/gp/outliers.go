package gp

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/indexed"
	"github.com/bolab-project/bolab/internal/linalg"
)

const (
	// leastScreened is the fewest results that can tell an outlier from a feature of the outcome.
	leastScreened = 8
	// outlierEvidence is the log likelihood that leaving a result out must gain: about 5 deviations, and more with few results.
	outlierEvidence = 10
	// grossError is the least error that counts, as a share of the span from the best result to the
	// upper quartile. A model that is very sure is often wrong by many deviations, but not by much.
	grossError = 0.25
	// checkedCorrelation is that with a result which is near enough to contradict an outlier.
	checkedCorrelation = 0.95
	// plausibleDeviations is the most by which an unchecked result can beat its prediction, and be taken as it is.
	plausibleDeviations = 12
)

// outliers returns the measured rows of data that look like wrong readings under the given hyperparameters:
// the others predict something very different, and the nearest results do not bear them out.
func (e *evidence) outliers(l learning, data core.Data, theta []float64) (outliers []core.Outlier) {
	if !l.Robust || len(data.Y)-data.Assumed < leastScreened {
		return nil
	}
	rows := e.load(l, data, l.mostRows())
	c, w, z := e.correlation(theta), e.warp.at(theta[e.offset]), make([]float64, len(rows))
	if e.mix(&e.x, theta); !e.factorise(c, e.noises(0, len(rows), e.layout, theta)) {
		return nil
	}
	for i, y := range e.y {
		z[i] = w.apply(y)
	}
	suspects := e.suspects(z)
	if len(suspects) == 0 {
		return nil
	}
	var others []float64
	for i, y := range e.y {
		if !slices.ContainsFunc(suspects, func(s suspect) bool { return s.row == i }) {
			others = append(others, y)
		}
	}
	others = slices.Compact(slices.Sorted(slices.Values(others)))
	best, span, table := others[0], others[len(others)*3/4]-others[0], w.table(e.y)
	for _, s := range suspects {
		y, value := e.y[s.row], table.Undo(s.mean)
		support, nearest := e.neighbours(e.local(c), s, z)
		if !(math.Abs(y-value) > grossError*span) || span == 0 || support > 0.4 {
			continue
		}
		// A result that is better than expected may be a discovery, and only one nearby can deny it.
		if y < value && nearest < checkedCorrelation {
			if s.mean-z[s.row] < plausibleDeviations*s.std {
				value = y
			} else if !data.Neutral {
				value = min(value, best-grossError*span) // enough of a lead to be followed
			}
		}
		outliers = append(outliers, core.Outlier{Row: rows[s.row], Value: value})
	}
	slices.SortFunc(outliers, func(a, b core.Outlier) int { return a.Row - b.Row })
	return outliers
}

// suspect is a row, and what the rows that are not suspect predict for it.
type suspect struct {
	row       int
	mean, std float64
}

// suspects leaves out the most surprising of the factorised rows, one after another, and returns them up to the last
// that was significant. Going on past those that are not finds outliers that mask each other (Rosner, 1983).
//
// With the precision matrix P and α = Pz, leaving out row i takes αᵢ²/Pᵢᵢ off the misfit, and uuᵀ off P, where u = Pᵢ/√Pᵢᵢ.
func (e *evidence) suspects(z []float64) []suspect {
	n := len(z)
	e.inverse.Reshape(n, n)
	linalg.Inverse(e.inverse, e.factor, &e.work)
	solved := func(v []float64) []float64 {
		linalg.SolveTVec(e.factor, v)
		linalg.SolveVec(e.factor, v)
		return v
	}
	alpha, diagonal := solved(slices.Clone(z)), make([]float64, n)
	for i := range n {
		diagonal[i] = e.inverse.At(i, i)
	}
	var updates [][]float64
	var steps []float64 // u·z for each
	takeOff := func(u []float64, precision, residual float64) {
		norm := 1 / math.Sqrt(precision)
		for i := range u {
			u[i] *= norm
			diagonal[i] -= float64(u[i] * u[i])
		}
		linalg.Axpy(-residual*norm, u, alpha)
		updates, steps = append(updates, u), append(steps, residual*norm)
	}
	// The unknown mean goes in the same way.
	u := solved(ones(n))
	takeOff(u, linalg.Dot(u, ones(n)), linalg.Dot(alpha, ones(n)))

	var left []int
	misfit, significant, variance := linalg.Dot(alpha, z), 0, 0.0
	for len(left) < min(n/4, 128) {
		worst, gain := -1, 0.0
		for i, precision := range diagonal {
			if precision > 0 && alpha[i]*alpha[i] > gain*precision {
				worst, gain = i, alpha[i]*alpha[i]/precision
			}
		}
		if worst < 0 {
			break
		}
		u := make([]float64, n)
		for i := range u {
			u[i] = e.inverse.At(min(i, worst), max(i, worst))
		}
		for _, update := range updates {
			linalg.Axpy(-update[worst], update, u)
		}
		takeOff(u, diagonal[worst], alpha[worst])
		left, diagonal[worst] = append(left, worst), 0
		rest, freedom := max(misfit-gain, 1e-12*misfit), float64(n-1-len(left))
		if freedom/2*math.Log(misfit/rest) > outlierEvidence {
			significant, variance = len(left), rest/freedom
		}
		misfit = rest
	}
	return predictLeftOut(left[:significant], updates[1:], steps[1:], z, variance)
}

// predictLeftOut describes the rows that were left out. At those rows the updates
// are the Cholesky factor of the precision of their joint prediction from the rest.
func predictLeftOut(left []int, updates [][]float64, steps, z []float64, variance float64) []suspect {
	if len(left) == 0 {
		return nil
	}
	factor, residuals := linalg.New(len(left), len(left)), steps[:len(left)]
	for k := range left {
		copy(factor.Row(k), indexed.Pick(updates[k], left))
	}
	linalg.SolveVec(factor, residuals)
	suspects := make([]suspect, len(left))
	for k, row := range left {
		unit := make([]float64, len(left))
		unit[k] = 1
		linalg.SolveTVec(factor, unit)
		suspects[k] = suspect{row, z[row] - residuals[k], math.Sqrt(variance * linalg.Dot(unit, unit))}
	}
	return suspects
}

// neighbours returns how much of a suspect's surprise the other rows share, from 0 to 1 and weighted
// by their nearness, and its correlation with the nearest. Slips strike at random, but cliffs and peaks do not.
func (e *evidence) neighbours(c correlation, s suspect, z []float64) (support, nearest float64) {
	correlations, total := linalg.New(1, len(z)), 0.0
	c.evaluate(correlations, nil, e.x.byPoint.View(s.row, 0, 1, e.width()), e.x.byFeature, &e.r2)
	for i, r := range correlations.Row(0) {
		if i != s.row {
			distance := max(1-r, 1e-9)
			weight := 1 / (distance * distance)
			support += float64(weight * min(max((z[i]-s.mean)/(z[s.row]-s.mean), 0), 1))
			total, nearest = total+weight, max(nearest, r)
		}
	}
	return support / total, nearest
}

// disbelieved returns the rows of the outliers that the model does not take as they are.
func disbelieved(data core.Data, outliers []core.Outlier) (rows []int) {
	for _, outlier := range outliers {
		if outlier.Value != data.Y[outlier.Row] {
			rows = append(rows, outlier.Row)
		}
	}
	return rows
}

// without returns data less some rows.
func without(data core.Data, rows []int) core.Data {
	if len(rows) == 0 {
		return data
	}
	return subset(data, slices.DeleteFunc(sequence(len(data.Y)), func(i int) bool { return slices.Contains(rows, i) }))
}
