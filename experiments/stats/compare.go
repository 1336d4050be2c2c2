package stats

import (
	"math"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/significance"
)

// Comparison holds a test of each pair of methods. The tests are one family.
type Comparison struct {
	Design
	index map[string]int // by name
	pairs [][]Pair       // for methods i > k
}

// Pair is the test of one method against another, in which lower is better.
type Pair struct {
	significance.SignedRank
	// Holm is P corrected for the number of pairs.
	Holm float64
	// Ratio is the first method's score over the second's, or NaN if one of them has none.
	Ratio float64
}

// Tie reports whether the blocks are too few, or disagree too much, to say which method is better.
func (p Pair) Tie() bool { return p.Holm > significance.Level }

// Compare tests the methods' final results on all the problems, with the seeds as blocks if they will do.
func Compare(r *results.Results) Comparison { return compare(r, r.Problems) }

// CompareOn tests the methods' final results on one problem, with the seeds as blocks.
func CompareOn(r *results.Results, p results.Problem) Comparison {
	return compare(r, []results.Problem{p})
}

func compare(r *results.Results, problems []results.Problem) Comparison {
	c := Comparison{Design: designFor(r, problems, Seeds), index: map[string]int{}, pairs: make([][]Pair, len(r.Methods))}
	sums, runs := c.sums(r, problems), float64(len(problems)*r.Seeds.Count)
	samples, totals := make([][]float64, len(r.Methods)), make([]float64, len(r.Methods))
	for _, block := range sums {
		addTo(totals, block)
	}
	var ps []float64
	for i, method := range r.Methods {
		c.index[method.Name], samples[i] = i, column(sums, i)
		for k := range i {
			pair := Pair{SignedRank: significance.Wilcoxon(samples[i], samples[k]), Ratio: math.NaN()}
			if c.Measure == LogScore && !math.IsInf(totals[i]+totals[k], 1) {
				pair.Ratio = math.Exp((totals[i] - totals[k]) / runs)
			}
			c.pairs[i], ps = append(c.pairs[i], pair), append(ps, pair.P)
		}
	}
	ps = significance.Holm(ps)
	for _, pairs := range c.pairs {
		for k := range pairs {
			pairs[k].Holm, ps = ps[0], ps[1:]
		}
	}
	return c
}

// Pair returns the test of method a against another, b.
func (c Comparison) Pair(a, b string) Pair {
	i, k := c.index[a], c.index[b]
	if i > k {
		return c.pairs[i][k]
	}
	p := c.pairs[k][i]
	p.Lower, p.Higher, p.Effect, p.Ratio = p.Higher, p.Lower, 0-p.Effect, 1/p.Ratio
	return p
}

// Places returns the best and the worst place that the tests leave to a method:
// behind all that beat it, and ahead of all that it beats.
func (c Comparison) Places(method string) (best, worst int) {
	best, worst = 1, len(c.index)
	for other := range c.index {
		if other == method {
			continue
		}
		if p := c.Pair(method, other); !p.Tie() && p.Effect > 0 {
			worst--
		} else if !p.Tie() {
			best++
		}
	}
	return best, worst
}

// Friedman tests whether two or more methods differ at all, with the problems
// as blocks if they will do. The mean ranks are in the order of r.Methods.
func Friedman(r *results.Results) (Design, significance.Omnibus) {
	d := designFor(r, r.Problems, Problems)
	return d, significance.Friedman(d.sums(r, r.Problems))
}
