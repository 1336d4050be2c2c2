package benchmarks

import (
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
)

// mixedFunctions registers the functions with integers, choices or conditions.
// All but jenatton are bolab's own arrangements of the classics.
func mixedFunctions() []Function {
	type x = space.Setting
	type parameters = []space.Parameter
	off := math.NaN()
	letters, sides := []string{"a", "b", "c", "d", "e"}, []string{"left", "right"}
	return []Function{
		fixed("hartmann6_mixed", "Hartmann 6 over two integers, two choices and two floats", landscape{
			outcomes: single(hartmann6Mixed),
			parameters: parameters{
				space.Int("x1", 0, 10), space.Int("x2", 0, 10), space.Choice("x3", letters...), space.Choice("x4", letters...),
				space.Float("x5", 0, 1), space.Float("x6", 0, 1),
			},
			optimum: Optimum{Value: -3.27083018414296, At: []x{{2, 2, 0, 3, 0.31161372533927123, 0.6582953729989304}}},
		}),
		fixed("jenatton", "a tree of choices, with a bowl at each of four leaves", landscape{
			outcomes: single(jenatton),
			parameters: slices.Concat(
				parameters{space.Choice("x1", sides...)},
				when(`x1 == "left"`, space.Choice("x2", sides...)), when(`x1 == "right"`, space.Choice("x3", sides...)),
				when(`x2 == "left"`, space.Float("x4", -1, 1)), when(`x2 == "right"`, space.Float("x5", -1, 1)),
				when(`x3 == "left"`, space.Float("x6", -1, 1)), when(`x3 == "right"`, space.Float("x7", -1, 1)),
				when(`x1 == "left"`, space.Float("r8", 0, 1)), when(`x1 == "right"`, space.Float("r9", 0, 1))),
			optimum: Optimum{Value: 0.1, At: []x{{0, 0, off, 0, off, off, off, 0, off}}},
		}),
		fixed("rosenbrock_mixed", "Rosenbrock over three integers, with floats between them", landscape{
			outcomes: single(rosenbrock),
			parameters: parameters{
				space.Int("x1", -5, 10), space.Float("x2", -5, 10), space.Int("x3", -5, 10), space.Float("x4", -5, 10), space.Int("x5", -5, 10),
			},
			optimum: Optimum{Value: 0, At: []x{{1, 1, 1, 1, 1}}},
		}),
		fixed("selection", "a choice among three functions, each with inputs of its own", landscape{
			outcomes: single(selection),
			parameters: slices.Concat(
				parameters{space.Choice("model", "camel", "hartmann3", "hartmann6")},
				inputsOf("camel", "a", box{{-3, 3}, {-2, 2}}), inputsOf("hartmann3", "b", cube(0, 1)(3)), inputsOf("hartmann6", "c", cube(0, 1)(6))),
			optimum: Optimum{Value: -3.8627797873326624, At: []x{
				{1, off, off, 0.11458887665506896, 0.55564889461693, 0.8525469846866774, off, off, off, off, off, off},
			}},
		}),
	}
}

// when returns the parameters, made to apply only under a condition.
func when(condition string, parameters ...space.Parameter) []space.Parameter {
	for j := range parameters {
		parameters[j].When = condition
	}
	return parameters
}

func inputsOf(model, prefix string, b box) []space.Parameter {
	return when(fmt.Sprintf("model == %q", model), b.parameters(prefix)...)
}

func hartmann6Mixed(x []float64) float64 {
	levels := [...]float64{0.5, 0.1, 0.9, 0.3, 0.7} // in no order, as befits a choice
	return hartmann6([]float64{x[0] / 10, x[1] / 10, levels[int(x[2])], levels[int(x[3])], x[4], x[5]})
}

// jenatton is the small tree of Jenatton, Archambeau, González and Seeger (2017).
func jenatton(x []float64) float64 {
	branch := int(x[0])
	leaf := 2*branch + int(x[1+branch])
	return square(x[3+leaf]) + float64(leaf+1)/10 + x[7+branch]
}

func selection(x []float64) float64 {
	switch x[0] {
	case 0:
		return sixHumpCamel(x[1:3])
	case 1:
		return hartmann3(x[3:6])
	}
	return hartmann6(x[6:])
}
