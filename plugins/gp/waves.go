package gp

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// waves is a random function whose covariance is that of one kernel, as a sum of
// random Fourier features (Rahimi and Recht, 2007):
//
//	Σᵢ amplitudeᵢ·sin 2π(phaseᵢ + frequencyᵢ·x)
type waves struct {
	// first is the term's first feature.
	first              int
	amplitudes, phases []float64
	// frequencies has a row per wave and a column per feature, with 0 for a choice.
	frequencies linalg.Matrix
	// slopes is frequencies with each row times 2π·amplitude.
	slopes linalg.Matrix
	// levels holds, for each feature that is a choice, what it adds to the
	// phases: a row for being inactive, and then one per level.
	levels []linalg.Matrix
}

// newWaves draws a function with the covariance of one of a term's kernels, times a variance.
func newWaves(t term, kernel kernel, f features, variance float64, rng *rand.Rand) waves {
	count, size := 512, len(t.weights)
	if size < f.count() {
		count = 96 // an additive term is one of many, and has a single input
	}
	w := waves{first: t.first, frequencies: linalg.New(count, size), slopes: linalg.New(count, size), levels: make([]linalg.Matrix, size)}
	scales, powers := kernel.spectrum(count, rng)
	for _, power := range powers {
		w.amplitudes = append(w.amplitudes, math.Sqrt(2*variance*kernel.share()*power*rng.ExpFloat64()))
		w.phases = append(w.phases, rng.Float64())
	}
	for k, weight := range t.weights {
		rate := math.Sqrt(weight) / (2 * math.Pi)
		if j := (t.first + k) % f.count(); j < len(f.columns) && f.columns[j].Kind == core.Choice {
			// The levels are the corners of a simplex with sides of 1.
			w.levels[k] = linalg.New(f.columns[j].Levels+1, count)
			for level := range w.levels[k].Rows {
				for i, scale := range scales {
					w.levels[k].Set(level, i, rate*scale*rng.NormFloat64()/math.Sqrt2)
				}
			}
			continue
		}
		for i, scale := range scales {
			frequency := rate * scale * rng.NormFloat64()
			w.frequencies.Set(i, k, frequency)
			w.slopes.Set(i, k, 2*math.Pi*w.amplitudes[i]*frequency)
		}
	}
	return w
}

// spectrum writes the kernel as a random blend Σᵢ powerᵢ·rbf(scaleᵢ²·r²).
//
// For a Matérn kernel 1/scale² has a gamma distribution. What is still unknown
// between close results comes from its rare large scales, which a plain sample
// would miss. So 1/scale is drawn from an exponential one, in strata, and weighted.
func (k kernel) spectrum(count int, rng *rand.Rand) (scales, powers []float64) {
	scales, powers = make([]float64, count), make([]float64, count)
	for i := range count {
		scales[i], powers[i] = 1, 1
		if nu := k.smoothness; !math.IsInf(nu, 1) {
			e := -math.Log1p(-(float64(i) + min(max(rng.Float64(), 1e-3), 1-1e-3)) / float64(count))
			scales[i], powers[i] = 1/e, math.Exp((2*nu-1)*math.Log(e)-nu*e*e+e)
		}
	}
	floats.Scale(1/linalg.Dot(powers, ones(count)), powers)
	return scales, powers
}

// add adds the function's values at some points, whose features are the
// columns of xT, to values. Unless derivatives is the zero Matrix, it adds to
// that the derivatives by each feature.
func (w *waves) add(values []float64, derivatives, xT linalg.Matrix, scratch *linalg.Matrix) {
	count, size := w.frequencies.Rows, w.frequencies.Cols
	xT = xT.View(w.first, 0, size, xT.Cols)
	scratch.Reshape(2*count, xT.Cols)
	sines := scratch.View(0, 0, count, xT.Cols)
	w.turns(sines, xT)
	if derivatives.Rows == 0 {
		linalg.Wave(sines, linalg.Matrix{}, sines)
	} else {
		cosines := scratch.View(count, 0, count, xT.Cols)
		linalg.Wave(sines, cosines, sines)
		linalg.MulAddT(derivatives.View(w.first, 0, size, xT.Cols), w.slopes, cosines)
	}
	linalg.MulAdd(rowVector(values), rowVector(w.amplitudes), sines)
}

// turns computes each wave's phase at each point.
func (w *waves) turns(dst, xT linalg.Matrix) {
	dst.Zero()
	linalg.MulAddT(dst, rowVector(w.phases), rowVector(ones(xT.Cols)))
	linalg.MulAdd(dst, w.frequencies, xT)
	for k, levels := range w.levels {
		for i := range levels.Cols {
			row := dst.Row(i)
			for j, level := range xT.Row(k) {
				row[j] += levels.Data[(int(level)+1)*levels.Stride+i]
			}
		}
	}
}
