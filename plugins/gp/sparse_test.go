package gp

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bolab-project/bolab/core"
)

// The reference writes out the covariance matrix that the sparse model assumes, and solves with gonum.
func TestSparseAgainstDenseAlgebra(t *testing.T) {
	const n, queries, size = 90, 7, 20
	for _, noise := range []float64{0, 0.2} {
		all, _ := sample{"hartmann3", 3, noise, false}.draw(t, n+queries, 1000)
		data, query := rowsOf(all, 0, n), all.X.Slice(n, n+queries)
		for i := 0; noise > 0 && i < n; i++ {
			data.Noise = append(data.Noise, 0.05*float64(i%3-1)) // unknown, none and some
		}
		m := fit(t, &Sparse{Options: New().Options, InducingPoints: size}, data).Model.(*model)
		data, summarised := arrange(m.layout, m.theta, data, n, size)
		data.X.Append(query)
		k, variance := sparseCovariance(t, m, data.X, summarised), math.Exp(m.theta[m.layout.variance])
		for i := range n {
			g := math.Exp(m.theta[m.noise])
			if data.Noise != nil && data.Noise[i] >= 0 {
				g += data.Noise[i] / variance
			}
			k.Set(i, i, k.At(i, i)+g+leastNoise)
		}

		var inverse, weights, explained mat.Dense
		if err := inverse.Inverse(k.Slice(0, n, 0, n)); err != nil {
			t.Fatal(err)
		}
		z, one := mat.NewVecDense(n, data.Y), mat.NewVecDense(n, ones(n))
		mean := mat.Inner(one, &inverse, z) / mat.Inner(one, &inverse, one)
		z.AddScaledVec(z, -mean, one)
		if data.Noise == nil {
			variance = mat.Inner(z, &inverse, z) / n
		}
		weights.Mul(k.Slice(n, n+queries, 0, n), &inverse)
		explained.Mul(&weights, k.Slice(0, n, n, n+queries))

		got := predict(t, m, core.Query{X: query, Against: query})
		for i := range queries {
			near(t, "the mean", got.Mean[i], mean+mat.Dot(weights.RowView(i), z), 1e-3*got.Std[i])
			for j := range queries {
				near(t, "the covariance", got.Cov[i*queries+j], variance*(k.At(n+i, n+j)-explained.At(i, j)), 1e-3*got.Std[i]*got.Std[j])
			}
		}
	}
}

// sparseCovariance returns a Matérn 5/2 correlation matrix, in which the
// summarised points are linked to others only through m's inducing points.
func sparseCovariance(t *testing.T, m *model, points core.Points, summarised int) *mat.Dense {
	between := func(a, b core.Points) *mat.Dense {
		k := mat.NewDense(a.Len(), b.Len(), nil)
		k.Apply(func(i, j int, _ float64) float64 {
			s := 0.0
			for d, x := range a.Row(i) {
				s = math.Hypot(s, math.Sqrt(5)*(x-b.Row(j)[d])/math.Exp(m.theta[d]))
			}
			return (1 + s + s*s/3) * math.Exp(-s)
		}, k)
		return k
	}
	inducing := m.summary.inducing
	k, cross, own := between(points, points), between(inducing, points), between(inducing, inducing)
	own.Add(own, mat.NewDiagDense(inducing.Len(), m.summary.blur))
	var solved, q mat.Dense
	if err := solved.Solve(own, cross); err != nil {
		t.Fatal(err)
	}
	q.Mul(cross.T(), &solved)
	k.Apply(func(i, j int, exact float64) float64 {
		if i != j && min(i, j) < summarised {
			return q.At(i, j)
		}
		return exact
	}, k)
	return k
}

func TestSparseIsExactOnFewResults(t *testing.T) {
	query := core.Query{X: mixedPoints(5, 3)}
	for _, n := range []int{1, 2, 40} {
		sparse, exact := fit(t, NewSparse(), mixedData(n, 0.1)), fit(t, New(), mixedData(n, 0.1))
		if !reflect.DeepEqual(predict(t, sparse.Model, query), predict(t, exact.Model, query)) || sparse.Note != "" {
			t.Errorf("with %d results the models differ, or there is the note %q", n, sparse.Note)
		}
	}
}

func TestSparseBeatsASubsetOfItsOwnSize(t *testing.T) {
	const n, few, size, heldOut = 3000, 160, 120, 1000
	for _, s := range []sample{{"hartmann6", 6, 0, false}, {"hartmann6", 6, 0.3, false}, {"hartmann6", 6, 0, true}, {"bbob21", 10, 0, false}} {
		data, truth := s.draw(t, n+heldOut, 1000)
		sparse := score(t, fit(t, &Sparse{Options: New().Options, InducingPoints: size}, rowsOf(data, 0, n)), rowsOf(data, n, n+heldOut), truth[n:])
		exact := score(t, fit(t, New(), rowsOf(data, 0, few)), rowsOf(data, n, n+heldOut), truth[n:])
		if sparse.rmse > exact.rmse || sparse.logDensity < exact.logDensity || sparse.covered < 0.85 || sparse.covered > 0.99 {
			t.Errorf("%v: the sparse model has %+v, and an exact one of a subset %+v", s, sparse, exact)
		}
	}
}

func TestSparseKeepsTheBestAndTheLatest(t *testing.T) {
	data, _ := sample{"ackley", 4, 0, false}.draw(t, 600, 1000)
	s := &Sparse{Options: New().Options, InducingPoints: 48}
	s.Noise = 0
	f := fit(t, s, data)
	for _, i := range []int{floats.MinIdx(data.Y), len(data.Y) - 1} {
		near(t, "the mean at a result", predict(t, f.Model, core.Query{X: data.X.Slice(i, i+1)}).Mean[0], data.Y[i], 1e-5)
	}
}

func TestSparseKeepsItsSummaryWithoutChangingABit(t *testing.T) {
	used, query := &Sparse{Options: recipe(), InducingPoints: 32}, core.Query{X: mixedPoints(9, 8), Against: mixedPoints(2, 9), Gradients: true}
	var state []byte
	var ones *float64
	for _, step := range []struct {
		n, assumed int
		known      float64
		kept       bool
	}{{300, 0, 0, false}, {301, 0, 0, true}, {304, 3, 0, true}, {308, 0, 0, true}, {309, 0, 0, false}, {310, 0, 0.01, false}, {311, 0, 0.02, false}, {40, 0, 0, false}, {50, 0, 0, false}} {
		data := mixedData(step.n, 0.1)
		floats.Scale(1+1/float64(step.n-step.assumed), data.Y)
		if data.State, data.Assumed = state, step.assumed; step.known > 0 {
			data.Noise = slices.Repeat([]float64{step.known}, step.n)
		}
		f, fresh := fit(t, used, data), fit(t, &Sparse{Options: used.Options, InducingPoints: used.InducingPoints}, data)
		if !reflect.DeepEqual(predict(t, f.Model, query), predict(t, fresh.Model, query)) || !slices.Equal(f.State, fresh.State) {
			t.Errorf("%+v: a fresh fit differs", step)
		}
		if s := f.Model.(*model).summary; s.rows() > 0 {
			if kept := &s.ones[0] == ones; kept != step.kept {
				t.Errorf("%+v: keeping the summary is %t", step, kept)
			}
			ones = &s.ones[0]
		}
		state = f.State
	}
}

func TestSparseOnAwkwardData(t *testing.T) {
	const n = 150
	for name, spoil := range map[string]func(data *core.Data, i int){
		"one point":                 func(d *core.Data, i int) { copy(d.X.Row(i), d.X.Row(0)) },
		"replicates":                func(d *core.Data, i int) { copy(d.X.Row(i), d.X.Row(i%5)) },
		"points 1e-12 apart":        func(d *core.Data, i int) { floats.AddScaledTo(d.X.Row(i), []float64{0.5, 0.5, 0.5}, 1e-12, d.X.Row(i)) },
		"a constant":                func(d *core.Data, i int) { d.Y[i] = 0 },
		"exact and useless results": func(d *core.Data, i int) { d.Noise = append(d.Noise, 1e12*float64(i%2)) },
		"useless results":           func(d *core.Data, _ int) { d.Noise = append(d.Noise, 1e12) },
	} {
		for _, options := range []Options{New().Options, recipe()} {
			data, _ := sample{"hartmann3", 3, 0, false}.draw(t, n, 1000)
			data.Neutral, data.Noisy = true, true
			for i := range n {
				spoil(&data, i)
			}
			f := fit(t, &Sparse{Options: options, InducingPoints: 60}, data)
			p := predict(t, f.Model, core.Query{X: data.X, Against: data.X.Slice(0, 2), Gradients: true})
			if mean := f.Warp.Undo(p.Mean[0]); mean < slices.Min(data.Y)-2 || mean > slices.Max(data.Y)+2 {
				t.Errorf("%s: the mean at a result is %v", name, mean)
			}
		}
	}
}

// Here the matrices are as close to singular as they get.
func TestSparseIsPreciseOnAPlane(t *testing.T) {
	data, _ := sample{"hartmann3", 3, 0, false}.draw(t, 2100, 1000)
	for i := range data.Y {
		data.Y[i] = data.X.Row(i)[0] - 2*data.X.Row(i)[1]
	}
	s := &Sparse{Options: New().Options, InducingPoints: 200}
	s.Kernel = "rbf"
	if a := score(t, fit(t, s, rowsOf(data, 0, 2000)), rowsOf(data, 2000, 2100), data.Y[2000:]); a.rmse > 1e-5 {
		t.Errorf("the error is %v", a.rmse)
	}
}
