package benchmarks

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
)

// bbobBuilder returns an instance's formula, less its minimum, and its minimiser.
type bbobBuilder func(b bbobInstance) (f formula, best []float64)

// bbobFunctions registers the noiseless BBOB suite of Hansen, Finck, Ros and Auger (2009).
func bbobFunctions() []Function {
	return []Function{
		bbob("bbob1", 1, "sphere", centred(sphere)),
		bbob("bbob2", 2, "separable ellipsoid", centred(pipeline(sphere, wobbles, stretch(1e6)))),
		bbob("bbob3", 3, "separable Rastrigin", centred(pipeline(rastrigin, wobbles, skew(0.2), stretch(10)))),
		bbob("bbob4", 3, "Büche-Rastrigin", bbobBueche),
		bbob("bbob5", 5, "linear slope", bbobSlope),
		bbob("bbob6", 6, "attractive sector", bbobSector),
		bbob("bbob7", 7, "step ellipsoid", rotated(1, bbobSteps)),
		bbob("bbob8", 8, "Rosenbrock", bbobRosenbrock),
		bbob("bbob9", 9, "rotated Rosenbrock", rotatedValley(rosenbrock)),
		bbob("bbob10", 10, "rotated ellipsoid", rotated(0, bbobEllipsoid)),
		bbob("bbob11", 11, "discus", rotated(0, bbobDiscus)),
		bbob("bbob12", 12, "bent cigar", bbobCigar),
		bbob("bbob13", 13, "sharp ridge", rotated(0, bbobRidge)),
		bbob("bbob14", 14, "different powers", rotated(0, bbobPowers)),
		bbob("bbob15", 15, "rotated Rastrigin", rotated(0, bbobRastrigin)),
		bbob("bbob16", 16, "Weierstrass", bbobWeierstrass),
		bbob("bbob17", 17, "Schaffer's F7", rotated(10, bbobSchaffer(10))),
		bbob("bbob18", 17, "ill-conditioned Schaffer's F7", rotated(10, bbobSchaffer(1000))),
		bbob("bbob19", 19, "composite Griewank-Rosenbrock", rotatedValley(griewankRosenbrock)),
		bbob("bbob20", 20, "Schwefel", bbobSchwefel),
		bbob("bbob21", 21, "Gallagher's 101 peaks", bbobGallagher(101, 5, math.Sqrt(1000))),
		bbob("bbob22", 22, "Gallagher's 21 peaks", bbobGallagher(21, 4.9, 1000)),
		bbob("bbob23", 23, "Katsuura", rotated(1, bbobKatsuura)),
		bbob("bbob24", 24, "Lunacek bi-Rastrigin", bbobLunacek),
	}
}

// bbob describes one function of the suite. Two of them draw their instances
// from the stream of the function before.
func bbob(name string, stream int, summary string, build bbobBuilder) Function {
	return Function{
		Name: name, Summary: summary, Dims: from(2).upTo(100), Objectives: exactly(1), Instances: 100_000,
		build: func(v Variant) landscape {
			b := bbobInstance{dim: v.Dim, seed: int64(stream + 10_000*v.Instance)}
			f, best := build(b)
			lowest := b.minimum()
			return landscape{
				outcomes: single(func(x []float64) float64 { return f(x) + lowest }),
				domain:   cube(-5, 5)(v.Dim),
				optimum:  Optimum{Value: lowest, At: []space.Setting{best}, Global: true},
			}
		},
	}
}

// centred moves f's minimum from the origin to the instance's minimiser.
func centred(f formula) bbobBuilder {
	return func(b bbobInstance) (formula, []float64) {
		best := b.minimiser()
		return pipeline(f, minus(best)), best
	}
}

// rotated is like centred for a formula that uses the instance's rotations, and
// adds a penalty beyond the domain.
func rotated(penalty float64, build func(r, q mapping) formula) bbobBuilder {
	return func(b bbobInstance) (formula, []float64) {
		f, best := centred(build(b.rotations()))(b)
		return penalised(penalty, f), best
	}
}

func bbobBueche(b bbobInstance) (formula, []float64) {
	best := b.minimiser()
	for j := 0; j < b.dim; j += 2 {
		best[j] = math.Abs(best[j])
	}
	lopsided := func(z []float64) []float64 {
		return mapped(z, func(j int, v float64) float64 {
			if j%2 == 0 && v > 0 {
				return 10 * v
			}
			return v
		})
	}
	return penalised(100, pipeline(rastrigin, minus(best), wobbles, stretch(10), lopsided)), best
}

func bbobSlope(b bbobInstance) (formula, []float64) {
	signs := signsOf(b.minimiser())
	shortfall := func(x []float64) []float64 {
		return mapped(x, func(j int, v float64) float64 { return max(5-signs[j]*v, 0) })
	}
	return pipeline(total, shortfall, stretch(100)), scaled(5, signs)
}

func bbobSector(b bbobInstance) (formula, []float64) {
	best := b.minimiser()
	r, q := b.rotations()
	sector := func(z []float64) float64 {
		return math.Pow(wobble(sphere(mapped(z, func(j int, v float64) float64 {
			if v*best[j] > 0 {
				return 100 * v
			}
			return v
		}))), 0.9)
	}
	return pipeline(sector, minus(best), q, stretch(10), r), best
}

func bbobSteps(r, q mapping) formula {
	terraces := pipeline(sphere, elementwise(func(_, v float64) float64 {
		if math.Abs(v) > 0.5 {
			return roundHalfUp(v)
		}
		return roundHalfUp(10*v) / 10
	}), r, stretch(100))
	return pipeline(func(z []float64) float64 { return 0.1 * max(math.Abs(z[0])/1e4, terraces(z)) }, q, stretch(10))
}

func (b bbobInstance) valleyScale() float64 { return max(1, math.Sqrt(float64(b.dim))/8) }

func bbobRosenbrock(b bbobInstance) (formula, []float64) {
	best := scaled(0.75, b.minimiser())
	return pipeline(rosenbrock, minus(best), affine(b.valleyScale(), 1)), best
}

// rotatedValley places a formula whose minimum is at (1, …, 1).
func rotatedValley(f formula) bbobBuilder {
	return func(b bbobInstance) (formula, []float64) {
		q := b.rotation()
		best := q.undo(slices.Repeat([]float64{0.5 / b.valleyScale()}, b.dim))
		return pipeline(f, q.apply, affine(b.valleyScale(), 0.5)), best
	}
}

func bbobEllipsoid(r, _ mapping) formula { return pipeline(sphere, r, wobbles, stretch(1e6)) }

func bbobDiscus(r, _ mapping) formula {
	return pipeline(func(z []float64) float64 { return 1e6*z[0]*z[0] + sphere(z[1:]) }, r, wobbles)
}

func bbobCigar(b bbobInstance) (formula, []float64) {
	r := b.second().rotation().apply
	cigar := func(z []float64) float64 { return z[0]*z[0] + 1e6*sphere(z[1:]) }
	return centred(pipeline(cigar, r, skew(0.5), r))(b.second())
}

func bbobRidge(r, q mapping) formula {
	return pipeline(func(z []float64) float64 { return z[0]*z[0] + 100*math.Sqrt(sphere(z[1:])) }, q, stretch(10), r)
}

func bbobPowers(r, _ mapping) formula {
	powers := elementwise(func(t, v float64) float64 { return math.Pow(math.Abs(v), 2+4*t) })
	return pipeline(func(z []float64) float64 { return math.Sqrt(total(z)) }, r, powers)
}

func total(x []float64) float64 { return sum(x, func(_, v float64) float64 { return v }) }

func affine(factor, offset float64) mapping {
	return elementwise(func(_, v float64) float64 { return factor*v + offset })
}

func scaled(factor float64, x []float64) []float64 { return affine(factor, 0)(x) }

func signsOf(x []float64) []float64 {
	return mapped(x, func(_ int, v float64) float64 { return math.Copysign(1, v) })
}
