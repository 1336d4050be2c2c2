package randomforest

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/trees"
	"gonum.org/v1/gonum/mat"

	"github.com/bolab-project/bolab/core"
)

// CART bags golearn's regression trees, which split where the squared error
// falls most. Choices are one-hot encoded.
type CART struct {
	Ensemble
	MaxDepth  int `option:"max_depth" min:"0" doc:"greatest depth of a tree, or 0 for no limit"`
	MaxPoints int `option:"max_points" min:"2" max:"1000" doc:"most points that a tree is grown on; its cost grows with their square"`
}

// NewCART returns a CART with the default options.
func NewCART() CART {
	return CART{Ensemble: Ensemble{Trees: 10, Warp: true}, MaxPoints: 128}
}

// maxInputs is the most one-hot and numeric inputs that one tree is offered.
const maxInputs = 64

// Fit implements [core.Surrogate].
func (c CART) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	// Best cuts fall in the middle of a gap, so trees share their mistakes there and differ by less than their mean errs.
	scales := calibration{trees: 1.25, slope: 0.15}
	var fewerPoints, fewerInputs bool
	fit, err := c.fit(ctx, data, scales, func(s sample, rng *rand.Rand) (*tree, error) {
		rows, droppedPoints := atMost(c.MaxPoints, bag(len(s.y), rng), rng)
		inputs, droppedInputs := atMost(maxInputs, oneHot(s, rows), rng)
		fewerPoints, fewerInputs = fewerPoints || droppedPoints, fewerInputs || droppedInputs
		return c.grow(s, rows, inputs)
	})
	var parts []string
	if fewerPoints {
		parts = append(parts, fmt.Sprintf("%d of the %d points", c.MaxPoints, len(data.Y)))
	}
	if fewerInputs {
		parts = append(parts, fmt.Sprintf("%d of the one-hot encoded inputs", maxInputs))
	}
	if parts != nil {
		fit.Note = "cart grows each tree on at most " + strings.Join(parts, " and ") + "; randomforest uses all"
	}
	return fit, err
}

// bag returns the rows of a bootstrap sample, each once: repeats would cost golearn time and change few splits.
func bag(n int, rng *rand.Rand) []int32 {
	return slices.Compact(resample(n, rng))
}

// atMost shuffles items, and returns up to limit of them and whether there were more.
func atMost[T any](limit int, items []T, rng *rand.Rand) ([]T, bool) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(limit, len(items))], len(items) > limit
}

// input is a column of golearn's table: a number, or whether a choice has one level.
type input struct {
	column int
	// level is negative for a number.
	level int
}

// oneHot returns the inputs for the given rows. Levels that they lack get none.
func oneHot(s sample, rows []int32) (inputs []input) {
	for j, column := range s.columns {
		if column.Kind != core.Choice {
			inputs = append(inputs, input{j, -1})
			continue
		}
		first := len(inputs)
		for _, row := range rows {
			if in := (input{j, int(s.x[j][row])}); !slices.Contains(inputs[first:], in) {
				inputs = append(inputs, in)
			}
		}
	}
	return inputs
}

// value is 0 for a choice at the input's level, so that golearn sends that level left.
func (in input) value(x features, row int32) float64 {
	if in.level < 0 {
		return x[in.column][row]
	}
	return float64(one(int(x[in.column][row]) != in.level))
}

func (in input) split(threshold float64) split {
	if in.level < 0 {
		return split{column: in.column, threshold: threshold}
	}
	levels := new(levelSet)
	levels.set(in.level, threshold > 0)
	return split{column: in.column, levels: levels}
}

// grow fits a golearn tree and copies its splits. The copy has its own leaf
// means, since golearn predicts 0 when it cannot split the root.
func (c CART) grow(s sample, rows []int32, inputs []input) (*tree, error) {
	fitted, err := c.fitGolearn(s, rows, inputs)
	if err != nil {
		return nil, err
	}
	t := newTree(s, rows)
	// sources[i] is golearn's node for t's node i, or nil for a leaf.
	sources := listOf(fitted.RootNode)
	for i := 0; i < len(sources); i++ {
		if from := sources[i]; from != nil && t.divide(s, i, inputs[from.Feature].split(from.Threshold)) {
			sources = append(sources, from.Left, from.Right)
		}
	}
	return t, nil
}

// listOf makes a slice of a type that golearn does not export.
func listOf[T any](first T) []T { return []T{first} }

func (c CART) fitGolearn(s sample, rows []int32, inputs []input) (*trees.CARTDecisionTreeRegressor, error) {
	table, err := golearnTable(s, rows, inputs)
	if err != nil {
		return nil, err
	}
	const unlimited = -1
	fitted := trees.NewDecisionTreeRegressor(trees.MSE, int64(cmp.Or(c.MaxDepth, unlimited)))
	return fitted, fitted.Fit(table)
}

func golearnTable(s sample, rows []int32, inputs []input) (base.FixedDataGrid, error) {
	cells := mat.NewDense(len(rows), len(inputs)+1, nil)
	for i, row := range rows {
		for j, in := range inputs {
			cells.Set(i, j, in.value(s.x, row))
		}
		cells.Set(i, len(inputs), s.y[row])
	}
	table := base.InstancesFromMat64(len(rows), len(inputs)+1, cells)
	return table, table.AddClassAttribute(table.AllAttributes()[len(inputs)])
}
