package significance

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Omnibus is the outcome of Friedman's test.
type Omnibus struct {
	// MeanRanks holds each treatment's mean place within a block, from 1 for the lowest value.
	MeanRanks []float64
	// Statistic is χ², corrected for ties, with one degree of freedom fewer than there are treatments.
	Statistic float64
	// P is 1 if every block is one tie.
	P float64
	// CriticalDifference is Nemenyi's: the gap between two mean ranks that is significant at [Level].
	CriticalDifference float64
}

// Friedman tests whether two or more treatments differ. Each block holds a value for each of them.
func Friedman(blocks [][]float64) Omnibus {
	sums, ties := make([]float64, len(blocks[0])), 0.0
	for _, block := range blocks {
		ranks, tied := Ranks(block)
		for j, rank := range ranks {
			sums[j] += rank
		}
		ties += tied
	}
	n, k := float64(len(blocks)), float64(len(sums))
	test := Omnibus{P: 1, CriticalDifference: rangeQuantile(1-Level, k) * math.Sqrt(k*(k+1)/(12*n))}
	squares := 0.0
	for _, sum := range sums {
		test.MeanRanks = append(test.MeanRanks, sum/n)
		squares += (sum - n*(k+1)/2) * (sum - n*(k+1)/2)
	}
	if squares > 0 {
		test.Statistic = 12 * squares / (n*k*(k+1) - ties/(k-1))
		test.P = distuv.ChiSquared{K: k - 1}.Survival(test.Statistic)
	}
	return test
}

// Differ reports whether the tests tell treatments i and j apart: Friedman's
// finds some difference, and their mean ranks are a critical difference apart.
func (o Omnibus) Differ(i, j int) bool {
	return o.P <= Level && math.Abs(o.MeanRanks[i]-o.MeanRanks[j]) >= o.CriticalDifference
}

// rangeQuantile returns a quantile of the range of k standard normal values, by bisection.
func rangeQuantile(p, k float64) float64 {
	low, high := 0.0, 16.0
	for range 48 {
		if middle := (low + high) / 2; rangeCDF(middle, k) < p {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// rangeCDF integrates k φ(z) (Φ(z+w) − Φ(z))^(k−1) over the lowest value z. For
// a smooth integrand that vanishes at both ends, a plain sum converges fastest.
func rangeCDF(w, k float64) (p float64) {
	const step, reach = 1.0 / 16, 9
	normal := distuv.UnitNormal
	for z := -float64(reach); z <= reach; z += step {
		p += step * k * normal.Prob(z) * math.Pow(normal.CDF(z+w)-normal.CDF(z), k-1)
	}
	return p
}
