package conformance

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
)

// seed is the source of all the suite's data, so that a failure repeats.
const seed core.Seed = 1

func numericColumns(d int) []core.Column {
	columns := make([]core.Column, d)
	for j := range columns {
		columns[j].Name = "x" + strconv.Itoa(j)
	}
	return columns
}

// mixedColumns returns a number, a choice and a number with five values.
func mixedColumns() []core.Column {
	return []core.Column{{Name: "x"}, {Name: "kind", Kind: core.Choice, Levels: 4}, {Name: "count", Levels: 5}}
}

// conditionalColumns adds to mixedColumns a number and a choice that apply only to the first two kinds.
func conditionalColumns() []core.Column {
	return append(mixedColumns(), core.Column{Name: "rate", Conditional: true}, core.Column{Name: "mode", Kind: core.Choice, Levels: 2, Conditional: true})
}

// scatter returns n random legal points. Those of one purpose begin alike for every n.
func scatter(columns []core.Column, n int, purpose string) core.Points {
	random, points := seed.For(purpose, 0).Rand(), core.Points{Dim: len(columns)}
	conditional := slices.ContainsFunc(columns, func(c core.Column) bool { return c.Conditional })
	for i := range n {
		for _, c := range columns {
			v := snap(c, random.Float64())
			if c.Kind == core.Choice {
				v = float64(random.IntN(c.Levels))
			}
			inactive := c.Conditional && points.Data[i*points.Dim+1] >= 2
			if inactive {
				v = c.Placeholder()
			}
			if points.Data = append(points.Data, v); conditional {
				points.Inactive = append(points.Inactive, inactive)
			}
		}
	}
	return points
}

// snap returns the legal value of a numeric column that is nearest to u, which lies in [0, 1).
func snap(c core.Column, u float64) float64 {
	if c.Levels == 0 {
		return u
	}
	return (math.Floor(u*float64(c.Levels)) + 0.5) / float64(c.Levels)
}

// outcomes returns the values of a function that is mostly a slope, so that any model can learn some of it.
func outcomes(points core.Points) []float64 {
	y := make([]float64, points.Len())
	for i := range y {
		for j, v := range points.Row(i) {
			y[i] += (3*v + 0.5*math.Sin(7*v+float64(j))) / float64(j+1)
		}
	}
	return y
}

// newData returns y at points as a loop would give it to a surrogate.
func newData(columns []core.Column, points core.Points, y []float64) core.Data {
	median, unit := medianOf(y), stat.PopStdDev(y, nil)
	if unit == 0 {
		unit = 1
	}
	y = slices.Clone(y)
	floats.AddConst(-median, y)
	floats.Scale(1/unit, y)
	return core.Data{Columns: columns, X: points, Y: y, Unit: unit, Seed: seed.For("fit", 0)}
}

func medianOf(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func sampleData(columns []core.Column, n int) core.Data {
	points := scatter(columns, n, "data")
	return newData(columns, points, outcomes(points))
}

// plainData returns n results in three numeric columns.
func plainData(n int) core.Data { return sampleData(numericColumns(3), n) }

// edited returns 12 plain results, changed before they are standardised.
func edited(edit func(x core.Points, y []float64)) core.Data {
	columns := numericColumns(3)
	x := scatter(columns, 12, "data")
	y := outcomes(x)
	edit(x, y)
	return newData(columns, x, y)
}

// oddity is legal data of a kind that breaks careless code.
type oddity struct {
	name string
	// description completes "finite answers for".
	description string
	fix         string
	data        core.Data
}

func oddities() []oddity {
	const jitter = "add a small number to the diagonal before factorising, and guard divisions by a distance"
	crowd := func(gap float64) core.Data {
		return edited(func(x core.Points, y []float64) {
			for i := 1; i < 8; i++ {
				copy(x.Row(i), x.Row(0))
				x.Row(i)[0] += float64(i) * gap
			}
			y[1] = y[0]
		})
	}
	return []oddity{
		{
			"one point", "a single result",
			"do not divide by n − 1 or by the data's spread, and do not count on a second point", plainData(1),
		},
		{
			"one column", "a single parameter",
			"do not let an axis of length 1 be squeezed away", sampleData(numericColumns(1), 6),
		},
		{
			"constant outcomes", "results that are all equal",
			"guard divisions by the spread of the outcomes, and its logarithm", edited(func(_ core.Points, y []float64) { clear(y) }),
		},
		{"duplicate points", "a point that was measured several times, with equal and unequal results", jitter, crowd(0)},
		{"points 1e-12 apart", "points that almost coincide, with different results", jitter, crowd(1e-12)},
		{
			"choices", "a choice, whose column holds the indices 0, 1, 2 and so on",
			"read each column's kind and levels: a choice is not on the unit interval", sampleData(mixedColumns(), 12),
		},
		{
			"only choices", "parameters that are all choices",
			"allow for there being no numeric column",
			sampleData([]core.Column{{Name: "a", Kind: core.Choice, Levels: 5}, {Name: "b", Kind: core.Choice, Levels: 6}}, 8),
		},
		{
			"inactive values", "parameters that apply to only some points",
			"an inactive value holds a placeholder, which can be used like any other value", sampleData(conditionalColumns(), 12),
		},
		{
			"points outside [0, 1]", "past results from beyond the bounds",
			"clamp a coordinate before taking its logarithm, root or bin",
			edited(func(x core.Points, _ []float64) { x.Row(2)[0], x.Row(5)[1] = -0.7, 2.5 }),
		},
		{
			"a huge outlier", "one result that is 1e10 times the others, which then differ only in their last digits",
			"put a floor under any spread that ignores outliers, and guard exponentials",
			edited(func(_ core.Points, y []float64) { y[4] = 1e10 }),
		},
	}
}

// oddChecks returns a check for each oddity.
func oddChecks[T any](try func(*session[T], core.Data) error) []check[T] {
	var checks []check[T]
	for _, odd := range oddities() {
		checks = append(checks, check[T]{
			name: odd.name, expected: "finite answers for " + odd.description, fix: odd.fix,
			run: func(s *session[T]) error { return try(s, odd.data) },
		})
	}
	return checks
}

// probes returns new points, and then those of data, where deviations vanish.
func probes(data core.Data) core.Points {
	points := scatter(data.Columns, 5, "probes")
	points.Append(data.X)
	return points
}
