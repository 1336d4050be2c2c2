package bnn

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
	"github.com/bolab-project/bolab/internal/logwarp"
)

// newWarps returns warps from nearly logarithmic to nearly linear.
func newWarps(y []float64) (warps []core.Warp) {
	for _, delta := range []float64{0.03, 0.1, 0.3, 1, 3, 30} {
		warps = append(warps, logwarp.New(y, delta))
	}
	return warps
}

// likeliest returns the warp under which the network's present tangent, at the
// scale that suits it best, gives a sample the highest density.
func (l *learner) likeliest(warps []core.Warp, s sample) core.Warp {
	// A warp starts at the best outcome, whose density could thus grow without end. It counts as the second best.
	second := slices.Sorted(slices.Values(s.z))[min(1, len(s.z)-1)]
	best, most, targets := warps[0], math.Inf(-1), l.targets(s.x)
	for _, warp := range warps {
		u, residuals := l.posterior.solve(targets(s.warped(warp).z))
		evidence := -float64(len(s.z)) / 2 * math.Log(linalg.Dot(u, u)+linalg.Dot(residuals, residuals))
		for _, y := range s.z {
			evidence += math.Log(slope(warp, max(y, second)))
		}
		if evidence > most {
			best, most = warp, evidence
		}
	}
	return best
}

func slope(warp core.Warp, y float64) float64 {
	if len(warp.From) == 0 {
		return 1
	}
	i, _ := slices.BinarySearch(warp.From, y)
	i = min(max(i, 1), len(warp.From)-1)
	return (warp.To[i] - warp.To[i-1]) / (warp.From[i] - warp.From[i-1])
}
