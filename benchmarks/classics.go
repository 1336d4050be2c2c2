package benchmarks

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
)

// classics registers the classic test functions. An entry gives a name, a
// summary, the formula, the dimensions, the usual domain and the minimum,
// wrapped in global if the formula is nowhere lower beyond that domain.
func classics() []Function {
	type x = space.Setting
	const pi = math.Pi
	return []Function{
		classic("ackley", "a narrow funnel in a rippled plain", ackley, from(1), cube(-32.768, 32.768), global(diagonal(0, 0))),
		classic("alpine1", "separable, with kinks and many equal minima", alpine1, from(1), cube(-10, 10), global(diagonal(0, 0))),
		classic("alpine2", "a product of growing waves", alpine2, from(1).upTo(100), cube(0, 10), alpine2Minimum),
		classic("beale", "flat valleys between steep corners", beale, exactly(2), cube(-4.5, 4.5), global(at(0, x{3, 0.5}))),
		classic("bohachevsky", "a bowl with fine ripples", bohachevsky, exactly(2), cube(-100, 100), global(diagonal(0, 0))),
		classic("booth", "a tilted quadratic bowl", booth, exactly(2), cube(-10, 10), global(at(0, x{1, 3}))),
		classic("branin", "smooth, with three equal minima", branin, exactly(2), sides(box{{-5, 10}, {0, 15}}), global(at(5/(4*pi), x{-pi, 12.275}, x{pi, 2.275}, x{3 * pi, 2.475}))),
		classic("bukin6", "a sharp, curved ridge", bukin6, exactly(2), sides(box{{-15, -5}, {-3, 3}}), global(at(0, x{-10, 1}))),
		classic("colville", "two coupled curved valleys", colville, exactly(4), cube(-10, 10), global(diagonal(0, 1))),
		classic("cross_in_tray", "four equal minima between sharp ridges", crossInTray, exactly(2), cube(-10, 10), mirrored(-2.062611870822737, 1.3494066171539107, 1.3494066171539107)),
		classic("dixon_price", "a chain of curved valleys", dixonPrice, from(2), cube(-10, 10), global(dixonPriceMinimum)),
		classic("dropwave", "concentric ripples", dropwave, exactly(2), cube(-5.12, 5.12), global(diagonal(-1, 0))),
		classic("easom", "a needle in a flat plain", easom, exactly(2), cube(-100, 100), global(at(-1, x{pi, pi}))),
		classic("eggholder", "rugged, with its minimum on an edge", eggholder, exactly(2), cube(-512, 512), at(-959.6406627208509, x{512, 404.2318051137578})),
		classic("forrester", "one input, with a local minimum", forrester, exactly(1), cube(0, 1), at(-6.0207400557670825, x{0.7572487578418559})),
		classic("goldstein_price", "values over six orders of magnitude", goldsteinPrice, exactly(2), cube(-2, 2), global(at(3, x{0, -1}))),
		classic("gramacy_lee", "one input, with fading waves", gramacyLee, exactly(1), cube(0.5, 2.5), at(-0.8690111349894998, x{0.5485634445276052})),
		classic("griewank", "a wide bowl with fine ripples", griewank, from(1), cube(-600, 600), global(diagonal(0, 0))),
		classic("hartmann3", "four smooth wells", hartmann3, exactly(3), cube(0, 1), global(at(-3.8627797873326624, x{0.11458887665506896, 0.55564889461693, 0.8525469846866774}))),
		classic("hartmann6", "four smooth wells, two nearly as deep", hartmann6, exactly(6), cube(0, 1), global(at(-3.3223680114155147, x{0.20168951100670543, 0.15001069182345797, 0.476873974221897, 0.2753324304940561, 0.31165161660011326, 0.6573005340656203}))),
		classic("himmelblau", "smooth, with four equal minima", himmelblau, exactly(2), cube(-5, 5), global(at(0, x{3, 2}, x{-2.805118086952745, 3.131312518250573}, x{-3.779310253377747, -3.2831859912861696}, x{3.5844283403304917, -1.8481265269644036}))),
		classic("holder_table", "many wells, deepest near the corners", holderTable, exactly(2), cube(-10, 10), mirrored(-19.208502567886732, 8.055023475736563, 9.664590019241272)),
		classic("levy", "a bowl with many local minima", levy, from(1), cube(-10, 10), global(diagonal(0, 1))),
		classic("mccormick", "a smooth, tilted valley", mccormick, exactly(2), sides(box{{-1.5, 4}, {-3, 4}}), at(-1.9132229549810364, x{0.5 - pi/3, -0.5 - pi/3})),
		classic("michalewicz", "separable, with steep grooves in a plain", michalewicz, from(1), cube(0, pi), michalewiczMinimum),
		classic("powell", "a quartic bowl, singular at its minimum", powell, Dims{4, 4, space.MaxParameters, 4}, cube(-4, 5), global(diagonal(0, 0))),
		classic("rastrigin", "a bowl with a grid of local minima", rastrigin, from(1), cube(-5.12, 5.12), global(diagonal(0, 0))),
		classic("rosenbrock", "a narrow, curved valley", rosenbrock, from(2), cube(-5, 10), global(diagonal(0, 1))),
		classic("schwefel", "separable, with its best minima far apart", schwefel, from(1), cube(-500, 500), perInput(1.2727566293725214e-05, 420.96874635998205)),
		classic("shekel", "ten narrow wells in a plain", shekel, exactly(4), cube(0, 10), global(at(-10.536443153483528, x{4.000746868270634, 3.9995094800857736, 4.000746868270634, 3.9995094800857736}))),
		classic("six_hump_camel", "six minima, two of them best", sixHumpCamel, exactly(2), sides(box{{-3, 3}, {-2, 2}}), global(at(-1.0316284534898774, x{0.08984201310031806, -0.7126564030207396}, x{-0.08984201310031806, 0.7126564030207396}))),
		classic("sphere", "a round bowl", sphere, from(1), cube(-5.12, 5.12), global(diagonal(0, 0))),
		classic("styblinski_tang", "separable, with two valleys per input", styblinskiTang, from(1), cube(-5, 5), global(perInput(-39.16616570377141, -2.903534027771177))),
		classic("three_hump_camel", "three minima between steep walls", threeHumpCamel, exactly(2), cube(-5, 5), global(diagonal(0, 0))),
		classic("trid", "a quadratic bowl with coupled neighbours", trid, from(2), tridDomain, global(tridMinimum)),
		classic("zakharov", "a plate between quartic walls", zakharov, from(1), cube(-5, 10), global(diagonal(0, 0))),
	}
}

// A domain and a minimum depend on the dimension.
type (
	domain  = func(dim int) box
	minimum = func(dim int) Optimum
)

func classic(name, summary string, f formula, dims Dims, usual domain, lowest minimum) Function {
	return Function{Name: name, Summary: summary, Dims: dims, Objectives: exactly(1), build: func(v Variant) landscape {
		return landscape{outcomes: single(f), domain: usual(v.Dim), optimum: lowest(v.Dim)}
	}}
}

func exactly(dim int) Dims { return Dims{Default: dim, Min: dim, Max: dim, Step: 1} }

func from(least int) Dims { return Dims{Default: 2, Min: least, Max: space.MaxParameters, Step: 1} }

func (d Dims) upTo(most int) Dims {
	d.Max = most
	return d
}

func (d Dims) usually(n int) Dims {
	d.Default = n
	return d
}

func cube(low, high float64) domain {
	return func(dim int) box { return slices.Repeat(box{{low, high}}, dim) }
}

func sides(b box) domain { return func(int) box { return b } }

func at(value float64, minimisers ...space.Setting) minimum {
	return func(int) Optimum { return Optimum{Value: value, At: minimisers} }
}

// mirrored is a minimum at (±a, ±b).
func mirrored(value, a, b float64) minimum {
	return at(value, []space.Setting{{a, b}, {-a, b}, {a, -b}, {-a, -b}}...)
}

// diagonal is a minimum where every input equals v.
func diagonal(value, v float64) minimum {
	return func(dim int) Optimum { return at(value, slices.Repeat([]float64{v}, dim))(dim) }
}

// perInput is like diagonal for a sum to which every input adds share.
func perInput(share, v float64) minimum {
	return func(dim int) Optimum { return diagonal(share*float64(dim), v)(dim) }
}

func global(lowest minimum) minimum {
	return func(dim int) Optimum {
		o := lowest(dim)
		o.Global = true
		return o
	}
}
