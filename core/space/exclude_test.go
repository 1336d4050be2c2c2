package space

import "testing"

func TestWhichTriedSettingsAreExcluded(t *testing.T) {
	box, err := New(Float("a", 0, 100), Float("b", 0, 100), Int("n", 0, 5000))
	if err != nil {
		t.Fatal(err)
	}
	constrained := func(expression string) *Space {
		part, err := box.Constrain(expression)
		if err != nil {
			t.Fatal(err)
		}
		return part
	}
	listed, err := box.Among([]Setting{{120, 0, 0}, {10, 0, 0}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		space          *Space
		kept, excluded Setting
	}{
		"a bound":            {box, Setting{100, 0, 0}, Setting{100.1, 0, 0}},
		"a total":            {constrained("a + b == 100"), Setting{60.5, 40, 0}, Setting{65, 40, 0}},
		"a limit on a sum":   {constrained("a + b <= 100"), Setting{60.01, 40, 0}, Setting{61, 40, 0}},
		"a limit on one":     {constrained("a <= 80"), Setting{80, 0, 0}, Setting{80.01, 0, 0}},
		"a whole number":     {constrained("n <= 4096"), Setting{0, 0, 4096}, Setting{0, 0, 4097}},
		"a candidate's span": {listed, Setting{120, 50, 0}, Setting{550, 0, 0}},
	} {
		if why := c.space.Excludes(c.kept); why != "" || c.space.Excludes(c.excluded) == "" {
			t.Errorf("%s: of %v it says %q, and of %v %q", name, c.kept, why, c.excluded, c.space.Excludes(c.excluded))
		}
	}
}
