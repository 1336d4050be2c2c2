package optimizer

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
)

// TPE is the tree-structured Parzen estimator (Bergstra et al., 2011), with
// kernels over all the parameters at once (Falkner, Klein and Hutter, 2018). It
// estimates the density of the good trials and that of the others, draws
// candidates from the first, and proposes the one where their ratio is highest.
type TPE struct {
	Startup    int     `option:"startup" min:"1" doc:"results to gather from a Sobol sequence first"`
	Gamma      float64 `option:"gamma" min:"0" max:"1" doc:"share of the results that count as good; from 1 to 25 do"`
	Candidates int     `option:"candidates" min:"1" max:"100000" doc:"points drawn for each suggestion"`

	tried tried // a cache
}

// NewTPE returns a TPE with the default options.
func NewTPE() *TPE { return &TPE{Startup: 10, Gamma: 0.15, Candidates: 24} }

// Traits implements the optional method that [core.TraitsOf] looks for.
func (*TPE) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Constraints, core.Objectives}}
}

// Suggest implements [core.Optimizer].
func (t *TPE) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	trials, results := make([]int, 0, len(h.Records)), 0
	for i, record := range h.Records {
		if record.Status != core.Withdrawn {
			trials = append(trials, i)
		}
		if record.Status == core.Complete {
			results++
		}
	}
	if results < max(t.Startup, 1) {
		return startingPoint(h)
	}
	// Pending and failed trials come last, and so turn the search away.
	sortBestFirst(h, trials)
	const mostGood = 25
	split := min(max(int(math.Ceil(t.Gamma*float64(results))), 1), mostGood, results)
	good := newDensity(h, trials[:split], falling(split))
	bad := newDensity(h, trials[split:], slices.Repeat([]float64{1}, len(trials)-split))

	t.tried.follow(h)
	rng := h.Seed.For("tpe", len(h.Records)).Rand()
	var best []float64
	most := math.Inf(-1)
	for range max(t.Candidates, 1) {
		point, counted := good.sample(rng)
		ratio := -math.MaxFloat64
		if !t.tried.has(point) {
			ratio = good.logAt(point, counted) - bad.logAt(point, counted)
		}
		if best == nil || ratio > most {
			best, most = point, ratio
		}
	}
	return core.Proposal{Point: best}, nil
}

func startingPoint(h core.History) (core.Proposal, error) {
	sobol, err := design.New(design.Sobol, len(h.Columns), 0, h.Seed.For("startup", 0))
	if err != nil {
		return core.Proposal{}, err
	}
	point := sobol(len(h.Records))
	for j, column := range h.Columns {
		point[j] = valueAt(column, point[j])
	}
	return core.Proposal{Point: point}, nil
}

// falling returns weights that average 1 and fall evenly with the rank, as a stand-in for the improvement.
func falling(count int) []float64 {
	weights := make([]float64, count)
	for k := range weights {
		weights[k] = 2 * float64(count-k) / float64(count+1)
	}
	return weights
}
