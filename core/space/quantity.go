package space

import (
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/bolab-project/bolab/internal/spelling"
)

// quantity is a compiled arithmetic expression.
type quantity func(Setting) amount

// amount is the value of a quantity.
type amount struct {
	value float64
	// size is the magnitude of the terms that were summed, which bounds the rounding error.
	size float64
	// absent reports that the value depends on an inactive parameter. It is then 0.
	absent bool
}

func amountOf(v float64) amount { return amount{value: v, size: math.Abs(v)} }

func constant(v float64) quantity { return func(Setting) amount { return amountOf(v) } }

var operators = map[string]func(a, b float64) float64{
	"*":  func(a, b float64) float64 { return a * b },
	"/":  func(a, b float64) float64 { return a / b },
	"%":  remainder,
	"**": math.Pow,
	"^":  math.Pow,
}

var functions = map[string]func(float64) float64{
	"floor": func(v float64) float64 { return math.Floor(asTyped(v)) },
	"ceil":  func(v float64) float64 { return math.Ceil(asTyped(v)) },
	"round": func(v float64) float64 { return math.Round(asTyped(2*v) / 2) },

	"abs": math.Abs, "sqrt": math.Sqrt,
	"exp": math.Exp, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan,
}

// asTyped returns the whole number that v misses only because decimals are not exact, as 0.3 / 0.1 does, or else v.
func asTyped(v float64) float64 {
	if whole := math.Round(v); math.Abs(v-whole) <= min(orderTolerance*math.Abs(v), 1e-3) {
		return whole
	}
	return v
}

// remainder is that of the decimals that a and b stand for, so that 0.6 % 0.2 is 0.
func remainder(a, b float64) float64 {
	isWhole := func(v float64) bool { return isFinite(v) && v == math.Trunc(v) }
	if (!isWhole(a) || !isWhole(b)) && isFinite(b) && isWhole(asTyped(a/b)) {
		return 0
	}
	return math.Mod(a, b)
}

var folds = map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max}

func (c *compiler) quantity(node ast.Node) quantity {
	if value, ok := literal(node); ok {
		return constant(value)
	}
	switch n := node.(type) {
	case *ast.IdentifierNode:
		j, _ := c.parameter(n)
		return c.numberOf(j)
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n.Callee.String(), n.Arguments)
	case *ast.ConditionalNode:
		return choose(c.predicate(n.Cond, false), c.quantity(n.Exp1), c.quantity(n.Exp2))
	case *ast.UnaryNode:
		if sign, ok := signs[n.Operator]; ok {
			return combine(operators["*"], constant(sign), c.quantity(n.Node))
		}
		c.fail("%s is not a number; put a comparison that is denied in brackets, as in not (a > 1)", node)
	case *ast.BinaryNode:
		if _, ok := signs[n.Operator]; ok {
			return sum(c.summands(n))
		}
		if operator, ok := operators[n.Operator]; ok {
			return combine(operator, c.quantity(n.Left), c.quantity(n.Right))
		}
		// A comparison counts as 1 or 0, so that one can limit how many ingredients are used.
		return choose(c.predicate(n, false), constant(1), constant(0))
	}
	c.fail("%s is not a number", node)
	return nil
}

var signs = map[string]float64{"+": 1, "-": -1}

// numberOf returns parameter j as a number.
func (c *compiler) numberOf(j int) quantity {
	a := &c.space.axes[j]
	if !a.isIndexed() {
		return stored(j, nil)
	}
	if a.numbers == nil {
		c.fail("the values of %s are not numbers; compare it with one in quotes, as in %s == %q", a.Name, a.Name, a.Values[0])
	}
	return stored(j, a.numbers)
}

// stored returns what a setting holds for parameter j, looked up in table if there is one.
func stored(j int, table []float64) quantity {
	return func(s Setting) amount {
		switch {
		case math.IsNaN(s[j]):
			return amount{absent: true}
		case table != nil:
			return amountOf(table[int(s[j])])
		}
		return amountOf(s[j])
	}
}

func (c *compiler) call(name string, arguments []ast.Node) quantity {
	if fold, ok := folds[name]; ok && len(arguments) > 0 {
		result := c.quantity(arguments[0])
		for _, argument := range arguments[1:] {
			result = extreme(fold, result, c.quantity(argument))
		}
		return result
	}
	function, ok := functions[name]
	switch {
	case !ok:
		known := slices.AppendSeq(slices.Sorted(maps.Keys(functions)), slices.Values([]string{"min", "max"}))
		c.fail("%q is not a function%s", name, spelling.Hint(name, known))
	case len(arguments) != 1:
		c.fail("%s takes one argument, not %d", name, len(arguments))
	default:
		return combine(func(v, _ float64) float64 { return function(v) }, c.quantity(arguments[0]), constant(0))
	}
	return nil
}

type summand struct {
	sign float64
	quantity
}

// summands takes a chain of additions and subtractions apart.
func (c *compiler) summands(node ast.Node) []summand {
	operator, left, right := operands(node)
	if sign, ok := signs[operator]; ok && right != nil {
		return append(c.summands(left), summand{sign, c.quantity(right)})
	}
	return []summand{{1, c.quantity(node)}}
}

// sum adds from left to right. An absent term drops out.
func sum(terms []summand) quantity {
	return func(s Setting) amount {
		total := amount{absent: true}
		for _, term := range terms {
			a := term.quantity(s)
			total = amount{value: total.value + term.sign*a.value, size: total.size + a.size, absent: total.absent && a.absent}
		}
		return total
	}
}

// extreme returns the one of two quantities that pick picks. An absent one drops out.
func extreme(pick func(a, b float64) float64, left, right quantity) quantity {
	return func(s Setting) amount {
		a, b := left(s), right(s)
		if b.absent || !a.absent && (pick(a.value, b.value) == a.value || math.IsNaN(a.value)) {
			return a
		}
		return b
	}
}

func combine(operator func(a, b float64) float64, left, right quantity) quantity {
	return func(s Setting) amount {
		a, b := left(s), right(s)
		if a.absent || b.absent {
			return amount{absent: true}
		}
		result := amountOf(operator(a.value, b.value))
		// Rounding in the operands carries over, magnified where a sum cancelled.
		for _, operand := range []amount{a, b} {
			if operand.value != 0 && result.value != math.Trunc(result.value) {
				result.size = max(result.size, math.Abs(result.value/operand.value)*operand.size)
			}
		}
		return result
	}
}

func choose(test predicate, yes, no quantity) quantity {
	return func(s Setting) amount {
		if v := test(s); v.holds && !v.moot {
			return yes(s)
		}
		return no(s)
	}
}
