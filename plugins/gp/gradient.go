package gp

import "github.com/bolab-project/bolab/internal/linalg"

// expansion is some functions of a point x, one for each row s of coefficients:
//
//	Σᵢ coefficients[s][i]·R(centreᵢ, x)
type expansion struct {
	coefficients linalg.Matrix
	centres      *inputs
	// slopes holds each term's slope between the centres and the queried points.
	slopes []linalg.Matrix
	// perPair is the zero Matrix, or a further factor for each centre and queried point.
	perPair linalg.Matrix
}

// addGradients adds the gradient of function s at queried point j to dst[j·stride + s·dim:].
func (m *model) addGradients(dst []float64, stride int, e expansion) {
	q := &m.query
	count, functions := q.points.Len(), e.coefficients.Rows
	blank(&q.derivatives, m.width(), functions*count)
	// The moments are the coefficients, and then those times each of a term's features.
	moments := &m.scratch
	moments.Reshape((m.count()+1)*functions, e.centres.count())
	moments.View(0, 0, functions, moments.Cols).CopyFrom(e.coefficients)
	for t, term := range m.correlation {
		slope := e.slopes[t]
		if e.perPair.Rows > 0 {
			q.product.Reshape(slope.Rows, count)
			linalg.MulElem(q.product, slope, e.perPair)
			slope = q.product
		}
		for k := range term.weights {
			feature := repeated(e.centres.byFeature.Row(term.first+k), functions)
			linalg.MulElem(moments.View((k+1)*functions, 0, functions, moments.Cols), e.coefficients, feature)
		}
		blank(&q.sums, (len(term.weights)+1)*functions, count)
		linalg.MulAdd(q.sums, moments.View(0, 0, q.sums.Rows, moments.Cols), slope)
		for k, weight := range term.weights {
			at := q.x.byFeature.Row(term.first + k)
			for s := range functions {
				derivatives, weighted := q.derivatives.Row(term.first + k)[s*count:], q.sums.Row((k+1)*functions+s)
				for j, total := range q.sums.Row(s) {
					derivatives[j] += 2 * weight * (at[j]*total - weighted[j])
				}
			}
		}
	}
	m.addByColumn(dst, stride)
}

// addByColumn turns the query's derivatives by the features into those by the
// columns, and adds them to dst as [model.addGradients] does.
func (m *model) addByColumn(dst []float64, stride int) {
	q := &m.query
	count, dim := q.points.Len(), q.points.Dim
	if m.rotated {
		m.rotation(m.theta).unmix(q.derivatives)
	}
	for _, k := range m.fidelities {
		for i := range q.derivatives.Cols {
			q.derivatives.Row(k)[i] *= progressSlope(q.points.Row(i % count)[k])
		}
	}
	for k := range m.columns {
		for s := 0; m.isNumeric(k) && s*count < q.derivatives.Cols; s++ {
			for j, derivative := range q.derivatives.Row(k)[s*count:][:count] {
				if !q.points.IsInactive(j, k) {
					dst[j*stride+s*dim+k] += derivative
				}
			}
		}
	}
}
