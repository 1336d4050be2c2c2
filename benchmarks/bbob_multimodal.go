package benchmarks

import (
	"math"
	"slices"
)

func bbobRastrigin(r, q mapping) formula {
	return pipeline(rastrigin, r, wobbles, skew(0.2), q, stretch(10), r)
}

func bbobWeierstrass(b bbobInstance) (formula, []float64) {
	waves := func(_, v float64) (height float64) {
		for k := range 12 {
			height += math.Ldexp(1+math.Cos(2*math.Pi*(v+0.5)*math.Pow(3, float64(k))), -k)
		}
		return height
	}
	d := float64(b.dim)
	weierstrass := func(z []float64) float64 { return 10 * math.Pow(sum(z, waves)/d, 3) }
	return rotated(10/d, func(r, q mapping) formula {
		return pipeline(weierstrass, r, wobbles, q, stretch(0.01), r)
	})(b)
}

func bbobSchaffer(condition float64) func(r, q mapping) formula {
	schaffer := func(z []float64) float64 {
		return square(chain(z, func(_, a, b float64) float64 {
			s := math.Hypot(a, b)
			return math.Sqrt(s) * (1 + square(math.Sin(50*math.Pow(s, 0.2))))
		}) / float64(len(z)-1))
	}
	return func(r, q mapping) formula { return pipeline(schaffer, r, skew(0.5), q, stretch(condition)) }
}

func griewankRosenbrock(z []float64) float64 {
	return 10 * chain(z, func(_, a, b float64) float64 {
		s := rosenbrock([]float64{a, b})
		return s/4000 + (1 - math.Cos(s))
	}) / float64(len(z)-1)
}

func bbobSchwefel(b bbobInstance) (formula, []float64) {
	const peak, height = 4.2096874637, 4.189828872724339
	signs := signsOf(affine(1, -0.5)(b.uniform(b.dim)))
	fromPeak := func(x []float64) []float64 {
		return mapped(x, func(j int, v float64) float64 { return 2*signs[j]*v - peak })
	}
	couple := func(z []float64) []float64 {
		coupled := slices.Clone(z)
		addScaled(coupled[1:], 0.25, z[:len(z)-1])
		return coupled
	}
	waves := func(z []float64) float64 {
		gain := sum(z, func(_, v float64) float64 { return v * math.Sin(math.Sqrt(math.Abs(100*v))) })
		return height - gain/float64(b.dim)
	}
	return pipeline(penalised(100, waves), fromPeak, couple, stretch(10), affine(1, peak)), scaled(peak/2, signs)
}

// bbobGallagher scatters n Gaussian peaks within reach of the origin. The first
// is the highest, and has the given condition number.
func bbobGallagher(n int, reach, firstCondition float64) bbobBuilder {
	type peak struct {
		height            float64
		centre, sharpness []float64
	}
	return func(b bbobInstance) (formula, []float64) {
		places, ranks := affine(2*reach, -reach)(b.uniform(n*b.dim)), b.permutation(n-1)
		best, q, d := scaled(0.8, places[:b.dim]), b.rotation(), float64(b.dim)
		peaks := make([]peak, n)
		for i := range peaks {
			height, centre, condition := 10.0, best, firstCondition
			if i > 0 {
				height, centre = 1.1+8*float64(i-1)/float64(n-2), places[i*b.dim:(i+1)*b.dim]
				condition = math.Pow(1000, ranks[i-1]/float64(n-2))
			}
			peaks[i] = peak{height, q.apply(centre), mapped(b.offset(1000*i).permutation(b.dim), func(_ int, rank float64) float64 {
				return math.Pow(condition, rank/(d-1)-0.5)
			})}
		}
		return penalised(1, pipeline(func(z []float64) float64 {
			highest := 0.0
			for _, p := range peaks {
				distance := 0.0
				for j, v := range z {
					distance += p.sharpness[j] * square(v-p.centre[j])
				}
				highest = max(highest, p.height*math.Exp(-distance/(2*d)))
			}
			return square(wobble(10 - highest))
		}, q.apply)), best
	}
}

func bbobKatsuura(r, q mapping) formula {
	katsuura := func(z []float64) float64 {
		d, product := float64(len(z)), 1.0
		for j, v := range z {
			teeth := 0.0
			for k := 1; k <= 32; k++ {
				teeth += math.Abs(math.Remainder(v, math.Ldexp(1, -k)))
			}
			product *= math.Pow(1+float64(j+1)*teeth, 10/math.Pow(d, 1.2))
		}
		return 10 / (d * d) * (product - 1)
	}
	return pipeline(katsuura, q, stretch(100), r)
}

func bbobLunacek(b bbobInstance) (formula, []float64) {
	const near = 2.5
	d, signs := float64(b.dim), signsOf(b.normal(b.dim))
	breadth := 1 - 1/(2*math.Sqrt(d+20)-8.2)
	far := -math.Sqrt((near*near - 1) / breadth)
	r, q := b.rotations()
	ripples := pipeline(func(z []float64) float64 { return 10 * sum(z, ripple) }, q, stretch(100), r)
	return penalised(1e4, func(x []float64) float64 {
		z := mapped(x, func(j int, v float64) float64 { return 2*signs[j]*v - near })
		return min(sphere(z), d+breadth*sphere(affine(1, near-far)(z))) + ripples(z)
	}), scaled(near/2, signs)
}
