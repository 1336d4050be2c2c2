package search

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

func TestFindsTheRightFewOfManyParts(t *testing.T) {
	const n = 60
	want := make(space.Setting, n)
	want[11], want[30], want[31], want[47], want[58] = 10, 35, 5, 30, 20
	for _, step := range []float64{0, 0.5} {
		var parameters []space.Parameter
		var names, tests, leasts []string
		for j := range n {
			name := fmt.Sprint("x", j)
			parameters, names = append(parameters, space.Stepped(name, 0, 100, step)), append(names, name)
			tests, leasts = append(tests, "("+name+" > 0)"), append(leasts, name+" == 0 or "+name+" >= 5")
		}
		box, err := space.New(parameters...)
		if err != nil {
			t.Fatal(err)
		}
		count, sum := strings.Join(tests, " + "), strings.Join(names, " + ")+" == 100"
		for name, constraints := range map[string][]string{
			"at most":         {count + " <= 5"},
			"at most, summed": {count + " <= 5", sum},
			"exactly":         append([]string{count + " == 5", sum}, leasts...),
			"at least":        append([]string{count + " >= 4", sum}, leasts...),
		} {
			s, err := box.Constrain(constraints...)
			if err != nil {
				t.Fatal(err)
			}
			score := bowl(s.Encode(want).Data, new(int))
			_, random, err := Best(t.Context(), score, s.Sample(core.Seed(1).Rand(), 500))
			if err != nil {
				t.Fatal(err)
			}
			for _, gradients := range []bool{true, false} {
				found, err := Maximize(t.Context(), Problem{Space: s, Score: score, Gradients: gradients, Tolerance: 1e-12}, Options{Samples: 200, Restarts: 2}, 1)
				if err != nil {
					t.Fatal(err)
				}
				got := s.Decode(found.Point)
				exact := slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1 })
				if !s.Allows(got) || gradients && !exact || found.Value < random/2 {
					t.Errorf("%s, step %v, gradients %t: found %.3g, which scores %.3g; the best of a sample has %.3g", name, step, gradients, got, found.Value, random)
				}
			}
		}
	}
}
