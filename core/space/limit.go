package space

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/expr-lang/expr/ast"
)

// Limit is an inequality that names outcomes, and so can be judged only once a setting has been measured.
type Limit struct {
	// Text is the inequality, for people to read.
	Text string
	// Outcomes lists, in order, the indices of the outcomes that it names.
	Outcomes []int
	// test takes a setting followed by its outcomes.
	test predicate
}

// Excess returns the side that is to be the smaller less the other. It is at
// most 0 exactly if the limit is met, and NaN if one of its outcomes is.
func (l Limit) Excess(setting Setting, outcomes []float64) float64 {
	if slices.ContainsFunc(l.Outcomes, func(k int) bool { return math.IsNaN(outcomes[k]) }) {
		return math.NaN()
	}
	v := l.test(slices.Concat(setting, outcomes))
	// Without a finite gap only the sign is known, and a model needs a size like the others'.
	switch sized := !v.moot && isFinite(v.gap); {
	case sized && v.holds:
		return min(v.gap, 0)
	case sized:
		return max(v.gap, orderTolerance*v.size, math.SmallestNonzeroFloat64)
	case v.isBroken():
		return cmp.Or(v.size, 1)
	}
	return -cmp.Or(v.size, 1)
}

// ExcessError returns how far [Limit.Excess] moves when the outcome moves by its
// standard error, which is exact for a linear expression. It is NaN for a limit
// on several outcomes, as their errors may be correlated.
func (l Limit) ExcessError(setting Setting, outcomes, errors []float64) float64 {
	if len(l.Outcomes) > 1 {
		return math.NaN()
	}
	k, moved := l.Outcomes[0], slices.Clone(outcomes)
	excess, shift := l.Excess(setting, outcomes), 0.0
	for _, sign := range []float64{-1, 1} {
		moved[k] = outcomes[k] + sign*errors[k]
		shift = max(shift, math.Abs(l.Excess(setting, moved)-excess))
	}
	if !isFinite(shift) {
		return math.NaN()
	}
	return shift
}

// ConstrainOutcomes is like [Space.Constrain] for expressions that may also name
// outcomes. The inequalities that do are returned as limits, and the rest bind the space.
func (s *Space) ConstrainOutcomes(expressions, outcomes []string) (*Space, []Limit, error) {
	joint := &Space{axes: slices.Clone(s.axes), columns: slices.Clone(s.columns)}
	for _, name := range outcomes {
		a := newAxis(Float(name, 0, 1))
		joint.axes, joint.columns = append(joint.axes, a), append(joint.columns, a.column())
	}
	d := divider{compiler: compiler{space: joint, outcomes: len(outcomes)}, scratch: make(Setting, joint.Dim())}
	ends := make([]int, len(expressions))
	for i, expression := range expressions {
		if err := d.add(expression); err != nil {
			return nil, nil, &ConstraintError{i, err}
		}
		ends[i] = len(d.constraints)
	}
	tied := *s
	tied.tied = slices.Concat(s.tied, d.used)
	if part := tied.bind(d.constraints, d.forms); part != nil {
		return part, d.limits, nil
	}
	i := sort.Search(len(ends)-1, func(i int) bool { return s.bind(d.constraints[:ends[i]], d.forms[:ends[i]]) == nil })
	others := ""
	if s.IsConstrained() || i > 0 && ends[i-1] > 0 {
		others = " as well as the constraints before it"
	}
	return nil, nil, &ConstraintError{i, fmt.Errorf("found no setting that meets %q%s%s", abridged(expressions[i]), others, d.hint)}
}

// divider takes expressions apart into what must all hold, and sorts that by whether it names outcomes.
type divider struct {
	compiler
	constraints []predicate
	forms       []form
	limits      []Limit
	// hint names a likely cause, should no setting meet the constraints.
	hint string
	// expression is the one being divided, and scratch a setting on which to probe it.
	expression string
	scratch    Setting
}

func (d *divider) add(expression string) error {
	root, err := d.space.parse(expression)
	if err != nil {
		return err
	}
	constraints, limits := len(d.constraints), len(d.limits)
	d.expression = abridged(expression)
	if d.divide(root, false); d.err != nil {
		return fmt.Errorf("in %q: %w", d.expression, d.err)
	}
	d.hint = cmp.Or(d.hint, d.absenceHint(root))
	if len(d.constraints) == constraints && len(d.limits) == limits+1 {
		d.limits[limits].Text = expression
	}
	return nil
}

func (d *divider) addConstraint(node ast.Node, negate bool) {
	before := len(d.used)
	test := d.predicate(node, negate)
	if d.err != nil {
		return
	}
	f := form{expression: d.expression, least: d.leastAmount(node, test, d.used[before:], d.scratch)}
	if f.least == nil {
		f.count = d.count(node, negate, test, d.scratch)
	}
	d.constraints, d.forms = append(d.constraints, test), append(d.forms, f)
}

func (d *divider) divide(node ast.Node, negate bool) {
	operator, left, right := operands(node)
	both, either := isDisjunction(operator, !negate), isDisjunction(operator, negate)
	if negate {
		operator = cmp.Or(opposites[operator], operator)
	}
	switch outcomes := d.outcomesIn(node); {
	case both:
		d.divide(left, negate)
		d.divide(right, negate)
	case len(outcomes) == 0:
		d.addConstraint(node, negate)
	case operator == "!" || operator == "not":
		d.divide(left, !negate)
	case slices.Contains([]string{"<", "<=", ">", ">="}, operator):
		own := d.compiler // so that used lists only what binds the space
		text := d.space.restoreNames(fmt.Sprint(&ast.BinaryNode{Operator: operator, Left: left, Right: right}))
		d.limits = append(d.limits, Limit{Text: text, Outcomes: outcomes, test: own.predicate(node, negate)})
		d.err = own.err
	case either:
		d.fail("alternatives on the outcome %s cannot be modelled; write one inequality, such as min(a - 1, b - 2) <= 0 "+
			`or a <= (solver == "sgd" ? 1 : 2)`, d.outcomeName(outcomes[0]))
	case operator == "==" || operator == "!=" || operator == "in":
		d.fail("an equality on the outcome %s cannot be modelled; give a range, such as 9.9 <= %[1]s <= 10.1", d.outcomeName(outcomes[0]))
	default:
		d.fail("a constraint on the outcome %s must be an inequality, such as %[1]s <= 20", d.outcomeName(outcomes[0]))
	}
}

// operands takes a unary or a binary operation apart, and returns nothing for any other node.
func operands(node ast.Node) (operator string, left, right ast.Node) {
	switch n := node.(type) {
	case *ast.UnaryNode:
		return n.Operator, n.Node, nil
	case *ast.BinaryNode:
		return n.Operator, n.Left, n.Right
	}
	return "", nil, nil
}

// outcomesIn returns the indices of the outcomes that node names.
func (d *divider) outcomesIn(node ast.Node) (outcomes []int) {
	first := d.space.Dim() - d.outcomes
	ast.Find(node, func(n ast.Node) bool {
		if identifier, ok := n.(*ast.IdentifierNode); ok {
			if j, ok := d.space.aliased(identifier.Value); ok && j >= first {
				outcomes = append(outcomes, j-first)
			}
		}
		return false
	})
	slices.Sort(outcomes)
	return slices.Compact(outcomes)
}

func (d *divider) outcomeName(k int) string { return d.space.axes[d.space.Dim()-d.outcomes+k].Name }
