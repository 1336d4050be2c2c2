package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// summary stands in for many results. It takes the residuals of a [projection]
// to be independent, as FITC does (Snelson and Ghahramani, 2006), so that
//
//	zᵢ = vᵢ·w + noise of variance λᵢ = residualᵢ + noiseᵢ
//
// All that the results then say of f is in the weighted least-squares estimate
// of u, whose error has the covariance GᵀG, where
//
//	G = C⁻ᵀU,  CᵀC = Σ vᵢvᵢᵀ/λᵢ
//
// So a model can treat that estimate as results at the inducing points, with
// the noise blur + GᵀG. The zero summary has no rows.
type summary struct {
	projection
	// These, and the points, are what it was made from.
	key   summaryKey
	theta []float64
	noise []float64

	// weights holds 1/√λᵢ.
	weights []float64
	// precision is C, and root is G.
	precision, root linalg.Matrix
	// ones and latest are the compressed forms of a constant and of latestOf.
	ones, latest, latestOf []float64
}

type summaryKey struct {
	size int
	seed core.Seed
}

// rows returns the number of results that it stands in for.
func (s *summary) rows() int { return len(s.weights) }

// update makes s the summary of results at the given points, and reports
// whether that is the one that it already was.
func (s *summary) update(l *layout, theta []float64, points core.Points, noise []float64, key summaryKey) (same bool, err error) {
	projected := key == s.key && slices.Equal(theta, s.theta) && samePoints(points, s.points)
	if projected && slices.Equal(noise, s.noise) {
		return true, nil
	}
	if !projected {
		err = s.project(l, theta, points, key.size, key.seed)
	}
	if err == nil {
		err = s.weigh(noise)
	}
	if s.key, s.theta, s.noise = key, theta, noise; err != nil {
		*s = summary{}
	}
	return false, err
}

func (s *summary) weigh(noise []float64) error {
	s.weights = make([]float64, len(noise))
	for i, residual := range s.residuals {
		s.weights[i] = 1 / math.Sqrt(residual+noise[i])
	}
	m := s.inducing.Len()
	s.root.Reshape(m, m)
	sum := s.root // until it is needed for G
	sum.Zero()
	const height = 192
	panel := linalg.New(height, m)
	for from := 0; from < len(noise); from += height {
		count := min(height, len(noise)-from)
		for i := range count {
			s.row(panel.Row(i), from+i, s.weights[from+i])
		}
		linalg.AddGram(sum, panel.View(0, 0, count, m))
	}
	// The results may say nothing of some directions of w. Beside its prior's precision of 1 this ridge is slight.
	ridge := slices.Repeat([]float64{1e-4}, m)
	for j := range ridge {
		ridge[j] += float64(1e-12 * sum.At(j, j))
	}
	s.precision.Reshape(m, m)
	err := withJitter(ridge, func() bool {
		s.precision.CopyFrom(sum)
		addDiagonal(s.precision, ridge, 0)
		return linalg.Cholesky(s.precision, 0)
	})
	if err != nil {
		return err
	}
	s.root.Zero()
	for i := range m {
		copy(s.root.Row(i)[i:], s.factor.Row(i)[i:])
	}
	linalg.SolveT(s.precision, s.root)
	s.ones, s.latestOf = s.leastSquares(ones(s.rows())), nil
	return nil
}

// leastSquares returns the weighted residuals of the fit to the summarised rows' z, and then the estimate of u.
func (s *summary) leastSquares(z []float64) []float64 {
	m := s.inducing.Len()
	answer, w, v := make([]float64, len(z)+m), make([]float64, m), make([]float64, m)
	for i, weight := range s.weights {
		s.row(v, i, weight)
		linalg.Axpy(weight*z[i], v, w)
	}
	linalg.SolveTVec(s.precision, w)
	linalg.MulAdd(rowVector(answer[len(z):]), rowVector(w), s.root)
	linalg.SolveVec(s.precision, w)
	for i, weight := range s.weights {
		s.row(v, i, 1)
		answer[i] = weight * (z[i] - linalg.Dot(v, w))
	}
	return answer
}

// compress returns z, and as many ones, with the entries of the summarised rows
// replaced by their [summary.leastSquares].
func (s *summary) compress(z []float64) (values, constant []float64) {
	n := s.rows()
	if n == 0 {
		return z, ones(len(z))
	}
	// A fit with assumed rows repeats the one before it.
	if !floats.Same(z[:n], s.latestOf) {
		s.latestOf, s.latest = z[:n], s.leastSquares(z[:n])
	}
	return slices.Concat(s.latest, z[n:]), slices.Concat(s.ones, ones(len(z)-n))
}
