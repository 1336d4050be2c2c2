package view

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core/space"
)

func TestRoundedSettingsStayRight(t *testing.T) {
	for _, c := range []struct{ low, high, value, want float64 }{
		{0, 1, 1.0 / 3, 0.333333},
		{1550, 1550.01, 1550.0036, 1550.0036},
		{1550, 1550.01, 1550.00361234567, 1550.00361235},
		{0, 1, 0.9999999, 0.9999999},
		{0, 1, 0.99999993123456, 0.9999999},
		{0, math.Pi, math.Pi, math.Pi},
		{0, 2.0 / 3, 0.66666661234567, 0.6666666},
	} {
		s, _ := space.New(space.Float("x", c.low, c.high))
		if got := Rounded(s, space.Setting{c.value})[0]; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	s, _ := space.New(space.Float("a", 0, 1), space.Float("b", 0, 1), space.Float("c", 0, 1))
	s, _ = s.Constrain("a + b + c == 1")
	if thirds := (space.Setting{1.0 / 3, 1.0 / 3, 1.0 / 3}); !slices.Equal(Rounded(s, thirds), thirds) {
		t.Errorf("a mixture became %v", Rounded(s, thirds))
	}
}
