package space

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Part is a parameter that the constraints treat as absent or present: they count
// it, as (a > 0) + (b > 0) <= 1 and a == 0 or b == 0 do, or give it a least amount, as a == 0 or a >= 5 does.
// Such constraints have no slope to follow. So the parts that are present are chosen
// first, and the other constraints are then met within the ranges that this leaves.
type Part struct {
	Column int
	// Present starts at Absent if nothing speaks against dwindling to none.
	Absent, Present Range
}

// IsPresent reports whether the coordinate u is nearer to the part's being present.
func (p Part) IsPresent(u float64) bool { return u > p.middle() }

// Side returns the one of the part's ranges that is nearer to the coordinate u.
func (p Part) Side(u float64) Range {
	if p.IsPresent(u) {
		return p.Present
	}
	return p.Absent
}

func (p Part) middle() float64 { return (p.Absent.High + p.Present.Low) / 2 }

func (p Part) isAbsentOnlyAtLow() bool { return p.Absent.Low == p.Absent.High }

// Parts returns the space's parts, fixed ones included. They must not be modified.
func (s *Space) Parts() []Part { return s.presence.parts }

// SupportDistance counts the parts that are present in only one of two points.
func (s *Space) SupportDistance(a, b []float64) (differ int) {
	for _, part := range s.presence.parts {
		if part.IsPresent(a[part.Column]) != part.IsPresent(b[part.Column]) {
			differ++
		}
	}
	return differ
}

// form is what the way in which a constraint is written shows about it.
type form struct {
	// expression is the text of which the constraint is the whole, or one side of an "and".
	expression string
	// least is nil unless the constraint is a part's least amount.
	least *Part
	// count is nil unless the constraint counts parts.
	count *count
}

// count is a comparison of sums, some of whose terms depend only on whether a part is present.
type count struct {
	test  predicate
	terms []term
	// strict reports that the two sides must differ, and equality that they must not.
	strict, equality bool
	// sloped reports that there are terms which change gradually too.
	sloped bool
}

// isImplication reports whether one part's presence can make up for another's, as when a needs b.
func (c count) isImplication() bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.weight*c.terms[0].weight < 0 })
}

// term is a part, and what its presence adds to a comparison's gap.
type term struct {
	Part
	weight float64
}

// leastAmount returns the part that a constraint allows to be 0, or else within a range above that, if that is all it does.
func (c *compiler) leastAmount(node ast.Node, test predicate, named []int, scratch Setting) *Part {
	j, ok := c.soleNumber(named)
	if a := &c.space.axes[j]; !ok || a.decode(0) != 0 {
		return nil
	}
	found := c.space.axes[j].stretches(node, func(v float64) float64 {
		if scratch[j] = v; test(scratch).isBroken() {
			return 0
		}
		return 1
	}, 4)
	if len(found) < 3 || found[0].value == 0 || found[0].Low != found[0].High {
		return nil
	}
	return &Part{Column: j, Absent: found[0].Range, Present: found[2].Range}
}

// soleNumber reports whether all of the named parameters are the same numeric one.
func (c *compiler) soleNumber(named []int) (j int, ok bool) {
	if len(named) == 0 {
		return 0, false
	}
	return named[0], slices.Min(named) == slices.Max(named) && !c.space.axes[named[0]].isIndexed()
}

// count returns nil unless node, which was compiled to test, counts two parts or more.
func (c *compiler) count(node ast.Node, negate bool, test predicate, scratch Setting) *count {
	operator, left, right := operands(node)
	if operator == "!" || operator == "not" {
		return c.count(left, !negate, test, scratch)
	}
	if isDisjunction(operator, negate) {
		return c.clause(node, negate, test, scratch)
	}
	if negate {
		operator = opposites[operator]
	}
	sign, ok := map[string]float64{"<": 1, "<=": 1, "==": 1, ">": -1, ">=": -1}[operator]
	if !ok {
		return nil
	}
	tally := &count{test: test, strict: len(operator) == 1, equality: operator == "=="}
	c.addTerms(tally, left, sign, scratch)
	c.addTerms(tally, right, -sign, scratch)
	if len(tally.terms) < 2 {
		return nil
	}
	return tally
}

func isDisjunction(operator string, negate bool) bool {
	return !negate && (operator == "||" || operator == "or") || negate && (operator == "&&" || operator == "and")
}

// clause is count for alternatives such as a == 0 or b > 0, of which at least one must hold.
func (c *compiler) clause(node ast.Node, negate bool, test predicate, scratch Setting) *count {
	sum := &ast.BinaryNode{Operator: ">=", Left: alternativesMet(node, negate), Right: &ast.IntegerNode{Value: 1}}
	own := compiler{space: c.space}
	counted := own.predicate(sum, false)
	tally := c.count(sum, false, func(s Setting) verdict {
		v := counted(s)
		v.moot = test(s).moot
		return v
	}, scratch)
	// Alternatives that do not turn on an amount's being 0, such as x < 2 or y > 8, have slopes to follow.
	if tally == nil || tally.sloped ||
		slices.ContainsFunc(tally.terms, func(t term) bool { return c.space.axes[t.Column].decode(0) != 0 }) ||
		!slices.ContainsFunc(tally.terms, term.isAbsentOnlyAtLow) {
		return nil
	}
	return tally
}

// alternativesMet returns an expression for how many of the alternatives in node hold.
func alternativesMet(node ast.Node, negate bool) ast.Node {
	switch operator, left, right := operands(node); {
	case operator == "!" || operator == "not":
		return alternativesMet(left, !negate)
	case isDisjunction(operator, negate):
		return &ast.BinaryNode{Operator: "+", Left: alternativesMet(left, negate), Right: alternativesMet(right, negate)}
	case negate:
		return &ast.ConditionalNode{Cond: node, Exp1: &ast.IntegerNode{}, Exp2: &ast.IntegerNode{Value: 1}}
	}
	return &ast.ConditionalNode{Cond: node, Exp1: &ast.IntegerNode{Value: 1}, Exp2: &ast.IntegerNode{}}
}

// addTerms adds the terms of sign·node.
func (c *compiler) addTerms(tally *count, node ast.Node, sign float64, scratch Setting) {
	if operator, left, right := operands(node); signs[operator] != 0 && right != nil {
		c.addTerms(tally, left, sign, scratch)
		c.addTerms(tally, right, sign*signs[operator], scratch)
		return
	}
	own := compiler{space: c.space}
	value := own.quantity(node)
	j, ok := own.soleNumber(own.used)
	if !ok || own.err != nil {
		tally.sloped = tally.sloped || slices.ContainsFunc(own.used, func(j int) bool { return !c.space.axes[j].isIndexed() })
		return
	}
	// A parameter of two values makes two steps of any term, but only a comparison tests its presence.
	compares := ast.Find(node, func(n ast.Node) bool { operator, _, _ := operands(n); return opposites[operator] != "" }) != nil
	var found []stretch
	if compares {
		found = c.space.axes[j].stretches(node, func(v float64) float64 { scratch[j] = v; return value(scratch).value }, 2)
	}
	if tally.sloped = tally.sloped || found == nil; len(found) == 2 {
		tally.terms = append(tally.terms, term{Part{j, found[0].Range, found[1].Range}, sign * (found[1].value - found[0].value)})
	}
}

// absenceHint explains the first comparison with 0 of a parameter that starts above it, as its low may be meant as a least amount.
func (c *compiler) absenceHint(root ast.Node) (hint string) {
	ast.Find(root, func(n ast.Node) bool {
		operator, left, right := operands(n)
		if v, ok := literal(right); ok && v == 0 && opposites[operator] != "" && hint == "" {
			own := compiler{space: c.space}
			if j, ok := own.parameter(left); ok && c.space.axes[j].Low > 0 {
				hint = fmt.Sprintf("; %s is never 0: to let it be absent, give it low: 0 and the constraint %[1]s == 0 or %[1]s >= %v",
					c.space.axes[j].Name, c.space.axes[j].Low)
			}
		}
		return false
	})
	return hint
}
