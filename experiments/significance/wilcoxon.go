package significance

import "math"

// SignedRank is the outcome of Wilcoxon's signed-rank test.
type SignedRank struct {
	// Lower, Equal and Higher count the pairs by how x compares with y.
	Lower, Equal, Higher int
	// Statistic is the smaller of the rank sums of the positive and the negative differences.
	Statistic float64
	// P is two-sided, and 1 if every pair is equal.
	P float64
	// Effect is the matched-pairs rank-biserial correlation. It runs from 1, when
	// x is the lower in every pair that differs, to −1, when it is the higher.
	Effect float64
}

// The most pairs for which a p-value is exact, without and with zero or equal differences.
const exactPlain, exactTied = 50, 13

// Wilcoxon tests whether the differences x[i] − y[i] are symmetric about 0. It
// leaves out those that are 0. With too many pairs for an exact p-value it takes
// the normal approximation, corrected for ties but not for continuity.
func Wilcoxon(x, y []float64) SignedRank {
	var sizes []float64
	var lower []bool
	for i := range x {
		if x[i] != y[i] {
			// Halves cannot overflow, and have the same ranks.
			sizes, lower = append(sizes, math.Abs(x[i]/2-y[i]/2)), append(lower, x[i] < y[i])
		}
	}
	test := SignedRank{Equal: len(x) - len(sizes), P: 1}
	if len(sizes) == 0 {
		return test
	}
	ranks, ties := Ranks(sizes)
	var below, above float64
	for i, rank := range ranks {
		if lower[i] {
			test.Lower, below = test.Lower+1, below+rank
		} else {
			test.Higher, above = test.Higher+1, above+rank
		}
	}
	test.Statistic, test.Effect = min(below, above), (below-above)/(below+above)
	if plain := ties == 0 && test.Equal == 0; len(x) <= exactTied || plain && len(x) <= exactPlain {
		test.P = min(1, 2*signFlipTail(ranks, test.Statistic))
	} else {
		n := float64(len(ranks))
		deviation := math.Sqrt((n*(n+1)*(2*n+1) - ties/2) / 24)
		test.P = math.Erfc((n*(n+1)/4 - test.Statistic) / deviation / math.Sqrt2)
	}
	return test
}

// signFlipTail returns the share of the subsets of ranks whose sum is at most limit.
func signFlipTail(ranks []float64, limit float64) float64 {
	ways := make([]float64, int(2*limit)+1) // by twice the sum, which is whole
	ways[0] = 1
	for _, rank := range ranks {
		for step, sum := int(2*rank), len(ways)-1; sum >= step; sum-- {
			ways[sum] += ways[sum-step]
		}
	}
	total := 0.0
	for _, count := range ways {
		total += count
	}
	return math.Ldexp(total, -len(ranks))
}

// FewestPairs returns the number of pairs below which no exact p-value of
// [Wilcoxon] can reach [Level], once [Holm] has corrected it for a family of tests.
func FewestPairs(tests int) int {
	return int(math.Ceil(math.Log2(2 * float64(max(tests, 1)) / Level)))
}
