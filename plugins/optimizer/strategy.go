package optimizer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/internal/linalg"
)

// strategy is the search distribution N(Mean, Sigma²·C) of CMA-ES. It whitens
// steps with a Cholesky factor, and so needs no eigenvectors (Krause et al., 2016).
type strategy struct {
	Mean  []float64
	Sigma float64
	// C and its upper Cholesky factor are stored row after row.
	C, Factor []float64
	// SigmaPath and Path are the recent steps of the mean, whitened and not.
	SigmaPath, Path        []float64
	Population, Generation int
}

func newStrategy(mean []float64, sigma float64, population int) strategy {
	n := len(mean)
	identity := make([]float64, n*n)
	for i := range n {
		identity[i*n+i] = 1
	}
	return strategy{
		Mean: mean, Sigma: sigma, C: identity, Factor: slices.Clone(identity),
		SigmaPath: make([]float64, n), Path: make([]float64, n), Population: population,
	}
}

func (s *strategy) square(data []float64) linalg.Matrix {
	return linalg.Matrix{Rows: len(s.Mean), Cols: len(s.Mean), Stride: len(s.Mean), Data: data}
}

// sample draws a point of the unit cube: one inside it if a few tries find one, or else the last one clipped.
func (s *strategy) sample(rng *rand.Rand) (point []float64) {
	const tries = 20
	for range tries {
		point = slices.Clone(s.Mean)
		for i := range point {
			linalg.Axpy(s.Sigma*rng.NormFloat64(), s.square(s.Factor).Row(i)[i:], point[i:])
		}
		if slices.Min(point) >= 0 && slices.Max(point) <= 1 {
			break
		}
	}
	for j, u := range point {
		point[j] = min(max(u, 0), 1)
	}
	return point
}

// whiten returns a step in the coordinates where C is the identity, and its length there.
func (s *strategy) whiten(step []float64) ([]float64, float64) {
	white := slices.Clone(step)
	linalg.SolveTVec(s.square(s.Factor), white)
	return white, math.Sqrt(linalg.Dot(white, white))
}

// recombination returns the weights of the better half of a population, and their effective number.
func recombination(population int) (weights []float64, effective float64) {
	sum := 0.0
	for rank := 1; rank <= population/2; rank++ {
		weights = append(weights, math.Log(float64(population+1)/2/float64(rank)))
		sum += weights[rank-1]
	}
	for i := range weights {
		weights[i] /= sum
	}
	return weights, 1 / linalg.Dot(weights, weights)
}

// update learns from a generation's points, best first. It returns false once the search has converged.
func (s *strategy) update(points [][]float64) bool {
	n := float64(len(s.Mean))
	weights, mu := recombination(s.Population)
	cSigma, cPath := (mu+2)/(n+mu+5), (4+mu/n)/(n+4+2*mu/n)
	damping := 1 + 2*max(0, math.Sqrt((mu-1)/(n+1))-1) + cSigma
	cOne := 2 / ((n+1.3)*(n+1.3) + mu)
	cMu := min(1-cOne, 2*(mu-2+1/mu)/((n+2)*(n+2)+mu))
	usualLength := math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))

	steps, shift := s.steps(points[:len(weights)]), make([]float64, len(s.Mean))
	for k, weight := range weights {
		linalg.Axpy(weight, steps[k], shift)
	}
	linalg.Axpy(s.Sigma, shift, s.Mean)
	s.Generation++

	white, _ := s.whiten(shift)
	blend(s.SigmaPath, 1-cSigma, math.Sqrt(cSigma*(2-cSigma)*mu), white)
	length := math.Sqrt(linalg.Dot(s.SigmaPath, s.SigmaPath)) / usualLength
	keep, gain := 1-cOne-cMu, math.Sqrt(cPath*(2-cPath)*mu)
	if length/math.Sqrt(1-math.Pow(1-cSigma, 2*float64(s.Generation))) >= 1.4+2/(n+1) {
		// The step size is growing fast, which must not also stretch C.
		keep, gain = keep+cOne*cPath*(2-cPath), 0
	}
	blend(s.Path, 1-cPath, gain, shift)
	widest := 0.0
	for i := range s.Mean {
		row := s.square(s.C).Row(i)
		blend(row, keep, cOne*s.Path[i], s.Path)
		for k, weight := range weights {
			linalg.Axpy(cMu*weight*steps[k][i], steps[k], row)
		}
		widest = max(widest, math.Sqrt(row[i]))
	}
	s.Sigma = min(s.Sigma*math.Exp(min(1, cSigma/damping*(length-1))), 1/widest)
	copy(s.Factor, s.C)
	positive := linalg.Cholesky(s.square(s.Factor), 0)
	for i := range s.Mean {
		clear(s.square(s.Factor).Row(i)[:i])
	}
	return positive && s.Sigma*widest > 1e-11
}

// steps returns (point − Mean)/Sigma for each point, shortened if it is too
// long to have been sampled, as past results can be (Hansen, 2011).
func (s *strategy) steps(points [][]float64) [][]float64 {
	n := float64(len(s.Mean))
	for _, step := range points {
		blend(step, 1/s.Sigma, -1/s.Sigma, s.Mean)
		if _, length := s.whiten(step); length > math.Sqrt(n)+2*n/(n+2) {
			blend(step, (math.Sqrt(n)+2*n/(n+2))/length, 0, step)
		}
	}
	return points
}

// blend computes y = keep·y + gain·x.
func blend(y []float64, keep, gain float64, x []float64) {
	for i := range y {
		y[i] = keep*y[i] + gain*x[i]
	}
}
