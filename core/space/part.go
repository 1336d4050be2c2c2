package space

import (
	"cmp"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Part is a parameter that the constraints treat as absent or present: they count
// it, as (a > 0) + (b > 0) <= 1 does, or give it a least amount, as a == 0 or a >= 5 does.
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

// Parts returns the space's parts, fixed ones included. They must not be modified.
func (s *Space) Parts() []Part { return s.presence.parts }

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

// presence is what the constraints say about parts.
type presence struct {
	parts  []Part
	counts []count
	// rest holds the constraints that a choice of parts does not settle.
	rest []predicate
}

func newPresence(constraints []predicate, forms []form) (p presence) {
	parts, needed := map[int]Part{}, map[int]bool{}
	// merge narrows a column's part to agree with another, unless the two divide the column at different places.
	merge := func(other Part) bool {
		part, known := parts[other.Column]
		if !known {
			part = other
		} else if other.Absent.High >= part.Present.Low || other.Present.Low <= part.Absent.High {
			return false
		}
		part.Absent.High = min(part.Absent.High, other.Absent.High)
		part.Present = Range{max(part.Present.Low, other.Present.Low), min(part.Present.High, other.Present.High)}
		parts[other.Column] = part
		return true
	}
	// Least amounts come first, as a count may divide a column anywhere between none and that amount.
	settled := make([]bool, len(forms))
	for k, f := range forms {
		if f.least != nil {
			settled[k], needed[f.least.Column] = merge(*f.least), true
		}
	}
	for k, f := range forms {
		if f.count != nil {
			tally := *f.count
			tally.terms = slices.DeleteFunc(slices.Clone(tally.terms), func(t term) bool { return !merge(t.Part) })
			for _, t := range tally.terms {
				needed[t.Column] = needed[t.Column] || tally.equality || t.weight < 0
			}
			p.counts, settled[k] = append(p.counts, tally), !tally.sloped
		}
		if !settled[k] {
			p.rest = append(p.rest, constraints[k])
		}
	}
	for j, part := range parts {
		if !needed[j] && part.Absent.Low == part.Absent.High {
			part.Present.Low = part.Absent.Low
		}
		p.parts = append(p.parts, part)
	}
	slices.SortFunc(p.parts, func(a, b Part) int { return cmp.Compare(a.Column, b.Column) })
	return p
}
