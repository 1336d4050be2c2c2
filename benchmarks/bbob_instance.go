package benchmarks

import (
	"cmp"
	"math"
	"slices"
)

// bbobInstance draws the random parts of one BBOB function. The generator and
// the way that it is seeded are part of the suite's definition.
type bbobInstance struct {
	dim  int
	seed int64
}

// uniform returns n numbers in (0, 1) from the Park–Miller generator with a Bays–Durham shuffle.
func (b bbobInstance) uniform(n int) []float64 {
	const modulus = 1<<31 - 1
	state := b.seed
	next := func() int64 {
		state = state * 16807 % modulus
		return state
	}
	var pool [32]int64
	for i := len(pool) + 7; i >= 0; i-- {
		pool[min(i, len(pool)-1)] = next()
	}
	last := pool[0]
	return generate(n, func(int) float64 {
		slot := last / (1<<26 + 1)
		last, pool[slot] = pool[slot], next()
		return float64(last) / modulus
	})
}

func (b bbobInstance) normal(n int) []float64 {
	u := b.uniform(2 * n)
	return generate(n, func(i int) float64 { return math.Sqrt(-2*math.Log(u[i])) * math.Cos(2*math.Pi*u[n+i]) })
}

// permutation returns a random order of 0 to n-1.
func (b bbobInstance) permutation(n int) []float64 {
	keys, order := b.uniform(n), generate(n, func(i int) float64 { return float64(i) })
	slices.SortFunc(order, func(i, j float64) int { return cmp.Compare(keys[int(i)], keys[int(j)]) })
	return order
}

// offset returns another stream of the same instance.
func (b bbobInstance) offset(by int) bbobInstance {
	b.seed += int64(by)
	return b
}

func (b bbobInstance) second() bbobInstance { return b.offset(1_000_000) }

func (b bbobInstance) rotation() rotation { return newRotation(b.dim, b.normal(b.dim*b.dim)) }

// rotations returns the two rotations that most functions share.
func (b bbobInstance) rotations() (r, q mapping) {
	return b.second().rotation().apply, b.rotation().apply
}

// minimiser returns the usual place of the minimum, on a grid in [-4, 4].
func (b bbobInstance) minimiser() []float64 {
	return mapped(b.uniform(b.dim), func(_ int, u float64) float64 { return cmp.Or(8*math.Floor(1e4*u)/1e4-4, -1e-5) })
}

// minimum returns the lowest value, a Cauchy variate rounded to hundredths.
func (b bbobInstance) minimum() float64 {
	hundredths := roundHalfUp(1e4 * b.normal(1)[0] / b.offset(1).normal(1)[0])
	return min(max(hundredths/100, -1000), 1000)
}

func roundHalfUp(v float64) float64 { return math.Floor(v + 0.5) }

// The suite's transformations follow.

// pipeline returns the formula that applies the steps in order, and then f.
func pipeline(f formula, steps ...mapping) formula {
	return func(x []float64) float64 {
		for _, step := range steps {
			x = step(x)
		}
		return f(x)
	}
}

// elementwise returns the mapping that applies f to each element. Its argument
// t rises evenly from 0 at the first to 1 at the last.
func elementwise(f func(t, v float64) float64) mapping {
	return func(x []float64) []float64 {
		return mapped(x, func(j int, v float64) float64 { return f(float64(j)/float64(len(x)-1), v) })
	}
}

func minus(origin []float64) mapping {
	return func(x []float64) []float64 {
		return mapped(x, func(j int, v float64) float64 { return v - origin[j] })
	}
}

// stretch is Λ^α, which gives a sphere the condition number α.
func stretch(alpha float64) mapping {
	return elementwise(func(t, v float64) float64 { return math.Pow(alpha, t/2) * v })
}

// skew is T_asy^β, which bends positive values only.
func skew(beta float64) mapping {
	return elementwise(func(t, v float64) float64 {
		if v <= 0 {
			return v
		}
		return math.Pow(v, 1+beta*t*math.Sqrt(v))
	})
}

// wobble is T_osz, which adds smooth irregularities at every scale.
func wobble(v float64) float64 {
	if v == 0 {
		return 0
	}
	c1, c2 := 10.0, 7.9
	if v < 0 {
		c1, c2 = 5.5, 3.1
	}
	h := math.Log(math.Abs(v))
	return math.Copysign(math.Exp(h+0.049*(math.Sin(c1*h)+math.Sin(c2*h))), v)
}

func wobbles(x []float64) []float64 {
	return mapped(x, func(_ int, v float64) float64 { return wobble(v) })
}

// excess is f_pen, the squared distance from the cube of half-width 5.
func excess(x []float64) float64 {
	return sum(x, func(_, v float64) float64 { return square(max(math.Abs(v)-5, 0)) })
}

func penalised(weight float64, f formula) formula {
	return func(x []float64) float64 { return f(x) + weight*excess(x) }
}
