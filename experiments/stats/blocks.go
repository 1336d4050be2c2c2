package stats

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/significance"
)

// Block is what a test counts as independent.
type Block string

// With seeds as blocks a finding holds for new seeds on the same problems, and
// with problems for further problems of their kind. A pair of a problem and a
// seed is never a block, because a seed's runs share their random numbers.
const (
	Seeds    Block = "seeds"
	Problems Block = "problems"
)

// Measure is what a test compares within a block.
type Measure int

// The measures.
const (
	// LogScore is the mean logarithm of the final regrets, each at least [Floor].
	LogScore Measure = iota
	// MeanPlace is the mean of the places by final value, for runs that have no common scale.
	MeanPlace
	// FinalValue is that of the one run in the block.
	FinalValue
)

// Design says what a test is made on.
type Design struct {
	Block   Block
	Measure Measure
	// Blocks is their number, and Needed the fewest with which a pair of methods could be told apart.
	Blocks, Needed int
}

// Enough reports whether there are blocks enough for a pair to be anything but a tie.
func (d Design) Enough() bool { return d.Blocks >= d.Needed }

// designFor takes the preferred kind of block, unless there are too few of
// those and more of the other. No result has a say in that.
func designFor(r *results.Results, problems []results.Problem, preferred Block) Design {
	k := len(r.Methods)
	d := Design{Block: preferred, Blocks: r.Seeds.Count, Needed: significance.FewestPairs(k * (k - 1) / 2), Measure: measureFor(r, problems)}
	other := d
	if preferred == Seeds {
		other.Block, other.Blocks = Problems, len(problems)
	} else {
		other.Block, d.Blocks = Seeds, len(problems)
	}
	if !d.Enough() && other.Blocks > d.Blocks {
		return other
	}
	return d
}

func measureFor(r *results.Results, problems []results.Problem) Measure {
	if len(problems) == 1 && problems[0].Optimum == nil {
		return FinalValue
	}
	// One infinite regret would hide what its method did in the rest of the block.
	lacksRegret := func(p results.Problem) bool {
		return p.Optimum == nil || slices.ContainsFunc(slices.Concat(finalLosses(r, p)...), func(x float64) bool { return math.IsInf(x, 1) })
	}
	if len(problems) > 1 && slices.ContainsFunc(problems, lacksRegret) {
		return MeanPlace
	}
	return LogScore
}

// finalLosses returns the loss of each run's final value on a problem, by seed and method.
func finalLosses(r *results.Results, p results.Problem) [][]float64 {
	return finalFigures(r, p, func(best, _ float64) float64 { return loss(best, p.Maximize()) })
}

func finalFigures(r *results.Results, p results.Problem, figure func(best, regret float64) float64) [][]float64 {
	figures := zeros(r.Seeds.Count, len(r.Methods))
	for m, method := range r.Methods {
		for k, run := range r.Runs(method.Name, p.Name) {
			figures[k][m] = figure(run.At(p.Horizon()))
		}
	}
	return figures
}

func logRegret(_, regret float64) float64 { return math.Log(max(loss(regret, false), Floor)) }

// sums returns the measure by block and method. It leaves out the division by
// the number of a block's runs, which no rank depends on, so that ties stay exact.
func (d Design) sums(r *results.Results, problems []results.Problem) [][]float64 {
	sums := zeros(d.Blocks, len(r.Methods))
	for i, p := range problems {
		for k, figures := range d.Measure.on(r, p) {
			addTo(sums[d.blockOf(i, k)], figures)
		}
	}
	return sums
}

// blockOf returns the block of the runs on problem i with the kth seed.
func (d Design) blockOf(i, k int) int {
	if d.Block == Problems {
		return i
	}
	return k
}

// on returns the measure of each run on a problem, by seed and method.
func (m Measure) on(r *results.Results, p results.Problem) [][]float64 {
	if m == LogScore {
		return finalFigures(r, p, logRegret)
	}
	figures := finalLosses(r, p)
	if m == MeanPlace {
		for k := range figures {
			figures[k], _ = significance.Ranks(figures[k])
		}
	}
	return figures
}

func zeros(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}

func addTo(sums, xs []float64) {
	for i, x := range xs {
		sums[i] += x
	}
}

func column(rows [][]float64, j int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[j]
	}
	return values
}
