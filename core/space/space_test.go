package space

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bolab-project/bolab/core"
)

func mustNew(t testing.TB, parameters ...Parameter) *Space {
	t.Helper()
	s, err := New(parameters...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func when(condition string, p Parameter) Parameter {
	p.When = condition
	return p
}

func sampleSettings(s *Space, n int) []Setting {
	points := s.Sample(core.Seed(1).Rand(), n)
	settings := make([]Setting, points.Len())
	for i := range settings {
		settings[i] = s.Decode(points.Row(i))
	}
	return settings
}

func TestBoundsAreExact(t *testing.T) {
	s := mustNew(t, LogFloat("rate", 1e-4, 0.1), Float("x", -0.3, 0.1))
	for point, want := range map[[2]float64]Setting{{1, 1}: {0.1, 0.1}, {0, 0}: {1e-4, -0.3}, {7, -7}: {0.1, -0.3}} {
		if got := s.Decode(point[:]); !slices.Equal(got, want) {
			t.Errorf("%v is %v, want %v", point, got, want)
		}
	}
}

func TestStepsPrintAsTyped(t *testing.T) {
	for want, p := range map[string]Parameter{
		"0.8 0.9 1.0":               Stepped("x", 0.8, 1.0, 0.1),
		"-0.2 -0.1 0.0 0.1 0.2 0.3": Stepped("x", -0.2, 0.3, 0.1),
		"0.00 0.35 0.70":            Stepped("x", 0, 1, 0.35),
		"1e-05 2e-05 3e-05":         Stepped("x", 1e-5, 3e-5, 1e-5),
		"1000000.1 1000000.2":       Stepped("x", 1000000.1, 1000000.2, 0.1),
		"16 48 80":                  {Name: "x", Type: TypeInt, Low: 16, High: 100, Step: 32},
		"2.5":                       Float("x", 2.5, 2.5),
		"010 64 1e3":                Ordinal("x", "1e3", "010", "64"),
		"1.10 1.1 no":               Choice("x", "1.10", "1.1", "no"),
	} {
		s := mustNew(t, p)
		var got []string
		for setting := range s.All() {
			got = append(got, s.Format(0, setting[0]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIntegersGetFairShares(t *testing.T) {
	const n = 9000
	s := mustNew(t, Int("few", 0, 2), Parameter{Name: "many", Type: TypeInt, Low: 1, High: 10000, Log: true})
	var shares [3]float64
	var many []float64
	for _, setting := range sampleSettings(s, n) {
		shares[int(setting[0])] += 1.0 / n
		many = append(many, setting[1])
	}
	if slices.ContainsFunc(shares[:], func(share float64) bool { return math.Abs(share-1.0/3) > 0.02 }) {
		t.Errorf("0, 1 and 2 have the shares %.3f", shares)
	}
	if slices.Sort(many); many[n/2] < 85 || many[n/2] > 115 {
		t.Errorf("the median of 1 to 10000 on a log scale is %v", many[n/2])
	}
}

func TestMistakesNameTheirField(t *testing.T) {
	for _, c := range []struct {
		field string
		p     Parameter
	}{
		{"low", Float("x", 2, 1)},
		{"low", LogFloat("x", 0, 1)},
		{"high", Float("x", 0, math.NaN())},
		{"high", Float("x", -1e308, 1e308)},
		{"step", Stepped("x", 0, 1, 2)},
		{"step", Stepped("x", 0, 1, 1e-20)},
		{"high", Parameter{Name: "x", Type: TypeInt, High: 2.5}},
		{"values", Choice("x")},
		{"values", Choice("x", "a", "a")},
		{"values", Ordinal("x", "1", "1.0")},
		{"name", Float("first", 0, 1)},
		{"when", when("x > 0", Float("x", 0, 1))},
		{"when", when("frist > 0", Float("x", 0, 1))},
	} {
		_, err := New(Float("first", 0, 1), c.p)
		if mistake, ok := errors.AsType[*ParameterError](err); !ok || mistake.Field != c.field || mistake.Index != 1 {
			t.Errorf("%+v gives %#v, want a mistake in %s", c.p, err, c.field)
		}
	}
}

func TestConditionsCascade(t *testing.T) {
	s := mustNew(t,
		when(`warm == true`, Int("steps", 1, 2)),
		when(`solver != "adam"`, Choice("warm", "true", "false")),
		Choice("solver", "adam", "sgd"),
	)
	var got []string
	for setting := range s.All() {
		got = append(got, s.Format(0, setting[0])+"/"+s.Format(1, setting[1])+"/"+s.Format(2, setting[2]))
	}
	slices.Sort(got)
	if want := []string{"//adam", "/false/sgd", "1/true/sgd", "2/true/sgd"}; !slices.Equal(got, want) {
		t.Errorf("the settings are %q, want %q", got, want)
	}
	if _, err := s.Complete(Setting{math.NaN(), 0, 1}); err == nil {
		t.Error("an active parameter without a value was accepted")
	}
	if got, err := s.Complete(Setting{2, 0, 0}); err != nil || got.Key() != (Setting{math.NaN(), math.NaN(), 0}).Key() {
		t.Errorf("values of inactive parameters give %v, %v", got, err)
	}
}

func TestParseFindsTheOneValueMeant(t *testing.T) {
	s := mustNew(t, Choice("c", "Adam", "1.10", "a", "A", "010", "10"))
	for text, want := range map[string]float64{"Adam": 0, " adam ": 0, "1.1": 1, "a": 2, "A": 3, "10": 5, "10.0": -1, "Adan": -1} {
		if got, err := s.Parse(0, text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
}

func anyParameter(t *rapid.T, name string) Parameter {
	low := float64(rapid.IntRange(-5000, 5000).Draw(t, "low"))
	width := float64(rapid.IntRange(0, 100_000).Draw(t, "width"))
	unit := math.Pow10(rapid.IntRange(-12, 9).Draw(t, "exponent"))
	return rapid.SampledFrom([]Parameter{
		Float(name, low*unit, (low+width)*unit),
		LogFloat(name, unit, unit*(1+width)),
		Stepped(name, low/100, (low+width+7)/100, 0.07),
		Int(name, int(low), int(low+width)),
		{Name: name, Type: TypeInt, Low: 1 + math.Abs(low), High: 1 + math.Abs(low) + width, Log: true},
		Ordinal(name, "0.5", "-3", "1e4", "12"),
		Ordinal(name, "low", "high"),
		Choice(name, "a", "b", "c"),
	}).Draw(t, "parameter")
}

func TestEncodingProperties(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		s := mustNew(t, Choice("on", "true", "false"), anyParameter(rt, "a"), when("on", anyParameter(rt, "b")))
		points := s.NewPoints(1)
		s.Add(&points, rapid.SliceOfN(rapid.Float64Range(-0.5, 2.5), 3, 3).Draw(rt, "point"))
		setting := s.Decode(points.Data)
		again := s.Encode(setting)
		if !slices.Equal(again.Inactive, points.Inactive) {
			rt.Fatalf("the inactive marks %v came back as %v", points.Inactive, again.Inactive)
		}
		for j, v := range setting {
			if !(math.Abs(again.Data[j]-points.Data[j]) <= 1e-9) {
				rt.Fatalf("the coordinate %v came back as %v", points.Data[j], again.Data[j])
			}
			if math.IsNaN(v) {
				continue
			}
			if read, err := s.Parse(j, s.Format(j, v)); !s.Contains(j, v) || err != nil || read != v {
				rt.Fatalf("%v, legal %t, is written %q and read as %v, %v", v, s.Contains(j, v), s.Format(j, v), read, err)
			}
		}
	})
}

func TestOutOfRangeValuesKeepTheirOrder(t *testing.T) {
	s := mustNew(t, Ordinal("o", "64", "128", "512"), Int("i", 64, 512), LogFloat("l", 64, 512))
	points := s.Encode(Setting{8, 8, 8}, Setting{64, 64, 64}, Setting{200.5, 200.5, 200.5}, Setting{512, 512, 512}, Setting{2e3, 2e3, 2e3})
	for i := points.Dim; i < len(points.Data); i++ {
		if points.Data[i] <= points.Data[i-points.Dim] {
			t.Fatalf("the points do not increase: %s", fmt.Sprint(points.Data))
		}
	}
}
