package benchmarks

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
)

// multiFidelityFunctions registers the classics that also have cheaper, biased
// forms. A formula's second argument is how far it falls short of the highest
// fidelity: 0 there and 1 at a fidelity of 1, on a log scale.
func multiFidelityFunctions(classics []Function) []Function {
	of := func(name, classic, summary string, f func(x []float64, shortfall float64) float64) Function {
		return withFidelity(name, classics[slices.IndexFunc(classics, func(c Function) bool { return c.Name == classic })], summary, f)
	}
	// This is the bias of the "good" MFH of Mallik and others (2023), whose noise is left out.
	const flattening = 2.5
	return []Function{
		// This is the augmented Branin of Wu, Toscano-Palmerin, Frazier and Wilson (2019).
		of("branin_mf", "branin", "Branin, whose valley bends away at low fidelity", func(x []float64, shortfall float64) float64 {
			return branin([]float64{x[0], x[1] + 0.1*shortfall*x[0]*x[0]})
		}),
		of("hartmann3_mf", "hartmann3", "Hartmann 3, whose wells fill up at low fidelity", func(x []float64, shortfall float64) float64 {
			return filledHartmann3(x, flattening*shortfall)
		}),
		of("hartmann6_mf", "hartmann6", "Hartmann 6, whose wells fill up at low fidelity", func(x []float64, shortfall float64) float64 {
			return filledHartmann6(x, flattening*shortfall)
		}),
	}
}

// withFidelity returns the function that is full at its highest fidelity, and f at any.
func withFidelity(name string, full Function, summary string, f func(x []float64, shortfall float64) float64) Function {
	build := func(v Variant) landscape {
		land := full.build(v)
		land.outcomes = single(func(x []float64) float64 { return f(x[:v.Dim], 1-math.Log(x[v.Dim])/math.Log(v.Fidelity.High)) })
		land.optimum = land.optimum.moved(func(x []float64) []float64 { return append(slices.Clip(x), v.Fidelity.High) })
		return land
	}
	return Function{Name: name, Summary: summary, Dims: full.Dims, Objectives: full.Objectives, Fidelity: Interval{1, 81}, build: build}
}

// inputs returns the parameters less the fidelity, which must be the last if there is one.
func (p Problem) inputs() []space.Parameter {
	parameters := p.Space.Parameters()
	if p.Fidelity != "" {
		return slices.Clip(parameters[:len(parameters)-1])
	}
	return parameters
}

// AtHighestFidelity returns a copy of a setting with its fidelity, if it has one, at the top.
func (p Problem) AtHighestFidelity(setting space.Setting) space.Setting {
	setting = slices.Clone(setting)
	if p.Fidelity != "" {
		j := p.Space.Index(p.Fidelity)
		setting[j] = p.Space.Parameters()[j].High
	}
	return setting
}

// Effort returns a setting's fidelity, or 1 if the problem has none.
func (p Problem) Effort(setting space.Setting) float64 {
	if p.Fidelity == "" {
		return 1
	}
	return setting[p.Space.Index(p.Fidelity)]
}
