package insight

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
)

// loss returns an objective's value with the sign that makes lower better. It is its own inverse.
func loss(objective loop.Objective, value float64) float64 {
	if objective.Maximize {
		return 0 - value
	}
	return value
}

// ranked returns the best results, and then the others by the number of constraints that they
// break, by how much, by their fidelity and by the first objective.
func ranked(file *spec.Study, results, best []study.Trial) []study.Trial {
	isBest := map[int]bool{}
	for _, t := range best {
		isBest[t.Number] = true
	}
	var others []int
	keys, first := make([][4]float64, len(results)), file.Objectives[0]
	for i, t := range results {
		if !isBest[t.Number] {
			broken, excess := breaches(file, t)
			others, keys[i] = append(others, i), [4]float64{broken, excess, -file.Level(t.Setting), loss(first, t.Outcomes[first.Name])}
		}
	}
	slices.SortFunc(others, func(a, b int) int { return cmp.Or(slices.Compare(keys[a][:], keys[b][:]), a-b) })
	// The start of the list is then a fair sample of a large Pareto set.
	all := slices.SortedFunc(slices.Values(best), func(a, b study.Trial) int { return cmp.Compare(lot(a), lot(b)) })
	for _, i := range others {
		all = append(all, results[i])
	}
	return all
}

// breaches counts the constraints that a result breaks, and sums the amounts, which are infinite where it lacks the outcome.
func breaches(file *spec.Study, t study.Trial) (count, excess float64) {
	for _, i := range file.Unmet(t.Setting, t.Outcomes) {
		measured, _ := file.Outcomes.Lists(t.Outcomes)
		count, excess = count+1, excess+file.Limits[i].Excess(t.Setting, measured)
	}
	if file.RulesOut(t.Setting) != "" {
		count, excess = count+1, math.Inf(1)
	}
	if math.IsNaN(excess) {
		excess = math.Inf(1)
	}
	return count, excess
}

// OneBestIn is the number of results, in a model that learns from only some, for each one that is there for being among the best.
const OneBestIn = 20

// learned returns as many ranked results as a model is quick to learn from.
func learned(ranked []study.Trial, parameters int) []study.Trial {
	most := min(max(100_000/parameters, 500), 2000)
	chosen := Sample(ranked, most/OneBestIn, most)
	slices.SortFunc(chosen, func(a, b study.Trial) int { return a.Number - b.Number })
	return chosen
}

// Sample returns at most so many trials, in their order: some from the start, and the rest by lot.
// A trial's lot never changes, so the sample changes little as a study grows.
func Sample(trials []study.Trial, first, most int) []study.Trial {
	if len(trials) <= most {
		return slices.Clone(trials)
	}
	lots := make([]uint64, len(trials))
	for i := first; i < len(trials); i++ {
		lots[i] = lot(trials[i])
	}
	cutoff := slices.Sorted(slices.Values(lots))[most]
	var chosen []study.Trial
	for i, t := range trials {
		if lots[i] < cutoff {
			chosen = append(chosen, t)
		}
	}
	return chosen
}

func lot(t study.Trial) uint64 { return uint64(seed.For("lot", t.Number)) }

func (a *Analysis) anchor(file *spec.Study) study.Trial {
	trials, points := a.Best, [][]float64{}
	for _, t := range trials {
		points = append(points, losses(file, t))
	}
	if a.Predicted != nil {
		trials, points = nil, nil
	}
	for _, e := range a.Predicted {
		point := make([]float64, len(e.Beliefs))
		for k, belief := range e.Beliefs {
			point[k] = loss(file.Objectives[k], belief.Mean())
		}
		trials, points = append(trials, e.Trial), append(points, point)
	}
	if len(trials) == 0 {
		return a.Ranked[0]
	}
	return trials[balanced(points)]
}

func losses(file *spec.Study, t study.Trial) []float64 {
	point := make([]float64, len(file.Objectives))
	for k, objective := range file.Objectives {
		point[k] = loss(objective, t.Outcomes[objective.Name])
	}
	return point
}

// balanced returns the index of the point that is nearest to being the lowest in every coordinate, each scaled by its range.
func balanced(points [][]float64) int {
	distances, column := make([]float64, len(points)), make([]float64, len(points))
	for k := range points[0] {
		for i, point := range points {
			column[i] = point[k]
		}
		for i, share := range rescaled(column) {
			distances[i] += share * share
		}
	}
	return slices.Index(distances, slices.Min(distances))
}

// rescaled returns values moved to the range from 0 to 1, where squaring is safe, or zeros if they are all equal.
func rescaled(values []float64) []float64 {
	const largest = math.MaxFloat64 / 2
	low, high, shares := max(slices.Min(values), -largest), min(slices.Max(values), largest), make([]float64, len(values))
	for i, v := range values {
		if high > low {
			shares[i] = (min(max(v, low), high) - low) / (high - low)
		}
	}
	return shares
}
