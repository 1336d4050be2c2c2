package benchmarks

import (
	"math"

	"github.com/bolab-project/bolab/core/space"
)

// constrainedFunctions registers the functions whose formula gives an objective
// and then constraints, which are met at or below 0.
func constrainedFunctions() []Function {
	type x = space.Setting
	const pi = math.Pi
	return []Function{
		fixed("gardner", "waves, with bands that are not feasible", landscape{
			outcomes: gardner, constraints: 1, domain: cube(0, 6)(2), optimum: Optimum{Value: -2, At: []x{{1.5 * pi, 0}}},
		}),
		fixed("gardner2", "feasible in two islands, under 2% of the box", landscape{
			outcomes: gardner2, constraints: 1, domain: cube(0, 6)(2),
			optimum: Optimum{Value: math.Asin(0.95) - 1, At: []x{{1.5 * pi, math.Asin(0.95)}}},
		}),
		fixed("gramacy", "a plane, with its minimum on a wavy boundary", landscape{
			outcomes: gramacy, constraints: 2, domain: cube(0, 1)(2),
			optimum: Optimum{Value: 0.5997880520100676, At: []x{{0.19512268347207176, 0.4046653685379958}}},
		}),
		fixed("pressure_vessel", "the price of a tank whose plates come in steps", landscape{
			outcomes: pressureVessel, constraints: 4,
			parameters: []space.Parameter{
				space.Stepped("shell", 0, 10, plate), space.Stepped("head", 0, 10, plate),
				space.Float("radius", 10, 50), space.Float("length", 150, 200),
			},
			optimum: Optimum{Value: 6059.714335048436, At: []x{{13 * plate, 7 * plate, 42.09844559585492, 176.63659584243945}}},
		}),
	}
}

// gardner and gardner2 are the two simulations of Gardner, Kusner, Xu, Weinberger and Cunningham (2014).
func gardner(x []float64) []float64 {
	a, b := x[0], x[1]
	return []float64{math.Cos(2*a)*math.Cos(b) + math.Sin(a), math.Cos(a)*math.Cos(b) - math.Sin(a)*math.Sin(b) - 0.5}
}

func gardner2(x []float64) []float64 {
	a, b := x[0], x[1]
	return []float64{math.Sin(a) + b, math.Sin(a)*math.Sin(b) + 0.95}
}

// gramacy is the toy problem of Gramacy and others (2016).
func gramacy(x []float64) []float64 {
	a, b := x[0], x[1]
	return []float64{a + b, 1.5 - a - 2*b - 0.5*math.Sin(2*math.Pi*(a*a-2*b)), a*a + b*b - 1.5}
}

// plate is the step, in inches, between the thicknesses in which steel is rolled.
const plate = 1.0 / 16

// pressureVessel is as in Coello and Mezura-Montes (2002). The constraints see the
// same rounded thicknesses as the price, or a tank could be stronger than it is paid for.
func pressureVessel(x []float64) []float64 {
	shell, head, r, length := plate*math.Round(x[0]/plate), plate*math.Round(x[1]/plate), x[2], x[3]
	return []float64{
		0.6224*shell*r*length + 1.7781*head*r*r + 3.1661*shell*shell*length + 19.84*shell*shell*r,
		0.0193*r - shell,
		0.00954*r - head,
		1296000 - math.Pi*r*r*(length+4*r/3),
		length - 240,
	}
}
