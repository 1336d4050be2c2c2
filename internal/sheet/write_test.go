package sheet

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGuard(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+x": "'+x", "-x": "'-x", "@x": "'@x", "-1+1": "'-1+1", "'=1": "''=1", "1,2": "'1,2",
		"\t=1": `'"\t=1"`, "a;=1": `'"a\x3b=1"`,
		"-0.5": "-0.5", "-7.5e-05": "-7.5e-05", "'tis": "'tis", "010": "010", "a;b": "a;b", "": "",
	} {
		if got := guard(text); got != want {
			t.Errorf("guard(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFormatNumber(t *testing.T) {
	for want, x := range map[string]float64{
		"0": 0, "-0.5": -0.5, "0.0001": 1e-4, "1e-05": 1e-5, "123456789": 123456789, "1e+15": 1e15,
		"0.30000000000000004": math.Nextafter(0.3, 1), "5e-324": 5e-324, "1e+308": 1e308, "NaN": math.NaN(), "Inf": math.Inf(1),
	} {
		if got := FormatNumber(x); got != want {
			t.Errorf("FormatNumber(%g) = %s, want %s", x, got, want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"'", `"`, "=", "-", "1", ",", ";", " ", "\r", "\n", "\t", "\x00", "\xff", "\ufeff", `\`, `" a"`, "1,2",
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{
		math.Nextafter(0.3, 1), 5e-324, 1e308, 1.234, math.Copysign(0, -1),
	}))
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(text).Draw(t, "texts")
		numbers := rapid.SliceOfN(number, len(texts), len(texts)).Draw(t, "numbers")
		var file bytes.Buffer
		w := NewWriter(&file)
		w.Write("=text", "x")
		for i := range texts {
			w.Write(texts[i], FormatNumber(numbers[i]))
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		table, err := Parse("f", file.Bytes(), Columns{Required: []string{"=text", "x"}})
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Text("=text"); !slices.Equal(got, texts) {
			t.Errorf("got %q", got)
		}
		got, err := table.Numbers("x")
		if err != nil || !slices.EqualFunc(got, numbers, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestFlushReportsAnEarlierFailure(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	w := NewWriter(closed)
	w.Write(strings.Repeat("x", 1<<16))
	if err := w.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
