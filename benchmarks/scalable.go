package benchmarks

import (
	"math"

	"github.com/bolab-project/bolab/core/space"
)

// This file holds the formulas that take any number of inputs.

// sum adds up a term per input. The index i counts from 1.
func sum(x []float64, term func(i, v float64) float64) (total float64) {
	for j, v := range x {
		total += term(float64(j+1), v)
	}
	return total
}

// chain adds up a term per pair of neighbouring inputs. The index i is b's, counting from 1.
func chain(x []float64, term func(i, a, b float64) float64) (total float64) {
	for j := 1; j < len(x); j++ {
		total += term(float64(j+1), x[j-1], x[j])
	}
	return total
}

// generate returns the vector of n elements that element gives.
func generate(n int, element func(j int) float64) []float64 {
	x := make([]float64, n)
	for j := range x {
		x[j] = element(j)
	}
	return x
}

// ripple is 0 at whole numbers and 2 halfway between them.
func ripple(_, v float64) float64 { return 1 - math.Cos(2*math.Pi*v) }

func ackley(x []float64) float64 {
	d := float64(len(x))
	return -20*math.Expm1(-0.2*math.Sqrt(sphere(x)/d)) - math.E*math.Expm1(-sum(x, ripple)/d)
}

func alpine1(x []float64) float64 {
	return sum(x, func(_, v float64) float64 { return math.Abs(v*math.Sin(v) + 0.1*v) })
}

// alpine2 is negated, since it is usually maximised.
func alpine2(x []float64) float64 {
	product := -1.0
	for _, v := range x {
		product *= math.Sqrt(v) * math.Sin(v)
	}
	return product
}

func alpine2Minimum(dim int) Optimum {
	return diagonal(-math.Pow(2.808131180007005, float64(dim)), 7.917052684666207)(dim)
}

func dixonPrice(x []float64) float64 {
	return square(x[0]-1) + chain(x, func(i, a, b float64) float64 { return i * square(2*b*b-a) })
}

// dixonPriceMinimum is reached with either sign of the last input.
func dixonPriceMinimum(dim int) Optimum {
	coordinate := func(j int) float64 { return math.Exp2(math.Exp2(-float64(j)) - 1) }
	x, twin := generate(dim, coordinate), generate(dim, coordinate)
	twin[dim-1] *= -1
	return Optimum{At: []space.Setting{x, twin}}
}

func griewank(x []float64) float64 {
	product := 1.0
	for j, v := range x {
		product *= math.Cos(v / math.Sqrt(float64(j+1)))
	}
	return sphere(x)/4000 + (1 - product)
}

// levy is written in w = (x-1)/4, one less than the usual variable, so that it is exactly 0 at its minimum.
func levy(x []float64) float64 {
	w := generate(len(x), func(j int) float64 { return (x[j] - 1) / 4 })
	last := w[len(w)-1]
	return square(math.Sin(math.Pi*w[0])) +
		sum(w[:len(w)-1], func(_, v float64) float64 { return v * v * (1 + 10*square(math.Sin(math.Pi*v+1))) }) +
		last*last*(1+square(math.Sin(2*math.Pi*last)))
}

func michalewicz(x []float64) float64 { return sum(x, michalewiczTerm) }

func michalewiczTerm(i, v float64) float64 {
	return -math.Sin(v) * math.Pow(math.Sin(i*v*v/math.Pi), 20)
}

// michalewiczMinimum minimises each term alone. Term i has i grooves, and the
// deepest is one of the two on either side of π/2, where sin v peaks.
func michalewiczMinimum(dim int) Optimum {
	x := generate(dim, func(j int) float64 {
		i := float64(j + 1)
		k := math.Floor(i/4 - 0.5)
		left, right := grooveBottom(i, max(k, 0)), grooveBottom(i, k+1)
		if michalewiczTerm(i, right) < michalewiczTerm(i, left) {
			return right
		}
		return left
	})
	return at(michalewicz(x), x)(dim)
}

// grooveBottom finds the lowest point of groove k of Michalewicz's term i, by
// bisection on the slope of the logarithm of its depth.
func grooveBottom(i, k float64) float64 {
	low, high := math.Pi*math.Sqrt(k/i), math.Pi*math.Sqrt((k+1)/i)
	for {
		v := (low + high) / 2
		switch {
		case v == low || v == high:
			return v
		case 1/math.Tan(v)+40*i*v/math.Pi/math.Tan(i*v*v/math.Pi) > 0:
			low = v
		default:
			high = v
		}
	}
}

func powell(x []float64) (total float64) {
	for ; len(x) > 0; x = x[4:] {
		a, b, c, d := x[0], x[1], x[2], x[3]
		total += square(a+10*b) + 5*square(c-d) + square(square(b-2*c)) + 10*square(square(a-d))
	}
	return total
}

func rastrigin(x []float64) float64 { return sphere(x) + 10*sum(x, ripple) }

func rosenbrock(x []float64) float64 {
	return chain(x, func(_, a, b float64) float64 { return 100*square(b-a*a) + square(a-1) })
}

// schwefel keeps the customary rounded constant, so its minimum is a little above 0.
func schwefel(x []float64) float64 {
	return sum(x, func(_, v float64) float64 { return 418.9829 - v*math.Sin(math.Sqrt(math.Abs(v))) })
}

func sphere(x []float64) float64 {
	return sum(x, func(_, v float64) float64 { return v * v })
}

func styblinskiTang(x []float64) float64 {
	return sum(x, func(_, v float64) float64 { return (square(v*v) - 16*v*v + 5*v) / 2 })
}

func trid(x []float64) float64 {
	return sum(x, func(_, v float64) float64 { return square(v - 1) }) -
		chain(x, func(_, a, b float64) float64 { return a * b })
}

func tridDomain(dim int) box { return cube(-float64(dim*dim), float64(dim*dim))(dim) }

func tridMinimum(dim int) Optimum {
	d := float64(dim)
	return at(-d*(d+4)*(d-1)/6, generate(dim, func(j int) float64 { return float64((j + 1) * (dim - j)) }))(dim)
}

func zakharov(x []float64) float64 {
	s2 := square(sum(x, func(i, v float64) float64 { return i * v / 2 }))
	return sphere(x) + s2 + s2*s2
}
