package space

import (
	"math"
	"strconv"

	"github.com/expr-lang/expr/ast"
)

// predicate is a compiled expression that holds or does not.
type predicate func(Setting) verdict

// verdict is the value of a predicate, and describes the comparison that decided it.
type verdict struct {
	holds bool
	// moot reports that the comparison is about an inactive parameter.
	moot bool
	// gap must be 0 for an equality to hold, and not above 0 for any other comparison.
	gap      float64
	equality bool
	// size is the magnitude of the numbers compared.
	size float64
	// linear is nil unless the whole predicate is one such comparison.
	linear *linear
}

// judged returns v with the outcome of comparing its gap with 0.
func (v verdict) judged(operator string) verdict {
	switch operator {
	case "<":
		v.holds = v.gap < -orderTolerance*v.size
	case "<=":
		v.holds = v.gap <= orderTolerance*v.size
	case "==":
		v.holds, v.equality = math.Abs(v.gap) <= equalityTolerance*v.size, true
	default:
		v.holds, v.gap = math.Abs(v.gap) > equalityTolerance*v.size, -math.Abs(v.gap)
	}
	return v
}

func (v verdict) isBroken() bool { return !v.holds && !v.moot }

// shortfall says how far v is from holding.
func (v verdict) shortfall() float64 {
	switch {
	case !v.isBroken():
		return 0
	case !isFinite(v.gap):
		return math.MaxFloat32
	}
	return math.Abs(v.gap) + math.SmallestNonzeroFloat32
}

// Tolerances, relative to the size of the numbers compared. The first lets
// 0.1 + 0.2 <= 0.3 hold.
const (
	orderTolerance    = 1e-15
	equalityTolerance = 1e-13
)

var opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// predicate compiles node or its negation. Negations are pushed down to the
// comparisons, which keeps their gaps meaningful.
func (c *compiler) predicate(node ast.Node, negate bool) predicate {
	switch n := node.(type) {
	case *ast.BoolNode:
		return func(Setting) verdict { return verdict{holds: n.Value != negate} }
	case *ast.IdentifierNode:
		return c.comparison("==", n, &ast.BoolNode{Value: true}, negate)
	case *ast.ConditionalNode:
		test, yes, no := c.predicate(n.Cond, false), c.predicate(n.Exp1, negate), c.predicate(n.Exp2, negate)
		return func(s Setting) verdict {
			branch := no
			if v := test(s); v.holds && !v.moot {
				branch = yes
			}
			v := branch(s)
			v.linear = nil
			return v
		}
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return c.predicate(n.Node, !negate)
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "&&", "and":
			return join(!negate, c.predicate(n.Left, negate), c.predicate(n.Right, negate))
		case "||", "or":
			return join(negate, c.predicate(n.Left, negate), c.predicate(n.Right, negate))
		case "in":
			if list, ok := n.Right.(*ast.ArrayNode); ok && len(list.Nodes) > 0 {
				var tests []predicate
				for _, item := range list.Nodes {
					tests = append(tests, c.comparison("==", n.Left, item, negate))
				}
				return join(negate, tests...)
			}
		case "==", "!=", "<", "<=", ">", ">=":
			return c.comparison(n.Operator, n.Left, n.Right, negate)
		}
	}
	c.fail("%s is not a comparison such as a + b <= 1", node)
	return nil
}

func (c *compiler) comparison(operator string, left, right ast.Node, negate bool) predicate {
	if negate {
		operator = opposites[operator]
	}
	a, b, ok := c.levels(operator, left, right)
	if !ok {
		b, a, ok = c.levels(operator, right, left)
	}
	if !ok {
		a, b = c.quantity(left), c.quantity(right)
	}
	if operator[0] == '>' {
		a, b, left, right, operator = b, a, right, left, "<"+operator[1:]
	}
	linear := c.linear(operator, left, right)
	return func(s Setting) verdict {
		x, y := a(s), b(s)
		v := verdict{moot: x.absent || y.absent, gap: x.value - y.value, size: x.size + y.size, linear: linear}
		if !isFinite(v.size) {
			v.size = 0
		}
		return v.judged(operator)
	}
}

// levels compiles the comparison of a parameter's word with another word, as one of their indices.
func (c *compiler) levels(operator string, name, other ast.Node) (a, b quantity, ok bool) {
	j, ok := c.parameter(name)
	if !ok || len(c.space.axes[j].Values) == 0 {
		return nil, nil, false
	}
	axis := &c.space.axes[j]
	var word string
	switch n := other.(type) {
	case *ast.StringNode:
		word = n.Value
	case *ast.BoolNode:
		word = strconv.FormatBool(n.Value)
	case *ast.IntegerNode, *ast.FloatNode:
		if operator != "==" && operator != "!=" || axis.hasNumericLevels() {
			return nil, nil, false
		}
		word = n.String()
	case *ast.IdentifierNode:
		k, known := c.space.aliased(n.Value)
		if _, listed := axis.index[n.Value]; !known && listed {
			c.fail("the value %s needs quotes: %q", n.Value, n.Value)
		}
		if !known || !axis.isIndexed() || !c.space.axes[k].isIndexed() || axis.numbers != nil {
			return nil, nil, false
		}
		c.used = append(c.used, k)
		c.requireOrder(operator, axis)
		return stored(j, nil), stored(k, axis.indicesOf(c.space.axes[k].Values)), true
	default:
		return nil, nil, false
	}
	level, err := axis.find(word)
	if err != nil {
		c.fail("%s: %v", axis.Name, err)
	}
	c.requireOrder(operator, axis)
	return stored(j, nil), constant(axis.value(level)), true
}

func (c *compiler) requireOrder(operator string, a *axis) {
	if a.Type == TypeChoice && operator != "==" && operator != "!=" {
		c.fail("the values of the choice %s have no order; make it an ordinal", a.Name)
	}
}

// indicesOf returns the index of each word among a's values, or -1.
func (a *axis) indicesOf(words []string) []float64 {
	indices := make([]float64, len(words))
	for i, word := range words {
		indices[i] = -1
		if level, ok := a.index[word]; ok {
			indices[i] = float64(level)
		}
	}
	return indices
}

func allOf(parts ...predicate) predicate { return join(true, parts...) }

// join returns the predicate that all of parts hold, or that any does. Its
// verdict is that of the part that is furthest from holding, or nearest to it.
func join(all bool, parts ...predicate) predicate {
	// A moot verdict ranks between those that hold and those that do not.
	rank := func(v verdict) float64 {
		if v.holds && !v.moot {
			return -1
		}
		return v.shortfall()
	}
	return func(s Setting) verdict {
		result := parts[0](s)
		for _, part := range parts[1:] {
			if v := part(s); (rank(v) > rank(result)) == all {
				result = v
			}
		}
		result.linear = nil
		return result
	}
}
