package sheet

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var runs = Columns{Required: []string{"base", "temp (°C)", "yield"}, Optional: []string{"yield_se"}}

const clean = "base,temp (°C),yield\nKOAc,105,5.47\nCs2CO3,-20.5,\n"

// describe reads a file of runs and prints its columns.
func describe(text string) (string, error) {
	t, err := Parse("f", []byte(text), runs)
	if err != nil {
		return "", err
	}
	temp, err1 := t.Numbers("temp (°C)")
	yield, err2 := t.Numbers("yield")
	return fmt.Sprint(t.Text("base"), temp, yield), errors.Join(err1, err2)
}

func variants() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	return map[string]string{
		"clean":           clean,
		"BOM":             "\ufeff" + clean,
		"UTF-16 tabs":     utf16,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"pipes":           strings.ReplaceAll(clean, ",", " | "),
		"decimal commas":  strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"sep line":        "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"titles":          "Yield\n\"Big\" runs; May, 2024\n,,\n\n" + clean,
		"fenced":          "```csv\n" + clean + "```\n",
		"blank rows":      strings.ReplaceAll(clean, "\n", "\n\n , ,\n"),
		"trailing commas": strings.ReplaceAll(clean, "\n", ",,\n"),
		"only on rows":    "base,temp (°C),yield\nKOAc,105,5.47,\nCs2CO3,-20.5,,\n",
		"short row":       strings.TrimSuffix(clean, ",\n"),
		"shuffled":        ",YIELD ,note, Temp  （°c）,Base\n0,5.47,\"a,\nb\",105,KOAc\n1,#N/A,,−20.5,Cs2CO3\n",
		"padded quotes":   "\"base\" , \"temp (°C)\" , \"yield\" \n \"KOAc\" , 105 , 5.47\n\" Cs2CO3\",-20.5,NA",
		"inch mark":       "base,temp (°C),yield,note\nKOAc,105,5.47,5\" flask\nCs2CO3,-20.5,,\n",
		"margin notes":    "base,temp (°C),yield,,\nKOAc,105,5.47,,redo\nCs2CO3,-20.5,,,\n,,,,ask\n",
		"joined files":    "base,temp (°C),yield\nKOAc,105,5.47\n\ufeffBase,temp (°C),yield\nCs2CO3,-20.5,\n",
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range variants() {
		if got, err := describe(text); err != nil || got != "[KOAc Cs2CO3] [105 -20.5] [5.47 NaN]" {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	const head = "base,temp (°C),yield\n"
	for _, test := range [][2]string{
		{" \n\n", "f: the file is empty"},
		{"Runs\nbase;temp (°C);yielt\n", `f:2: no column is named "yield"; rename "yielt"`},
		{"base,temp (°C)\n", `f:1: no column is named "yield"; this row has "base, temp (°C)"`},
		{"base,temp (°C),Yield,YIELD\n", `f:1: columns 3 and 4 are both named "yield"`},
		{"base,temp (°C),yield,yield\n", `f:1: columns 3 and 4 are both named "yield"`},
		{head + "a,1,5,2\n", "f:2: the row has 4 cells and the header has 3"},
		{head + "a,1,5,\nb,2,\n", "f:2: the row has 4 cells and the header has 3"},
		{head + "\"a,1,2\nb,1,2\n", "f:2: a quote is unclosed"},
		{head + "\"a\nb\",1,2\n\nc,1,about 2\n", `f:5: yield: "about 2" is not a finite number`},
		{head + "a,1,12%\n", `f:2: yield: "12%" could mean a percentage or a fraction`},
		{"run," + head + "1,a,1,2\nTotal,,1,2\n", `f:3: the row "Total" looks like a summary`},
		{head + "\xe9,1,2\n", "f:2: the text is not UTF-8"},
		{"PK\x03\x04\x14\x00", "f: the file is a workbook"},
		{head + strings.Repeat("\n", MaxRows), "f: the file has more than the limit of 2000000 rows"},
		{strings.Repeat("x", MaxRowSize+1), "f:1: the row is longer than the limit"},
		{strings.Repeat("x,", MaxColumns) + head, "f:1: the file has more than the limit of 16384 columns"},
		{strings.Repeat("x,", 1000) + head + strings.Repeat("a\n", 50_000), "f: the file has more than the limit of 50000000 cells"},
	} {
		_, err := describe(test[0])
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), test[1]) {
			t.Errorf("%.60q:\n got %v\nwant %s", test[0], err, test[1])
		}
	}
}

func TestColumns(t *testing.T) {
	for _, test := range []struct {
		text string
		want Columns
		got  string // names, ignored names and rows, or the error
	}{
		{"t,T,x\n1,2,3", Columns{Required: []string{"T", "t"}}, "[t T] [x] 1"},
		{"Y,y\n", Columns{Required: []string{"y"}}, "[y] [Y] 0"},
		{"Y SE,y\n", Columns{Optional: []string{"y_se", "z"}}, "[y_se] [y] 0"},
		{"y\nx,y\n1,2", Columns{Required: []string{"y"}}, "[y] [x] 1"},
		{",a,Y,A\n0,1,2,3", Columns{Required: []string{"y"}, All: true}, "[a y A] [] 1"},
		{"Title\n# by a, b, c\na;b\n1,5;2,5", Columns{All: true}, "[a b] [] 1"},
		{"pool,y\nmax,1\nmean,2", Columns{All: true}, "[pool y] [] 2"},
		{"AB\n", Columns{Required: []string{"ab", "Ab"}}, `f:1: the column "AB" could be "ab" or "Ab"; spell it exactly`},
		{"a,b\n", Columns{Optional: []string{"y"}}, `f:1: no column is named "y"; this row has "a, b"`},
	} {
		table, err := Parse("f", []byte(test.text), test.want)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(table.Names(), table.Ignored(), table.Len())
		}
		if got != test.got {
			t.Errorf("%q: got %s, want %s", test.text, got, test.got)
		}
	}
}

func TestMatch(t *testing.T) {
	names := []string{"Co", "CO", "café au lait"}
	for text, want := range map[string]int{"CO": 1, "co": -1, "Cafe\u0301  au_lait": 2, "tea": -1} {
		if got := Match(text, names); got != want {
			t.Errorf("Match(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	// Each is a header and rows, with a slash for a line end. Column x is read.
	for text, want := range map[string]string{
		"x/.98/1E-05/+3/−2/5./NaN":      "[0.98 1e-05 3 -2 5 NaN]",
		"x/1,5/1,234/,5/1,5e3":          "[1.5 1.234 0.5 1500]",
		"x/0,123/1,234":                 "[0.123 1.234]",
		"x/1,234/12.5":                  "[1234 12.5]",
		"x/1,234/1,234,567":             "[1234 1.234567e+06]",
		"x/1.234/2.345":                 "[1.234 2.345]",
		"x/1.234/1.234,5":               "[1234 1234.5]",
		"x/1\u00a0234,5/1'234.5/12 000": "[1234.5 1234.5 12000]",
		"x;y/1.234e-5;0,5":              "[1.234e-05]",
		"x;y/1,234;0,5":                 "[1.234]",
		"x;y/1.234;0.5":                 "[1.234]",
		`x,y/"1,234",0.5`:               "[1234]",
		"x/-1,234/7":                    `f:2: x: "-1,234" could mean -1.234 or -1234`,
		"x;y/1.234;0,5":                 `f:2: x: "1.234" could mean 1.234 or 1234`,
		"x\ty/1.234\t0,5":               `f:2: x: "1.234" could mean`,
		"x;y/1.234;7":                   `f:2: x: "1.234" could mean`,
		"x;y/1,234;0.5":                 `f:2: x: "1,234" could mean`,
		"x/2,5/1.234":                   `f:3: x: "1.234" could mean`,
		"x/2,5/2.5/1,234":               `f:4: x: "1,234" could mean`,
	} {
		if got := readColumn(t, strings.ReplaceAll(text, "/", "\n"), "x"); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	for _, cell := range []string{"inf", "1e999", "0x10", "1_000", "1,23,4", "1.2.3", "1 2", "1.5,2", "1,234 567", "(3)", "3-", "-", "10²", "#DIV/0!", "%"} {
		if got := readColumn(t, "x\n"+cell, "x"); !strings.Contains(got, "is not a finite number") {
			t.Errorf("%q: got %s", cell, got)
		}
	}
	if got := readColumn(t, "x\n－２０．５", "x"); got != "[-20.5]" {
		t.Errorf("full-width digits: %s", got)
	}
	if got := readColumn(t, "x (%)\n12%\n1,5 %\n3", "x (%)"); got != "[12 1.5 3]" {
		t.Errorf("percentages: got %s", got)
	}
}

func readColumn(t *testing.T, text, name string) string {
	t.Helper()
	table, err := Parse("f", []byte(text), Columns{Required: []string{name}})
	if err != nil {
		t.Fatal(err)
	}
	values, err := table.Numbers(name)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(values)
}

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.csv")
	_, err := Read(path, runs)
	if _, ok := errors.AsType[*Error](err); !ok || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: got %v", err)
	}
	if err := os.WriteFile(path, []byte("Title\n"+clean), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := Read(path, runs)
	if err != nil {
		t.Fatal(err)
	}
	se, err := table.Numbers("yield_se")
	if table.Has("yield_se") || err != nil || len(se) != 2 || !math.IsNaN(se[1]) || table.Line(1) != 4 {
		t.Errorf("absent column: got %v, %v; line %d", se, err, table.Line(1))
	}
	if err := os.Truncate(path, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, runs); !strings.Contains(fmt.Sprint(err), "limit of 256 MiB") {
		t.Errorf("large file: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range variants() {
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, named bool) {
		want := Columns{All: true}
		if named {
			want = runs
		}
		table, err := Parse("f", []byte(text), want)
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Errorf("error without a place: %v", err)
			}
			return
		}
		for _, name := range table.Names() {
			values, _ := table.Numbers(name)
			if slices.ContainsFunc(values, func(x float64) bool { return math.IsInf(x, 0) }) {
				t.Errorf("%s holds an infinity", name)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	names := strings.Fields("a b c d e f g h i j")
	var text strings.Builder
	w := NewWriter(&text)
	w.Write(names...)
	row := make([]string, len(names))
	for i := range 100_000 {
		for c := range row {
			row[c] = FormatNumber(100 * math.Sin(float64(i*len(row)+c)))
		}
		w.Write(row...)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	data := []byte(text.String())
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		table, err := Parse("f", data, Columns{Required: names})
		if err != nil {
			b.Fatal(err)
		}
		for _, name := range names {
			if _, err := table.Numbers(name); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func TestWordsRefusesALastRowOfTotals(t *testing.T) {
	for rows, refused := range map[string]bool{"a,1\nb,2\nTotal,3\n": true, "a,1\nMean:,1\n": true, "mean,1\nsum,2\nmean,3\n": false} {
		table, err := Parse("pools.csv", []byte("pool,y\n"+rows), Columns{Required: []string{"pool", "y"}})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := table.Words("pool"); (err != nil) != refused {
			t.Errorf("%q gives %v", rows, err)
		}
	}
}
