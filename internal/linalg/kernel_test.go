package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// forShapes runs compute on shapes with every kind of partial tile.
func forShapes(t *testing.T, compute func(t *trial, rows, cols int) Matrix) {
	t.Helper()
	for _, rows := range upTo(9, 17, 70) {
		for _, cols := range upTo(17, 43) {
			onEveryPath(t, func(t *trial) Matrix { return compute(t, rows, cols) })
		}
	}
}

// points returns two sets of points, and the unweighted terms of their
// distances. Every third dimension has a limit.
func (t *trial) points(rows, cols int) (a, bT Matrix, limit []float64, term func(i, j, k int) float64) {
	dims := 1 + (rows+cols)%9
	a, bT = t.random(rows, dims), t.random(dims, cols)
	limit = t.filled(1, dims, func(_, k int) float64 { return [...]float64{math.Inf(1), 1, math.Inf(1)}[k%3] }).Row(0)
	return a, bT, limit, func(i, j, k int) float64 { return min(math.Pow(a.At(i, k)-bT.At(k, j), 2), limit[k]) }
}

func TestDistances(t *testing.T) {
	forShapes(t, func(t *trial, rows, cols int) Matrix {
		a, bT, limit, term := t.points(rows, cols)
		dst, weight := t.blank(rows, cols), t.random(1, len(limit)).Row(0)
		Distances(dst, a, bT, weight, limit)
		want := mat.NewDense(rows, cols, nil)
		for k, w := range weight {
			want.Apply(func(i, j int, sum float64) float64 { return sum + w*term(i, j, k) }, want)
		}
		t.near(dst, want)

		a.Set(0, len(limit)/2, math.NaN())
		Distances(dst, a, bT, weight, limit)
		if got := dst.At(0, cols-1); !math.IsNaN(got) {
			t.Fatalf("the distance from NaN is %v", got)
		}
		return dst
	})
}

func TestDistanceSums(t *testing.T) {
	forShapes(t, func(t *trial, rows, cols int) Matrix {
		a, bT, limit, term := t.points(rows, cols)
		w, sums := t.random(rows, cols), t.random(1, len(limit))
		want := dense(sums)
		DistanceSums(sums.Row(0), w, a, bT, limit)
		want.Apply(func(_, k int, start float64) float64 {
			terms := dense(w)
			terms.Apply(func(i, j int, w float64) float64 { return w * term(i, j, k) }, terms)
			return start + mat.Sum(terms)
		}, want)
		t.near(sums, want)
		return sums
	})
}

var (
	matern52 = Decay{Root: true, Rate: math.Sqrt(5), Value: [3]float64{1, 1, 1. / 3}, Slope: [3]float64{-5. / 6, -5. / 6, 0}}
	gaussian = Decay{Rate: 0.5, Value: [3]float64{1}, Slope: [3]float64{-0.5, 0.25, 2}}
)

func referenceDecay(d Decay, c [3]float64, start, r2 Matrix) *mat.Dense {
	want := dense(r2)
	want.Apply(func(i, j int, x float64) float64 {
		if d.Root {
			x = math.Sqrt(x)
		}
		s := d.Rate * x
		return start.At(i, j) + (c[0]+c[1]*s+c[2]*s*s)*math.Exp(-s)
	}, want)
	return want
}

func TestDecay(t *testing.T) {
	for _, d := range []Decay{matern52, gaussian} {
		forShapes(t, func(t *trial, rows, cols int) Matrix {
			r2 := t.filled(rows, cols, func(_, _ int) float64 { return 3 * t.values.ExpFloat64() })
			both := t.random(2*rows, cols)
			value, slope := both.View(0, 0, rows, cols), both.View(rows, 0, rows, cols)
			alone, wantValue, wantSlope := t.clone(value), referenceDecay(d, d.Value, value, r2), referenceDecay(d, d.Slope, slope, r2)
			d.Add(value, slope, r2)
			t.near(value, wantValue)
			t.near(slope, wantSlope)
			d.Add(alone, Matrix{}, r2)
			t.same("a call with the slope", alone, value)
			return both
		})
	}
}

func TestDecayExtremes(t *testing.T) {
	r2 := []float64{0, 5e-324, 1e4, 1e300, math.MaxFloat64, math.Inf(1), math.NaN()}
	want := []float64{1, 1, 0, 0, 0, 0, math.NaN()}
	for _, d := range []Decay{matern52, gaussian} {
		onEveryPath(t, func(t *trial) Matrix {
			m := t.filled(9, len(r2), func(_, j int) float64 { return r2[j] })
			value, slope := New(m.Rows, m.Cols), New(m.Rows, m.Cols)
			d.Add(value, slope, m)
			t.same("the limit", value, t.filled(m.Rows, m.Cols, func(_, j int) float64 { return want[j] }))
			return slope
		})
	}
}

func TestExpAccuracy(t *testing.T) {
	// math.Exp has an error of its own.
	const ulps = 2
	exp := Decay{Rate: 1, Value: [3]float64{1}}
	onEveryPath(t, func(t *trial) Matrix {
		s := t.filled(100, 500, func(i, _ int) float64 { return 200 * math.Pow(t.values.Float64(), float64(1+i%8)) })
		s.Set(0, 0, 200)
		got := New(s.Rows, s.Cols)
		exp.Add(got, Matrix{}, s)
		want := fill(s, func(i, j int) float64 { return math.Exp(-s.At(i, j)) })
		t.compare("math.Exp", got, want, func(g, w float64) bool {
			return math.Abs(g-w) <= ulps*(math.Nextafter(w, 2)-w)
		})
		return got
	})
}

func TestWave(t *testing.T) {
	forShapes(t, func(t *trial, rows, cols int) Matrix {
		turns := t.filled(rows, cols, func(_, _ int) float64 { return math.Pow(1e6, t.values.Float64()) * t.values.NormFloat64() })
		both := t.blank(2*rows, cols)
		sine, cosine := both.View(0, 0, rows, cols), both.View(rows, 0, rows, cols)
		Wave(sine, cosine, turns)
		want := fill(New(2*rows, cols), func(i, j int) float64 {
			s, c := math.Sincos(2 * math.Pi * math.Remainder(turns.At(i%rows, j), 1))
			return []float64{s, c}[i/rows]
		})
		t.compare("math.Sincos", both, want, func(g, w float64) bool { return math.Abs(g-w) <= 2e-15 })
		Wave(turns, Matrix{}, turns)
		t.same("a separate output", turns, sine)
		return both
	})
}
