package space

import "github.com/expr-lang/expr/ast"

// linear is a comparison whose gap is linear in the parameters. Its verdict
// after a small change does not need its long sum to be evaluated again.
type linear struct {
	operator string
	// rates holds the gap's derivative by each parameter's value.
	rates []float64
}

// linear returns nil if left − right is not linear.
func (c *compiler) linear(operator string, left, right ast.Node) *linear {
	rates := make([]float64, c.space.Dim())
	if operator != "!=" && c.addRates(rates, left, 1) && c.addRates(rates, right, -1) {
		return &linear{operator, rates}
	}
	return nil
}

// again returns the verdict on a setting, given that on one which had other values in some columns.
func (p predicate) again(s Setting, before verdict, columns []int, values []float64) verdict {
	if before.linear == nil {
		return p(s)
	}
	for i, j := range columns {
		before.gap += before.linear.rates[j] * (s[j] - values[i])
	}
	if !isFinite(before.gap) { // as when one of the columns was inactive
		return p(s)
	}
	return before.judged(before.linear.operator)
}

// addRates adds the rates of factor·node, and reports whether it is linear.
func (c *compiler) addRates(rates []float64, node ast.Node, factor float64) bool {
	if identifier, ok := node.(*ast.IdentifierNode); ok {
		j, known := c.space.aliased(identifier.Value)
		if !known || c.space.axes[j].isIndexed() {
			return false
		}
		rates[j] += factor
		return true
	}
	operator, left, right := operands(node)
	first, isFirstNumber := literal(left)
	second, isSecondNumber := literal(right)
	switch sign, isSign := signs[operator]; {
	case isSign && right == nil:
		return c.addRates(rates, left, sign*factor)
	case isSign:
		return c.addRates(rates, left, factor) && c.addRates(rates, right, sign*factor)
	case operator == "*" && isFirstNumber:
		return c.addRates(rates, right, factor*first)
	case operator == "*" && isSecondNumber:
		return c.addRates(rates, left, factor*second)
	case operator == "/" && isSecondNumber:
		return c.addRates(rates, left, factor/second)
	}
	_, isNumber := literal(node)
	return isNumber
}

func literal(node ast.Node) (value float64, ok bool) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return float64(n.Value), true
	case *ast.FloatNode:
		return n.Value, true
	}
	return 0, false
}
