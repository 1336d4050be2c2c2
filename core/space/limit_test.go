package space

import (
	"math"
	"strings"
	"testing"
)

var limitOutcomes = []string{"latency", "cure time (h)"}

func limitSpace(t *testing.T) *Space {
	momentum := Float("momentum", 0, 1)
	momentum.When = `solver == "sgd"`
	return mustNew(t, Int("cure", 1, 8), Choice("solver", "adam", "sgd"), momentum)
}

func TestLimits(t *testing.T) {
	setting, outcomes, errors := Setting{2, 0, math.NaN()}, []float64{20, 3}, []float64{0.5, math.NaN()}
	type want struct {
		text       string
		excess, se float64
	}
	nan := math.NaN()
	for expression, wants := range map[string][]want{
		"latency<=25":                             {{"latency<=25", -5, 0.5}},
		"25 <= latency":                           {{"", 5, 0.5}},
		"not (latency >= 25)":                     {{"", -5, 0.5}},
		"cure - 3*latency > 0":                    {{"", 58, 1.5}},
		"latency + 2*cure time (h) < 10*cure":     {{"", 6, nan}},
		"`cure time (h)` >= cure":                 {{"", -1, nan}},
		"10 <= latency < 15":                      {{"10 <= latency", -10, 0.5}, {"latency < 15", 5, 0.5}},
		"!(latency > 21 or cure time (h) < 1)":    {{"latency <= 21", -1, 0.5}, {"cure time (h) >= 1", -2, nan}},
		`latency <= (solver == "sgd" ? 10 : 30)`:  {{"", -10, 0.5}},
		"latency <= 10*momentum":                  {{"", -20, 0.5}},
		"log(latency - 20) <= 1":                  {{"", -1, 2}},
		"1/(latency - 20) <= 1":                   {{"", 1, 4}},
		"cure <= 4 and latency <= 25 and cure> 1": {{"latency <= 25", -5, 0.5}},
	} {
		_, limits, err := limitSpace(t).ConstrainOutcomes([]string{expression}, limitOutcomes)
		if err != nil || len(limits) != len(wants) {
			t.Errorf("%s gave %v, %v", expression, limits, err)
			continue
		}
		for i, w := range wants {
			l := limits[i]
			got := want{l.Text, l.Excess(setting, outcomes), l.ExcessError(setting, outcomes, errors)}
			if w.text != "" && got.text != w.text || got.excess != w.excess || got.se != w.se && !(math.IsNaN(got.se) && math.IsNaN(w.se)) {
				t.Errorf("%s gave %v, want %v", expression, got, w)
			}
			if excess := l.Excess(setting, []float64{nan, nan}); !math.IsNaN(excess) {
				t.Errorf("%s is %v without a measurement", expression, excess)
			}
		}
	}
}

func TestLimitsOnTheBoundary(t *testing.T) {
	for expression, met := range map[string]bool{
		"latency <= 0.1": true, "latency >= 0.1": true, "latency < 0.1": false, "latency > 0.1": false,
		"latency + 0.2 <= 0.3": true, "latency + 0.2 > 0.3": false, "cure time (h) < 0": false, "not (cure time (h) < 0)": true,
	} {
		_, limits, err := limitSpace(t).ConstrainOutcomes([]string{expression}, limitOutcomes)
		if err != nil {
			t.Fatal(err)
		}
		if excess := limits[0].Excess(Setting{1, 1, 0}, []float64{0.1, 0}); excess <= 0 != met || math.Abs(excess) > 1e-14 {
			t.Errorf("%s has an excess of %v", expression, excess)
		}
	}
}

func TestOnlyPartsWithoutOutcomesBindTheSpace(t *testing.T) {
	s, _, err := limitSpace(t).ConstrainOutcomes([]string{"3 <= cure <= latency + momentum"}, limitOutcomes)
	if err != nil {
		t.Fatal(err)
	}
	if s.Dim() != 3 || s.Allows(Setting{2, 1, 0}) || !s.Allows(Setting{8, 1, 0}) || !s.IsTied(0) || !s.IsTied(1) || s.IsTied(2) {
		t.Errorf("the space is %+v", s)
	}
}

func TestLimitsThatCannotBeModelled(t *testing.T) {
	for expression, want := range map[string]string{
		"latency == 20":                         "an equality on the outcome latency",
		"cure time (h) != 2":                    "an equality on the outcome cure time (h)",
		"latency in [1, 2]":                     "an equality",
		"latency < 1 or cure > 2":               "alternatives on the outcome latency",
		"not (1 < latency < 2)":                 "alternatives",
		"latency":                               "must be an inequality",
		"cure > 2 ? latency < 1 : latency < 2":  "must be an inequality",
		"latncy < 1":                            `"latncy" is not a parameter or a listed outcome; did you mean "latency"`,
		"latency < solver":                      "are not numbers",
		"latency < 1 and cure > 8":              "found no setting",
		"cure < oops and latency < 1 and 1 < 2": `"oops" is not`,
	} {
		if _, _, err := limitSpace(t).ConstrainOutcomes([]string{expression}, limitOutcomes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", expression, err, want)
		}
	}
}
