package output

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func printed(t *testing.T, r Records, format Format) string {
	t.Helper()
	var text strings.Builder
	if err := r.Write(&text, format); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestFormats(t *testing.T) {
	r := Records{Columns: []Column{{Name: "trial"}, {Name: "word", Group: "in"}, {Name: "n", Group: "in"}, {Name: "loss", Digits: 3}}}
	r.Add(1, "=1+1", json.Number("1.10"), 0.30000000000000004)
	r.Add(20, "\x1b[2J<b>", nil, math.NaN())
	r.Add(3, "溶媒", json.Number("010"), 12345.0)
	for format, want := range map[Format]string{
		Table: `trial  word             n   loss
    1  =1+1          1.10    0.3
   20  "\x1b[2J<b>"
    3  溶媒           010  12300
`,
		CSV: `trial,word,n,loss
1,'=1+1,1.10,0.30000000000000004
20,"'""\x1b[2J<b>""",,
3,溶媒,010,12345
`,
		JSON: `[
  {"trial": 1, "in": {"word": "=1+1", "n": 1.10}, "loss": 0.30000000000000004},
  {"trial": 20, "in": {"word": "\u001b[2J<b>"}, "loss": null},
  {"trial": 3, "in": {"word": "溶媒", "n": 10}, "loss": 12345}
]
`,
	} {
		if got := printed(t, r, format); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", format, got, want)
		}
	}
}

func TestNoRows(t *testing.T) {
	for format, want := range map[Format]string{Table: "a  b\n", CSV: "a,b\n", JSON: "[]\n"} {
		if got := printed(t, Records{Columns: Columns("a", "b")}, format); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestJSONKeepsEveryBit(t *testing.T) {
	for _, x := range []float64{5e-324, 1e308, math.MaxFloat64, math.Nextafter(1, 2)} {
		var got []struct{ X float64 }
		text := printed(t, Records{Columns: []Column{{Name: "x", Digits: 2}}, Rows: [][]any{{x}}}, JSON)
		if err := json.Unmarshal([]byte(text), &got); err != nil || got[0].X != x {
			t.Errorf("%v came back from %s as %v, %v", x, text, got, err)
		}
	}
}

func TestFlag(t *testing.T) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	format := Flag(flags)
	if err := flags.Set("format", "xml"); err == nil || *format != Table {
		t.Errorf("xml gave %v, %v", *format, err)
	}
	if err := flags.Set("format", "CSV"); err != nil || *format != CSV {
		t.Errorf("CSV gave %v, %v", *format, err)
	}
}
