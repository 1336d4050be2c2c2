package space

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// summed returns n parameters like p, and the expression for their sum.
func summed(n int, p Parameter) (parameters []Parameter, sum string) {
	var names []string
	for i := range n {
		p.Name = fmt.Sprintf("part %d (%%)", i)
		parameters, names = append(parameters, p), append(names, p.Name)
	}
	return parameters, strings.Join(names, " + ")
}

func TestSamplesObeySumsAndSpreadEvenly(t *testing.T) {
	for _, c := range []struct {
		n          int
		p          Parameter
		comparison string
		low, high  float64
		// The mean and deviation of one part under the uniform distribution.
		mean, deviation float64
	}{
		{3, Int("", 0, 10), "<= 10", 0, 10, 2.5, 2.29},
		{10, Float("", 0, 1), "<= 1", 0, 1, 1.0 / 11, 0.083},
		{5, Float("", 0, 1), "== 1", 1 - 1e-12, 1 + 1e-12, 0.2, 0.163},
		{5, Stepped("", 0, 100, 0.1), "== 100", 100 - 1e-12, 100 + 1e-12, 20, 16.3},
		{5, Stepped("", 0, 100, 5), "== 100", 100, 100, 20, 17.5},
	} {
		parameters, sum := summed(c.n, c.p)
		s, err := mustNew(t, parameters...).Constrain(sum + c.comparison)
		if err != nil {
			t.Fatal(err)
		}
		const n = 1500
		settings := sampleSettings(s, n)
		var mean, square float64
		for _, setting := range settings {
			total := 0.0
			for _, v := range setting {
				total += v
			}
			if total < c.low || total > c.high {
				t.Fatalf("%d parts %s: %v sums to %v", c.n, c.comparison, setting, total)
			}
			mean, square = mean+setting[0]/n, square+setting[0]*setting[0]/n
		}
		deviation := math.Sqrt(square - mean*mean)
		if len(settings) != n || math.Abs(mean/c.mean-1) > 0.15 || math.Abs(deviation/c.deviation-1) > 0.15 {
			t.Errorf("%d parts %s: %d samples have mean %.3g and deviation %.3g, want %v and %v", c.n, c.comparison, len(settings), mean, deviation, c.mean, c.deviation)
		}
	}
}

func TestSamplesObeyAwkwardConstraints(t *testing.T) {
	box := mustNew(t, LogFloat("x", 1e-3, 100), Float("y", 0, 50), Int("n", 1, 64), Ordinal("w", "64", "128", "512"), Choice("c", "a", "b"))
	for expression, holds := range map[string]func(Setting) bool{
		"x * y == 10":                   func(s Setting) bool { return math.Abs(s[0]*s[1]-10) < 1e-10 },
		"n * w <= 256 and x + y > 149":  func(s Setting) bool { return s[2]*s[3] <= 256 && s[0]+s[1] > 149 },
		"w % n == 0 && n > 20":          func(s Setting) bool { return s[2] == 32 || s[2] == 64 },
		`c == "a" ? y == 3 : y + n < 2`: func(s Setting) bool { return s[4] == 0 && math.Abs(s[1]-3) < 1e-12 || s[4] == 1 && s[1]+s[2] < 2 },
		"x + y == n and x - y == 1":     func(s Setting) bool { return math.Abs(s[0]+s[1]-s[2])+math.Abs(s[0]-s[1]-1) < 1e-10 },
	} {
		s, err := box.Constrain(expression)
		if err != nil {
			t.Fatal(err)
		}
		settings := sampleSettings(s, 100)
		if i := slices.IndexFunc(settings, func(s Setting) bool { return !holds(s) }); i >= 0 || len(settings) < 50 {
			t.Errorf("%s: sample %d of %d breaks it", expression, i, len(settings))
		}
	}
}

func TestImpossibleConstraintsAreRefused(t *testing.T) {
	for _, c := range []struct {
		n          int
		p          Parameter
		comparison string
	}{
		{3, Int("", 1, 10), "<= 2"},
		{5, Stepped("", 0, 100, 3), "== 100"},
		{200, Float("", 0, 1), "> 201"},
	} {
		parameters, sum := summed(c.n, c.p)
		if _, err := mustNew(t, parameters...).Constrain(sum + c.comparison); err == nil || !strings.Contains(err.Error(), "found no setting") {
			t.Errorf("%d parts %s: got %v", c.n, c.comparison, err)
		}
	}
}

func expressionSpace(t testing.TB) *Space {
	return mustNew(t, Float("a", 0, 1), Float("a-b", 0, 1), Float("max", 0, 9), Choice("c", "a", "max"),
		Ordinal("size", "small", "large"), Choice("batch", "32", "64"), when(`c == "max"`, Float("m", 0, 1)))
}

func TestExpressions(t *testing.T) {
	s, setting := expressionSpace(t), Setting{0.1, 0.2, 4, 0, 1, 1, math.NaN()}
	for expression, want := range map[string]bool{
		"a + a-b <= 0.3":                       true,
		"a + `a-b` < 0.3":                      false,
		"a\u00a0+ a-b == 0.3":                  true,
		"max(a, max) == 4":                     true,
		"0 < a < 0.05":                         false,
		"not (a > 0.5 or sqrt(max) != 2)":      true,
		"-2 ** 2 / max == -1":                  true,
		"log(a - 1) < 5":                       false,
		`c in ["max"]`:                         false,
		`c not in ['max']`:                     true,
		`size > "small"`:                       true,
		"batch == 64 and batch * 2 > 100":      true,
		"(a > 0) + (max > 0) + (a-b > 1) <= 2": true,
		"max(m, a) <= 0.05":                    false,
		"abs(max + a-b - max - a) <= 0.1":      true,
		"2 * (max + a-b - max) <= 0.4":         true,
		"m > 0.5":                              true,
		"m + a > 0.5":                          false,
	} {
		parts, _, err := s.compile(expression)
		if err != nil {
			t.Error(err)
		} else if got := !allOf(parts...)(setting).isBroken(); got != want {
			t.Errorf("%s is %t", expression, got)
		}
	}
}

func TestExpressionMistakes(t *testing.T) {
	for expression, want := range map[string]string{
		"a = 1":           "write ==",
		"bach > 1":        `did you mean "batch"`,
		`size == "larg"`:  `did you mean "large"`,
		"size == large":   "needs quotes",
		"c * 2 < 1":       "not numbers",
		`c < "max"`:       "no order",
		"a + a-b":         "a + a-b is not a comparison",
		"sqr(a) < 1":      `did you mean "sqrt"`,
		"a <":             "cannot read",
		`"text" + 1 == 2`: "not a number",
	} {
		if _, err := expressionSpace(t).Constrain(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", expression, err, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{"a + a-b <= 0.3", `c in ["max"] ? m > 0 : not (size < 'large')`, "min(a, `max`) % 2 != batch"} {
		f.Add(seed)
	}
	s := expressionSpace(f)
	f.Fuzz(func(t *testing.T, expression string) {
		part, err := s.Constrain(expression)
		if err != nil {
			return
		}
		for _, setting := range sampleSettings(part, 3) {
			if !part.Allows(setting) {
				t.Errorf("the sample %v breaks the constraint", setting)
			}
		}
	})
}

func TestFixAndAmong(t *testing.T) {
	box, err := mustNew(t, Float("x", 0, 1), Float("y", 0, 1)).Constrain("x + y == 1")
	if err != nil {
		t.Fatal(err)
	}
	fixed, err := box.Fix(0, 0.3)
	if err != nil {
		t.Fatal(err)
	}
	if got := sampleSettings(fixed, 1)[0]; got[0] != 0.3 || math.Abs(got[1]-0.7) > 1e-12 {
		t.Errorf("with x fixed at 0.3 the sample is %v", got)
	}
	if _, err := box.Fix(0, 2); err == nil {
		t.Error("a value that leaves no setting was accepted")
	}
	table, err := box.Among([]Setting{{0.5, 0.5}, {0.5, 0.6}, {0.5, 0.5}, {-1, 2}})
	if err != nil || len(table.Candidates()) != 2 {
		t.Errorf("got %v, want two candidates", err)
	}
}

func TestArithmeticIsThatOfTheDecimalsTyped(t *testing.T) {
	box := mustNew(t, Stepped("a", 0, 1, 0.1))
	for expression, want := range map[string][]float64{
		"a % 0.2 == 0": {0, 0.2, 0.4, 0.6, 0.8, 1}, "(a / 0.1) % 3 == 0": {0, 0.3, 0.6, 0.9}, "floor(a / 0.1) == 3": {0.3},
		"ceil(3 * a * 10 / 3) == 1": {0.1}, "round(a / 0.2) == 2": {0.3, 0.4}, "floor(a * 2.5) == 1": {0.4, 0.5, 0.6, 0.7},
		"9007199254740991 % 2 == a": {1},
	} {
		s, err := box.Constrain(expression)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Concat(slices.Collect(s.All())...); !slices.Equal(got, want) {
			t.Errorf("%s allows %v, want %v", expression, got, want)
		}
	}
}

func TestExpressionsThatWouldBeMisreadAreRefused(t *testing.T) {
	box := mustNew(t, Int("a", 0, 64), Int("b", 0, 8), Float("g//l", 0, 1), Choice("source", "s3://x", "local"))
	for expression, want := range map[string]string{
		"a <= 64 // b": "floor(a / b)", "a > 0 + b > 0 <= 1": "put each in brackets", "not a > 1": "as in not (a > 1)",
	} {
		if _, err := box.Constrain(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", expression, err, want)
		}
	}
	if _, err := box.Constrain(`source == "s3://x" or g//l < 0.5`, "0 <= 1 <= a"); err != nil {
		t.Error(err)
	}
}
