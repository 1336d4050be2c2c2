package insight

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/studytest"
)

const (
	unit      = "{type: float, low: 0, high: 1}"
	cube      = "parameters: {a: " + unit + ", b: " + unit + ", c: " + unit + "}\n"
	minimizeY = "objectives: {y: minimize}\n"
)

// ishigami is Ishigami and Homma's function, with a = 7 and b = 0.1, on the unit cube.
func ishigami(u space.Setting) float64 {
	x, y, z := math.Pi*(2*u[0]-1), math.Pi*(2*u[1]-1), math.Pi*(2*u[2]-1)
	return math.Sin(x)*(1+0.1*z*z*z*z) + 7*math.Sin(y)*math.Sin(y)
}

var ishigamiIndices = []float64{0.5576, 0.4424, 0.2437}

func tableOf(header string, count int, row func(i int) []any) []string {
	lines := []string{header}
	for i := range count {
		line := ""
		for _, cell := range row(i) {
			line += fmt.Sprint(",", cell)
		}
		lines = append(lines, line[1:])
	}
	return lines
}

func TestImportance(t *testing.T) {
	rng := core.Seed(1000).Rand()
	const mixed = "parameters: {kind: {type: choice, values: [p, q]}, x: " + unit + ", z: " + unit + "}\n"
	const conditional = "parameters: {kind: {type: choice, values: [p, q]}, x: {type: float, low: 0, high: 1, when: kind == 'q'}}\n"
	whenActive := func(x space.Setting) float64 {
		if x[0] == 0 {
			return 0
		}
		return x[1]
	}
	for name, c := range map[string]struct {
		yaml      string
		table     []string
		f         func(space.Setting) float64
		want      []float64
		tolerance float64
		bound     []bool
	}{
		"Ishigami":        {yaml: cube, f: ishigami, want: ishigamiIndices, tolerance: 0.02},
		"huge and offset": {yaml: cube, f: func(x space.Setting) float64 { return 1e300 * (1e6 + ishigami(x)) }, want: ishigamiIndices, tolerance: 0.02},
		// The terms have the variances 1/4 and 1/12.
		"choice": {yaml: mixed, f: func(x space.Setting) float64 { return x[0] + x[1] }, want: []float64{0.75, 0.25, 0}, tolerance: 0.02},
		// The terms have the variances 16/12 and 2/3.
		"log and ordinal": {
			yaml: "parameters: {r: {type: float, low: 1e-4, high: 1, log: true}, w: {type: ordinal, values: [2, 4, 8]}}\n",
			f:    func(x space.Setting) float64 { return math.Log10(x[0]) + math.Log2(x[1]) }, want: []float64{2. / 3, 1. / 3}, tolerance: 0.02,
		},
		// The variance is 5/48, of which 1/12 remains given x, and 1/24 given the kind.
		"conditional": {yaml: conditional, f: whenActive, want: []float64{0.8, 0.4}, tolerance: 0.02},
		// On the triangle a has the variance 1/18, and 1/24 given b.
		"inequality": {yaml: cube + "constraints: [a + b <= 1]\n", f: func(x space.Setting) float64 { return x[0] }, want: []float64{0.75, 0, 0}, tolerance: 0.06},
		// When b changes, a takes up half of that, or less at a bound.
		"mixture": {
			yaml: cube + "constraints: [a + b + c == 1]\n", f: func(x space.Setting) float64 { return x[0] },
			want: []float64{1, 0.25, 0.25}, tolerance: 0.1, bound: []bool{true, true, true},
		},
		// Here x has the variance 1/150, however wide its range.
		"full table": {
			yaml: mixed, table: tableOf("kind,x,z", 18, func(i int) []any { return []any{"pq"[i%2:][:1], float64(i/2%3) / 10, float64(i/6) / 2} }),
			f: func(x space.Setting) float64 { return x[0] + 10*x[1] }, want: []float64{3. / 11, 8. / 11, 0}, tolerance: 0.06,
		},
		"scattered table": {
			yaml: cube, table: tableOf("a,b,c", 5000, func(int) []any { return []any{rng.Float64(), rng.Float64(), rng.Float64()} }),
			f: ishigami, want: ishigamiIndices, tolerance: 0.07,
		},
		// Both a and b describe one of four things. Their term has the variance 5/4, and that of c 1/4.
		"descriptors": {
			yaml: cube, table: tableOf("a,b,c", 8, func(i int) []any { return []any{float64(i%4) / 4, float64(i%4*3%4) / 4, i / 4} }),
			f: func(x space.Setting) float64 { return 4*x[0] + x[2] }, want: []float64{5. / 6, 5. / 6, 1. / 6}, tolerance: 0.06, bound: []bool{true, true, false},
		},
		// The variance is 2/9. Given the kind, 1/4 remains in two rows of three. A new kind changes f in 1/3, 0 and 1/2 of each row's draws.
		"table with a condition": {yaml: conditional, table: []string{"kind,x", "p,", "q,0", "q,1"}, f: whenActive, want: []float64{0.625, 0.75}, tolerance: 0.06},
		"fidelity": {
			yaml: cube + "fidelity: {name: n, low: 1, high: 9}\n", f: func(x space.Setting) float64 { return x[0] + (x[3]-3)*x[1] },
			want: []float64{1, 0, 0}, tolerance: 0.02,
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := studytest.Load(t, c.yaml+minimizeY, c.table...)
			s := newSurvey(file)
			var values []float64
			for _, setting := range s.settings(3) {
				if whole := legal(file.Space, setting); whole == nil || whole.Key() != setting.Key() {
					t.Fatalf("the model is asked about %v", setting)
				}
				values = append(values, c.f(setting))
			}
			got := s.importance(values)
			if len(got) != len(c.want) || floats.Distance(got, c.want, math.Inf(1)) > c.tolerance {
				t.Fatalf("got %.3f, want %.3f", got, c.want)
			}
			for j, want := range c.want {
				if want == 0 && got[j] != 0 {
					t.Errorf("parameter %d makes no difference, but has %v", j, got[j])
				}
			}
			if slices.Contains(s.bound, true) != (c.bound != nil) || c.bound != nil && !slices.Equal(s.bound, c.bound) {
				t.Errorf("bound are %v, want %v", s.bound, c.bound)
			}
		})
	}
}

func TestAFlatModelHasNoImportance(t *testing.T) {
	s := newSurvey(studytest.Load(t, cube+minimizeY))
	if got := s.importance(slices.Repeat([]float64{0.1}, len(s.settings(0)))); got != nil {
		t.Errorf("got %v", got)
	}
}
