package bnn

import (
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// encoding turns points into a network's inputs. A number goes from −1 to 1,
// and has a flag beside it if it can be inactive. A choice is one-hot, and all
// 0 while inactive. The last input is always 1, and so its weights are biases.
type encoding struct {
	columns []core.Column
	// first holds each column's first input.
	first []int
	count int
}

const (
	// stretch is the derivative of an input by its numeric column.
	stretch = 2
	// codeLength is the most inputs of a choice. Further levels each get a pattern of signs.
	codeLength = 32
)

func newEncoding(columns []core.Column) encoding {
	e := encoding{columns: columns}
	for _, column := range columns {
		e.first = append(e.first, e.count)
		switch {
		case column.Kind == core.Choice:
			e.count += min(column.Levels, codeLength)
		case column.Conditional:
			e.count += 2
		default:
			e.count++
		}
	}
	e.count++
	return e
}

// encode returns a row of inputs per point.
func (e encoding) encode(points core.Points) linalg.Matrix {
	x := linalg.New(points.Len(), e.count)
	for i := range x.Rows {
		x.Set(i, e.count-1, 1)
		for j, v := range points.Row(i) {
			inputs, isChoice := x.Row(i)[e.first[j]:], e.columns[j].Kind == core.Choice
			switch inactive := points.IsInactive(i, j); {
			case isChoice && !inactive:
				encodeLevel(inputs, int(v))
			case !isChoice && inactive:
				inputs[1] = 1
			case !isChoice:
				inputs[0] = stretch * (v - 0.5)
			}
		}
	}
	return x
}

func encodeLevel(inputs []float64, level int) {
	if level < codeLength {
		inputs[level] = 1
		return
	}
	signs := core.Seed(0).For("level", level)
	for k := range codeLength {
		inputs[k] = (2*float64(signs>>k&1) - 1) / math.Sqrt(codeLength)
	}
}
