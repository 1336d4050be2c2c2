package acquisition

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/internal/linalg"
)

// jointDraws holds draws of a model's values at p fixed points, a row for each draw.
type jointDraws struct {
	// factor is U, where UᵀU is the points' covariance.
	factor linalg.Matrix
	// values is the points' mean plus normals·U.
	normals, values linalg.Matrix
}

// drawJointly draws the values at points of each objective, independently of the others.
func drawJointly(ctx context.Context, s core.Situation, points core.Points, count int) ([]jointDraws, error) {
	size := points.Len()
	normals, err := evenNormals(count, size*len(s.Objectives), s.Seed)
	if err != nil {
		return nil, err
	}
	predictions, err := predictAll(ctx, s, core.Query{X: points, Against: points})
	if err != nil {
		return nil, err
	}
	draws := make([]jointDraws, len(predictions))
	for k, p := range predictions {
		d := jointDraws{factor: linalg.New(size, size), normals: normals.View(0, k*size, count, size), values: linalg.New(count, size)}
		if err := factorise(d.factor, p); err != nil {
			return nil, err
		}
		for i := range count {
			copy(d.values.Row(i), p.Mean)
		}
		linalg.MulAdd(d.values, d.normals, d.factor)
		draws[k] = d
	}
	return draws, nil
}

// evenNormals returns rows of standard normal numbers that are spread more evenly than random ones.
func evenNormals(rows, cols int, seed core.Seed) (linalg.Matrix, error) {
	normals := linalg.New(rows, cols)
	sobol, err := design.New(design.Sobol, cols, rows, seed)
	for i := 0; i < rows && err == nil; i++ {
		for k, u := range sobol(i) {
			normals.Set(i, k, math.Sqrt2*math.Erfinv(2*u-1))
		}
	}
	return normals, err
}

// factorise stores the Cholesky factor of p's covariance, with as little added to the diagonal as will do.
func factorise(factor linalg.Matrix, p core.Prediction) error {
	size, largest := len(p.Mean), slices.Max(p.Std)
	for jitter := 1e-9*largest*largest + 1e-15; jitter < 1+largest*largest; jitter *= 10 {
		for i := range size {
			copy(factor.Row(i), p.Cov[i*size:])
			factor.Row(i)[i] += jitter
		}
		if linalg.Cholesky(factor, 0) {
			for i := range size {
				clear(factor.Row(i)[:i])
			}
			return nil
		}
	}
	return errors.New("the model's covariance is not positive definite")
}

// conditioned is the belief about m points once a draw is taken as true.
type conditioned struct {
	draws jointDraws
	// means has a row per draw. The deviations are the same for every draw.
	means linalg.Matrix
	std   []float64
	// priorStd holds the deviations before, and loadings is U⁻ᵀ times the covariances with the fixed points.
	priorStd []float64
	loadings linalg.Matrix
}

// leastShare is the share of a variance that conditioning must leave, as rounding blurs what is below it.
const leastShare = 1e-8

// condition takes a prediction against the draws' points.
func (d jointDraws) condition(p core.Prediction) conditioned {
	m, size := len(p.Mean), d.factor.Rows
	c := conditioned{draws: d, means: linalg.New(d.normals.Rows, m), std: make([]float64, m), priorStd: p.Std, loadings: linalg.New(size, m)}
	for i, cov := range p.Cov {
		c.loadings.Set(i%size, i/size, cov)
	}
	linalg.SolveT(d.factor, c.loadings)
	for i := range c.means.Rows {
		copy(c.means.Row(i), p.Mean)
	}
	linalg.MulAdd(c.means, d.normals, c.loadings)
	linalg.ColumnSquares(c.std, c.loadings)
	for j, std := range p.Std {
		c.std[j] = math.Sqrt(max(std*std-c.std[j], 0) + leastShare*std*std + 1e-80)
	}
	return c
}

// partials turns derivatives by the conditioned means and deviations into those by the prediction.
func (c conditioned) partials(byMeans linalg.Matrix, byStd []float64) core.Partials {
	m, size := len(c.std), c.loadings.Rows
	d := core.Partials{Mean: make([]float64, m), Std: make([]float64, m), Cov: make([]float64, m*size)}
	for i := range byMeans.Rows {
		linalg.Axpy(1, byMeans.Row(i), d.Mean)
	}
	byLoadings := linalg.New(size, m)
	for j, std := range c.std {
		prior := c.priorStd[j]
		if std*std < 1.5*leastShare*prior*prior {
			d.Std[j] = byStd[j] * math.Sqrt(leastShare)
			continue
		}
		d.Std[j] = byStd[j] * (1 + leastShare) * prior / std
		for k := range size {
			byLoadings.Set(k, j, -byStd[j]*c.loadings.At(k, j)/std)
		}
	}
	linalg.MulAddT(byLoadings, c.draws.normals, byMeans)
	linalg.Solve(c.draws.factor, byLoadings)
	for i := range d.Cov {
		d.Cov[i] = byLoadings.At(i%size, i/size)
	}
	return d
}
