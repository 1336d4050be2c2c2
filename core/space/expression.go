package space

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/bolab-project/bolab/internal/spelling"
)

// Expressions are parsed by expr but evaluated here, because repairing a point
// needs to know how far a comparison is from holding, not only whether it does.

// compiler turns one parsed expression into functions of a setting.
type compiler struct {
	space *Space
	// outcomes counts those of the space's last parameters that stand for outcomes.
	outcomes int
	// used lists the parameters that the expression names.
	used []int
	// err is the first mistake found. After one, the functions are not to be called.
	err error
}

// compile returns the parts of an expression that must all hold, and the parameters that it names.
func (s *Space) compile(expression string) ([]predicate, []int, error) {
	root, err := s.parse(expression)
	if err != nil {
		return nil, nil, err
	}
	c := &compiler{space: s}
	parts := c.conjuncts(root)
	if c.err != nil {
		return nil, nil, fmt.Errorf("in %q: %w", expression, c.err)
	}
	return parts, c.used, nil
}

func (s *Space) parse(expression string) (ast.Node, error) {
	plain := s.replaceNames(expression)
	tree, err := parser.Parse(plain)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		hint := ""
		switch {
		case strings.Contains(syntax.Message, `"="`) || strings.ContainsAny(syntax.Message, "≤≥≠"):
			hint = "; to compare, write ==, <= or >="
		case strings.Contains(syntax.Message, `","`):
			hint = "; write numbers with a decimal point, and join conditions with and"
		case strings.HasSuffix(expression, "%"):
			hint = "; write the number without the % sign"
		case strings.ContainsAny(syntax.Message, "“”‘’„"):
			hint = "; type straight quotes"
		}
		err = errors.New(s.restoreNames(syntax.Message) + hint)
	}
	if err == nil {
		err = misreading(plain, tree.Node)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", abridged(expression), err)
	}
	return tree.Node, nil
}

// misreading refuses what the parser accepts, but in another sense than was meant.
func misreading(text string, root ast.Node) error {
	// It takes // for the start of a comment.
	if strings.Contains(anyQuoted.ReplaceAllString(text, ""), "//") {
		return errors.New("in place of a // b, write floor(a / b)")
	}
	// It takes a > 0 + b > 0 <= 1 for a chain of comparisons, of which the last is 0 <= 1.
	if ast.Find(root, func(n ast.Node) bool {
		operator, _, last := operands(n)
		comparison, left, right := operands(last)
		_, isLeftNumber := literal(left)
		_, isRightNumber := literal(right)
		return operator == "&&" && opposites[comparison] != "" && isLeftNumber && isRightNumber
	}) != nil {
		return errors.New("it compares two numbers; to count comparisons, put each in brackets, as in (a > 0) + (b > 0) <= 1")
	}
	return nil
}

// abridged leaves out the middle of a long expression, such as a sum of all ingredients, so that a message about it can be read.
func abridged(expression string) string {
	const end = 60
	if runes := []rune(expression); len(runes) > 3*end {
		return string(runes[:end]) + " ... " + string(runes[len(runes)-end:])
	}
	return expression
}

func (c *compiler) conjuncts(node ast.Node) []predicate {
	if n, ok := node.(*ast.BinaryNode); ok && (n.Operator == "&&" || n.Operator == "and") {
		return append(c.conjuncts(n.Left), c.conjuncts(n.Right)...)
	}
	return []predicate{c.predicate(node, false)}
}

func (c *compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err = errors.New(c.space.restoreNames(fmt.Sprintf(format, args...)))
	}
}

// parameter returns the parameter that node names, if it is a name.
func (c *compiler) parameter(node ast.Node) (j int, ok bool) {
	identifier, ok := node.(*ast.IdentifierNode)
	if !ok {
		return 0, false
	}
	if j, ok = c.space.aliased(identifier.Value); !ok {
		expected := "a parameter"
		if c.outcomes > 0 {
			expected += " or a listed outcome"
		}
		c.fail("%q is not %s%s", identifier.Value, expected, spelling.Hint(identifier.Value, c.space.Names()))
		return 0, false
	}
	c.used = append(c.used, j)
	return j, true
}

const aliasPrefix = "parameter__"

var (
	alias     = regexp.MustCompile(aliasPrefix + `\d+`)
	anyQuoted = regexp.MustCompile(`("(\\.|[^"\\])*"|'(\\.|[^'\\])*')`)
	quoted    = regexp.MustCompile("^" + anyQuoted.String())
)

func (s *Space) aliased(identifier string) (j int, ok bool) {
	digits, ok := strings.CutPrefix(identifier, aliasPrefix)
	j, err := strconv.Atoi(digits)
	return j, ok && err == nil && j < s.Dim()
}

// replaceNames gives each parameter in an expression an alias that the parser
// accepts, as names may hold spaces and brackets, or be one of its keywords.
func (s *Space) replaceNames(expression string) string {
	names := s.Names()
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var out strings.Builder
	for rest := expression; rest != ""; {
		if name, size := leadingName(rest, names); size > 0 {
			fmt.Fprintf(&out, " %s%d ", aliasPrefix, s.Index(name))
			rest = rest[size:]
			continue
		}
		// Pass over a whole word or string, so that no name is found inside it.
		word := len(rest) - len(strings.TrimLeftFunc(rest, isWordRune))
		size := max(word, len(quoted.FindString(rest)), 1)
		out.WriteString(rest[:size])
		rest = rest[size:]
	}
	return out.String()
}

// leadingName returns the first of names with which text starts, plain or in
// backquotes, and the bytes that it takes up. A plain one that reads as a number is a number.
func leadingName(text string, names []string) (name string, size int) {
	for _, name := range names {
		if text[0] == '`' && strings.HasPrefix(text, "`"+name+"`") {
			return name, len(name) + 2
		}
		if name[0] != text[0] {
			continue
		}
		if after, ok := strings.CutPrefix(text, name); ok {
			last, _ := utf8.DecodeLastRuneInString(name)
			next, _ := utf8.DecodeRuneInString(after)
			if _, isNumber := parseNumber(name); !isNumber && (!isWordRune(last) || !isWordRune(next) && next != '(') {
				return name, len(name)
			}
		}
	}
	return "", 0
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *Space) restoreNames(message string) string {
	return alias.ReplaceAllStringFunc(message, func(identifier string) string {
		if j, ok := s.aliased(identifier); ok {
			return s.axes[j].Name
		}
		return identifier
	})
}
