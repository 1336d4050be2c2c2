package space

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// each writes a pattern once for each of the parts from first up to end, with the part's name for every $.
func each(pattern string, first, end int) (texts []string) {
	for i := first; i < end; i++ {
		texts = append(texts, strings.ReplaceAll(pattern, "$", fmt.Sprintf("part %d (%%)", i)))
	}
	return texts
}

func sumOf(pattern string, first, end int) string {
	return strings.Join(each(pattern, first, end), " + ")
}

// recipe is n parts from 0 to 100, of which from fewest to most are present.
type recipe struct {
	n, fewest, most int
	step, least     float64
	mixture         bool
}

func (r recipe) constraints() (all []string) {
	count := sumOf("($ > 0)", 0, r.n)
	switch {
	case r.fewest == r.most:
		all = append(all, fmt.Sprint(count, " == ", r.most))
	case r.fewest > 0:
		all = append(all, fmt.Sprint(count, " >= ", r.fewest))
	case r.most < r.n:
		all = append(all, fmt.Sprint(count, " <= ", r.most))
	}
	if r.mixture {
		all = append(all, sumOf("$", 0, r.n)+" == 100")
	}
	if r.least > 0 {
		all = append(all, each(fmt.Sprint("$ == 0 or $ >= ", r.least), 0, r.n)...)
	}
	return all
}

func (r recipe) box(t testing.TB) *Space {
	parameters, _ := summed(r.n, Stepped("", 0, 100, r.step))
	return mustNew(t, parameters...)
}

// check does its own arithmetic on a setting, and returns the parts that are present.
func (r recipe) check(t *testing.T, setting Setting) (present []int) {
	t.Helper()
	total := 0.0
	for j, v := range setting {
		if total += v; v != 0 {
			present = append(present, j)
		}
		if v != 0 && v < r.least || r.step > 0 && math.Mod(v, r.step) != 0 {
			t.Fatalf("%+v: a part has the amount %v", r, v)
		}
	}
	if len(present) < r.fewest || len(present) > r.most || r.mixture && math.Abs(total-100) > 1e-10 {
		t.Fatalf("%+v: %d parts sum to %v", r, len(present), total)
	}
	return present
}

func recipes(n, k int) (all []recipe) {
	for _, count := range [][2]int{{0, k}, {k, k}, {k, n}, {0, n}} {
		for variant := range 8 {
			r := recipe{n, count[0], count[1], 0.5 * float64(variant&1), 2.5 * float64(variant&2), variant&4 > 0}
			if r.least > 0 || r.fewest > 0 || r.most < n {
				all = append(all, r)
			}
		}
	}
	return all
}

var recipeSizes = [][2]int{{3, 2}, {6, 1}, {12, 3}, {18, 3}, {40, 5}, {300, 10}}

func TestSomeOfManyParts(t *testing.T) {
	t.Parallel()
	for _, size := range recipeSizes {
		for i, r := range recipes(size[0], size[1]) {
			constraints := r.constraints()
			if i%3 == 0 {
				slices.Reverse(constraints)
			}
			s, err := r.box(t).Constrain(constraints...)
			if err != nil {
				t.Fatalf("%+v: %v", r, err)
			}
			n, used := min(2000/r.n, 120), map[int]bool{}
			settings := sampleSettings(s, n)
			for _, setting := range settings {
				for _, j := range r.check(t, setting) {
					used[j] = true
				}
			}
			if len(settings) < n || len(used) < min(r.n, 3*n) {
				t.Errorf("%+v: %d samples of %d use %d parts", r, len(settings), n, len(used))
			}
			point, repaired := make([]float64, r.n), s.NewPoints(1)
			for j := range point {
				point[j] = math.Mod(float64(j*j)*0.618, 1)
			}
			if !s.Add(&repaired, point) {
				t.Fatalf("%+v: a point was not repaired", r)
			}
			r.check(t, s.Decode(repaired.Data))
		}
	}
}

func TestPartsLoadOneConstraintAtATimeInAnyOrder(t *testing.T) {
	r := recipe{n: 18, most: 3, step: 0.5, least: 5, mixture: true}
	all := r.constraints()
	groups := [][]string{all[:1], all[1:2], all[2:]}
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		s := r.box(t)
		for _, constraint := range slices.Concat(groups[order[0]], groups[order[1]], groups[order[2]]) {
			var err error
			if s, err = s.Constrain(constraint); err != nil {
				t.Fatal(order, err)
			}
		}
		r.check(t, sampleSettings(s, 1)[0])
	}
}

func TestPartsInAnySpelling(t *testing.T) {
	r := recipe{n: 40, most: 3, least: 7, mixture: true}
	leasts := []string{
		"$ <= 0 || 7 <= $", "$ > 0 ? $ >= 7 : true", "$ >= 7 * ($ > 0)", "$ * ($ - 7) >= 0", "not (0 < $ < 7)", "$ == 0 or 7 <= $ <= 60", "$ == 0 or $ / 100 > 0.07",
	}
	for i, count := range []string{
		sumOf("(0 < $)", 0, 40) + " < 4", "3 >= " + sumOf("($ != 0)", 0, 40), sumOf("($ == 0)", 0, 40) + " >= 37", "2 <= " + sumOf("($ >= 7)", 0, 40) + " <= 3",
		"not (" + sumOf("($ > 0 ? 1 : 0)", 0, 40) + " > 3)", sumOf("2 * ($ > 0)", 0, 40) + " <= 7", sumOf("($ > 0.001)", 0, 20) + " <= 3 - (" + sumOf("($ > 0)", 20, 40) + ")",
	} {
		s, err := r.box(t).Constrain(count, sumOf("$", 0, 40)+" == 100", strings.Join(each("("+leasts[i]+")", 0, 40), " and "))
		if err != nil {
			t.Fatal(err)
		}
		settings := sampleSettings(s, 100)
		if len(settings) < 100 || len(s.Parts()) != 40 || len(s.presence.rest) != 1 {
			t.Errorf("%s: %d samples, %d parts and %d other constraints", leasts[i], len(settings), len(s.Parts()), len(s.presence.rest))
		}
		for _, setting := range settings {
			r.check(t, setting)
		}
	}
}

func TestPartsBesideOtherConstraints(t *testing.T) {
	parameters, sum := summed(60, Float("", 0, 8))
	parameters[7].High, parameters[41].High = 40, 40
	parameters[3].When = `oven == "on"`
	box := mustNew(t, append(parameters, Choice("oven", "on", "off"))...)
	count := sumOf("($ > 0)", 0, 60)
	for name, constraints := range map[string][]string{
		"two parts are needed for the sum": {count + " <= 5", sum + " == 100"},
		"groups":                           {count + " <= 4", sumOf("($ > 0)", 0, 3) + " == 1", sumOf("($ > 0)", 50, 60) + " >= 2", sum + " == 20"},
		"a part is required":               {count + " <= 3", "part 9 (%) >= 2", sum + " == 20"},
		"few parts are cheap":              {count + " <= 4", sum + " == 20", sumOf("$", 0, 4) + " + " + sumOf("9 * $", 4, 60) + " <= 30"},
		"a choice counts too":              {count + ` + (oven == "on") == 3`, sum + " == 12"},
		"a charge for each part":           {sumOf("5 * ($ > 0) + $", 0, 60) + " <= 40", sum + " >= 20"},
		"large amounts count too":          {count + " <= 6", sumOf("($ > 6)", 0, 60) + " <= 1", sum + " == 20"},
		"large amounts come first":         {sumOf("($ > 6)", 0, 60) + " <= 1", count + " <= 6", sum + " == 20"},
		"a curved constraint":              {count + " <= 3", sumOf("$ ** 2", 0, 60) + " == 30"},
	} {
		s, err := box.Constrain(constraints...)
		if err == nil && name == "groups" {
			s, err = s.Fix(20, 1)
		}
		if err != nil {
			t.Errorf("%s: %.40s", name, err)
			continue
		}
		settings := sampleSettings(s, 40)
		if len(settings) < 30 || slices.ContainsFunc(settings, func(setting Setting) bool { return !s.Allows(setting) }) {
			t.Errorf("%s: there are %d samples, or one is not allowed", name, len(settings))
		}
	}
}

func TestPartsThatNeedOrExcludeOthers(t *testing.T) {
	for pattern, want := range map[string]struct{ alone, together bool }{
		"A == 0 or B == 0":      {true, false},
		"not (A > 0 and B > 0)": {true, false},
		"A == 0 or B > 0":       {false, true},
		"not (A > 0) or B >= 5": {false, true},
		"A == 0 or B >= 20":     {false, true},
		"(A > 0) <= (B > 0)":    {false, true},
		"(A > 0) == (B > 0)":    {false, true},
	} {
		r := recipe{n: 40, most: 5, least: 5, mixture: true}
		var constraints []string
		for j := 0; j < r.n; j += 2 {
			names := each("$", j, j+2)
			constraints = append(constraints, strings.NewReplacer("A", names[0], "B", names[1]).Replace(pattern))
		}
		s, err := r.box(t).Constrain(append(constraints, r.constraints()...)...)
		if err != nil {
			t.Fatal(pattern, err)
		}
		var alone, together int
		settings := sampleSettings(s, 100)
		for _, setting := range settings {
			for _, j := range r.check(t, setting) {
				if j%2 == 0 && setting[j+1] > 0 {
					together++
				} else if j%2 == 0 {
					alone++
				}
			}
		}
		if len(settings) < 100 || alone > 0 != want.alone || together > 0 != want.together || alone+together < 10 {
			t.Errorf("%s: in %d samples, A is alone %d times and with B %d times", pattern, len(settings), alone, together)
		}
	}
}

func TestRefusalsOfPartsNameTheCause(t *testing.T) {
	r := recipe{n: 40, most: 3, least: 5, mixture: true}
	parameters, _ := summed(r.n, Float("", 1, 100))
	_, err := mustNew(t, parameters...).Constrain(r.constraints()[:2]...)
	if err == nil || len(err.Error()) > 300 || !strings.HasSuffix(err.Error(), "low: 0 and the constraint part 0 (%) == 0 or part 0 (%) >= 1") {
		t.Errorf("a least amount given as low: got %v", err)
	}
	s, err := r.box(t).Constrain(r.constraints()...)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Fix(3, 2); err == nil || !strings.HasSuffix(err.Error(), `which breaks "part 3 (%) == 0 or part 3 (%) >= 5"`) {
		t.Errorf("a part fixed below its least amount: got %v", err)
	}
}

func TestOnePartTooManyIsNoErrorInWeighing(t *testing.T) {
	r := recipe{n: 61, fewest: 60, most: 60}
	s, err := r.box(t).Constrain(r.constraints()...)
	if err != nil {
		t.Fatal(err)
	}
	if s.Excludes(slices.Repeat(Setting{1}, r.n)) == "" {
		t.Error("61 parts pass for exactly 60")
	}
}

func TestRepairKeepsTheLargestParts(t *testing.T) {
	r := recipe{n: 5, most: 2, step: 1, least: 5, mixture: true}
	s, err := r.box(t).Constrain(r.constraints()...)
	if err != nil {
		t.Fatal(err)
	}
	repaired := s.NewPoints(1)
	if !s.Add(&repaired, s.Encode(Setting{6, 50, 1, 36, 7}).Data) || !slices.Equal(s.Decode(repaired.Data), Setting{0, 57, 0, 43, 0}) {
		t.Errorf("got %v", s.Decode(repaired.Data))
	}
}

func TestImpossiblePartsNameTheConstraint(t *testing.T) {
	r := recipe{n: 40, fewest: 30, most: 40, least: 5, mixture: true}
	_, err := r.box(t).Constrain(r.constraints()...)
	// Once thirty parts have a least amount, twenty of those must be present, which leaves nothing for the other ten.
	if mistake, ok := errors.AsType[*ConstraintError](err); !ok || mistake.Index != 2+29 {
		t.Errorf("got %#v", err)
	}
}

func TestOtherConstraintsMakeNoParts(t *testing.T) {
	box := mustNew(t, Float("x", 0, 10), Int("n", 0, 256), Int("p", 0, 1), Int("q", 0, 1), Choice("c", "a", "b"), Choice("d", "a", "b"))
	for _, expression := range []string{
		"x <= 2 or x >= 8", "n % 8 == 0", "n == 0 or n == 3 or n >= 100", "n in [0, 16, 64]", "p + q <= 1", "x > 0", `(c == "a") + (d == "a") <= 1`, "sin(x) >= 0",
		"x <= 2 or n >= 100", "n == 0 or x + n > 5", `n == 0 or c == "a"`,
	} {
		if s, err := box.Constrain(expression); err != nil || s.Parts() != nil {
			t.Errorf("%s: got parts, or %v", expression, err)
		}
	}
}

func BenchmarkLoadParts(b *testing.B) {
	for _, size := range recipeSizes {
		for _, r := range []recipe{{size[0], 0, size[1], 0, 0, true}, {size[0], 0, size[1], 0.5, 5, true}} {
			b.Run(fmt.Sprintf("%d of %d/step %v, least %v", r.most, r.n, r.step, r.least), func(b *testing.B) {
				box, constraints := r.box(b), r.constraints()
				for b.Loop() {
					if _, err := box.Constrain(constraints...); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
