package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestProducts(t *testing.T) {
	shapes := [][3]int{{1, 700, 300}, {300, 1, 70}, {130, 3, 290}, {101, 530, 35}, {131, 75, 530}, {12, 300, 270}, {270, 17, 270}}
	for _, rows := range upTo(9, 12, 17) {
		for _, cols := range upTo(33, 48, 49, 57) {
			shapes = append(shapes, [3]int{rows, cols, 1 + (rows+cols)%7})
		}
	}
	for _, shape := range shapes {
		rows, cols, depth := shape[0], shape[1], shape[2]
		onEveryPath(t, func(t *trial) Matrix {
			start, a, b := t.random(rows, cols), t.random(rows, depth), t.random(depth, cols)
			c, cT := t.clone(start), t.clone(start)
			MulAdd(c, a, b)
			MulAddT(cT, t.transpose(a), b)
			t.same("MulAdd", cT, c)
			t.same("the textbook loop", c, fill(New(rows, cols), func(i, j int) float64 {
				sum := start.At(i, j)
				for k, x := range a.Row(i) {
					sum = math.FMA(x, b.Data[k*b.Stride+j], sum)
				}
				return sum
			}))
			var want mat.Dense
			want.Mul(dense(a), dense(b))
			want.Add(&want, dense(start))
			t.near(c, &want)
			return c
		})
	}
}

func TestAddGram(t *testing.T) {
	forShapes(t, func(t *trial, rows, cols int) Matrix {
		c, b := t.random(cols, cols), t.random(rows, cols)
		want := t.clone(c)
		MulAddT(want, b, b)
		AddGram(c, b)
		t.same("MulAddT", upper(c), upper(want))
		return upper(c)
	})
}
