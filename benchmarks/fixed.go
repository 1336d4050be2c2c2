package benchmarks

import "math"

// This file holds the formulas with a fixed number of inputs.

func square(v float64) float64 { return v * v }

func beale(x []float64) float64 {
	a, b := x[0], x[1]
	return square(1.5-a+a*b) + square(2.25-a+a*b*b) + square(2.625-a+a*b*b*b)
}

func bohachevsky(x []float64) float64 {
	a, b := x[0], x[1]
	return a*a + 2*b*b + 0.3*(1-math.Cos(3*math.Pi*a)) + 0.4*(1-math.Cos(4*math.Pi*b))
}

func booth(x []float64) float64 {
	return square(x[0]+2*x[1]-7) + square(2*x[0]+x[1]-5)
}

func branin(x []float64) float64 {
	const pi = math.Pi
	a, b := x[0], x[1]
	return square(b-5.1/(4*pi*pi)*a*a+5/pi*a-6) + 10*(1-1/(8*pi))*math.Cos(a) + 10
}

func bukin6(x []float64) float64 {
	return 100*math.Sqrt(math.Abs(x[1]-x[0]*x[0]/100)) + math.Abs(x[0]+10)/100
}

func colville(x []float64) float64 {
	a, b, c, d := x[0], x[1], x[2], x[3]
	return 100*square(a*a-b) + square(a-1) + square(c-1) + 90*square(c*c-d) +
		10.1*(square(b-1)+square(d-1)) + 19.8*(b-1)*(d-1)
}

func crossInTray(x []float64) float64 {
	a, b := x[0], x[1]
	return -1e-4 * math.Pow(math.Abs(math.Sin(a)*math.Sin(b))*math.Exp(math.Abs(100-math.Hypot(a, b)/math.Pi))+1, 0.1)
}

func dropwave(x []float64) float64 {
	r2 := sphere(x)
	return -(1 + math.Cos(12*math.Sqrt(r2))) / (r2/2 + 2)
}

func easom(x []float64) float64 {
	a, b := x[0], x[1]
	return -math.Cos(a) * math.Cos(b) * math.Exp(-square(a-math.Pi)-square(b-math.Pi))
}

func eggholder(x []float64) float64 {
	a, b := x[0], x[1]+47
	return -b*math.Sin(math.Sqrt(math.Abs(b+a/2))) - a*math.Sin(math.Sqrt(math.Abs(a-b)))
}

func forrester(x []float64) float64 {
	return square(6*x[0]-2) * math.Sin(12*x[0]-4)
}

func goldsteinPrice(x []float64) float64 {
	a, b := x[0], x[1]
	return (1 + square(a+b+1)*(19-14*a+3*a*a-14*b+6*a*b+3*b*b)) *
		(30 + square(2*a-3*b)*(18-32*a+12*a*a+48*b-36*a*b+27*b*b))
}

func gramacyLee(x []float64) float64 {
	return math.Sin(10*math.Pi*x[0])/(2*x[0]) + square(square(x[0]-1))
}

func hartmann3(x []float64) float64 { return filledHartmann3(x, 0) }

func hartmann6(x []float64) float64 { return filledHartmann6(x, 0) }

func filledHartmann3(x []float64, filling float64) float64 {
	return hartmann(x, filling,
		[4][]float64{{3, 10, 30}, {0.1, 10, 35}, {3, 10, 30}, {0.1, 10, 35}},
		[4][]float64{{0.3689, 0.1170, 0.2673}, {0.4699, 0.4387, 0.7470}, {0.1091, 0.8732, 0.5547}, {0.0381, 0.5743, 0.8828}})
}

func filledHartmann6(x []float64, filling float64) float64 {
	return hartmann(x, filling,
		[4][]float64{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}},
		[4][]float64{
			{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
			{0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
			{0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
			{0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381},
		})
}

// hartmann has four wells, each of which filling makes shallower.
func hartmann(x []float64, filling float64, sharpness, centres [4][]float64) (sum float64) {
	for well, depth := range [4]float64{1, 1.2, 3, 3.2} {
		distance := 0.0
		for j, v := range x {
			distance += sharpness[well][j] * square(v-centres[well][j])
		}
		sum -= (depth - filling) * math.Exp(-distance)
	}
	return sum
}

func himmelblau(x []float64) float64 {
	a, b := x[0], x[1]
	return square(a*a+b-11) + square(a+b*b-7)
}

func holderTable(x []float64) float64 {
	a, b := x[0], x[1]
	return -math.Abs(math.Sin(a)*math.Cos(b)) * math.Exp(math.Abs(1-math.Hypot(a, b)/math.Pi))
}

func mccormick(x []float64) float64 {
	a, b := x[0], x[1]
	return math.Sin(a+b) + square(a-b) - 1.5*a + 2.5*b + 1
}

// shekel has ten wells, each centred on a point (a, b, a, b).
func shekel(x []float64) (sum float64) {
	for _, well := range []struct{ a, b, width float64 }{
		{4, 4, 0.1}, {1, 1, 0.2}, {8, 8, 0.2}, {6, 6, 0.4}, {3, 7, 0.4},
		{2, 9, 0.6}, {5, 3, 0.3}, {8, 1, 0.7}, {6, 2, 0.5}, {7, 3.6, 0.5},
	} {
		sum -= 1 / (square(x[0]-well.a) + square(x[1]-well.b) + square(x[2]-well.a) + square(x[3]-well.b) + well.width)
	}
	return sum
}

func sixHumpCamel(x []float64) float64 {
	a, b := x[0], x[1]
	return (4-2.1*a*a+square(a*a)/3)*a*a + a*b + (4*b*b-4)*b*b
}

func threeHumpCamel(x []float64) float64 {
	a, b := x[0], x[1]
	return (2-1.05*a*a+square(a*a)/6)*a*a + a*b + b*b
}
