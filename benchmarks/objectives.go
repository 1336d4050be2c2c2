package benchmarks

import (
	"math"
	"slices"
)

// multiObjectiveFunctions registers the functions with several objectives. Their
// reference points are BoTorch's, and an optimum is the greatest hypervolume.
// Those that have no closed form come from testdata/outcomes.py, rounded up.
func multiObjectiveFunctions() []Function {
	return []Function{
		fixed("branin_currin", "Branin against Currin, with a front in pieces", landscape{
			outcomes: braninCurrin, domain: cube(0, 1)(2), references: []float64{18, 6}, optimum: Optimum{Value: 59.4067},
		}),
		fixed("constrained_branin_currin", "Branin against Currin, feasible within a disc", landscape{
			outcomes: constrainedBraninCurrin, constraints: 1, domain: cube(0, 1)(2), references: []float64{80, 12}, optimum: Optimum{Value: 609.405},
		}),
		{Name: "dtlz2", Summary: "a front that is part of a sphere", Dims: from(2).usually(6), Objectives: from(2).upTo(MaxObjectives), build: dtlz2},
		fixed("vehicle_safety", "a car's mass, deceleration and intrusion in a crash", landscape{
			outcomes: vehicleSafety, domain: cube(1, 3)(5), references: []float64{1864.72022, 11.81993945, 0.2903999384}, optimum: Optimum{Value: 247.374},
		}),
		zdt("zdt1", "a convex front", 120+2.0/3, func(f, g float64) float64 { return 1 - math.Sqrt(f/g) }),
		zdt("zdt2", "a concave front", 120+1.0/3, func(f, g float64) float64 { return 1 - square(f/g) }),
		zdt("zdt3", "a front in five pieces", 128.7781161307, func(f, g float64) float64 { return 1 - math.Sqrt(f/g) - f/g*math.Sin(10*math.Pi*f) }),
	}
}

// MaxObjectives is the most objectives on which methods are compared. The work
// of an exact hypervolume grows steeply with their number.
const MaxObjectives = 8

// braninCurrin is as BoTorch defines it, on the unit square.
func braninCurrin(x []float64) []float64 {
	a, b := x[0], x[1]
	currin := -math.Expm1(-1/(2*b)) * (((2300*a+1900)*a+2092)*a + 60) / (((100*a+500)*a+4)*a + 20)
	return []float64{branin([]float64{15*a - 5, 15 * b}), currin}
}

// constrainedBraninCurrin adds the disc of Gelbart, Snoek and Adams (2014).
func constrainedBraninCurrin(x []float64) []float64 {
	return append(braninCurrin(x), square(15*x[0]-7.5)+square(15*x[1]-7.5)-50)
}

// dtlz2 is from Deb, Thiele, Laumanns and Zitzler (2005). The first inputs are
// the angles of a point, and the others add to its radius of 1.
func dtlz2(v Variant) landscape {
	m := v.Objectives
	outcomes := func(x []float64) []float64 {
		f := make([]float64, m)
		f[0] = 1 + sum(x[m-1:], func(_, v float64) float64 { return square(v - 0.5) })
		for j, angle := range x[:m-1] {
			sin, cos := math.Sincos(angle * math.Pi / 2)
			f[m-1-j], f[0] = f[0]*sin, f[0]*cos
		}
		return f
	}
	const reference = 1.1
	d := float64(m)
	insideFront := math.Pow(math.Pi/4, d/2) / math.Gamma(d/2+1)
	return landscape{
		outcomes: outcomes, domain: cube(0, 1)(v.Dim),
		references: slices.Repeat([]float64{reference}, m), optimum: Optimum{Value: math.Pow(reference, d) - insideFront},
	}
}

// vehicleSafety holds three response surfaces, from the suite of Tanabe and Ishibuchi (2020).
func vehicleSafety(x []float64) []float64 {
	a, b, c, d, e := x[0], x[1], x[2], x[3], x[4]
	return []float64{
		1640.2823 + 2.3573285*a + 2.3220035*b + 4.5688768*c + 7.7213633*d + 4.4559504*e,
		6.5856 + 1.15*a - 1.0427*b + 0.9738*c + 0.8364*d - 0.3695*a*d + 0.0861*a*e + 0.3628*b*d - 0.1106*a*a - 0.3437*c*c + 0.1764*d*d,
		-0.0551 + 0.0181*a + 0.1024*b + 0.0421*c - 0.0073*a*b + 0.024*b*c - 0.0118*b*d - 0.0204*c*d - 0.008*c*e - 0.0241*b*b + 0.0109*d*d,
	}
}

// zdt is a function of Zitzler, Deb and Thiele (2000). Its objectives are f, the
// first input, and g·h(f, g), where g grows from 1 to 10 with the other inputs.
func zdt(name, summary string, greatest float64, h func(f, g float64) float64) Function {
	outcomes := func(x []float64) []float64 {
		g := 1 + 9*sum(x[1:], func(_, v float64) float64 { return v })/float64(len(x)-1)
		return []float64{x[0], g * h(x[0], g)}
	}
	return Function{Name: name, Summary: summary, Dims: from(2).usually(4), Objectives: exactly(2), build: func(v Variant) landscape {
		return landscape{outcomes: outcomes, domain: cube(0, 1)(v.Dim), references: []float64{11, 11}, optimum: Optimum{Value: greatest}}
	}}
}
