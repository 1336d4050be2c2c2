package benchmarks

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core/space"
)

const clean = `solvent,dose,yield
water,0.5,10
water,0.5,31
oil,0.5,25.5
oil,2,3
water,2,
`

var yield = []Objective{{Name: "yield", Maximize: true}}

func writeFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTable(t *testing.T) {
	path := writeFile(t, clean)
	table := must(ReadTable(path, nil, yield))
	want := []space.Parameter{space.Float("dose", 0.5, 2), space.Choice("solvent", "oil", "water")}
	if got := table.Space.Parameters(); !reflect.DeepEqual(got, want) {
		t.Errorf("the parameters are %v, want %v", got, want)
	}
	var values []float64
	for _, setting := range table.Space.Candidates() {
		values = append(values, valueAt(t, table.Problem, setting))
	}
	if got := fmt.Sprint(values, *table.Optimum); got != "[25.5 20.5 3 NaN] {25.5 [[0.5 0]] false}" {
		t.Errorf("the values and the optimum are %s", got)
	}
	if regret, known := table.Regret(20.5); regret != 5 || !known {
		t.Errorf("the regret is %v, want 5", regret)
	}
	if regret, _ := must(ReadTable(path, nil, []Objective{{Name: "yield"}})).Regret(20.5); regret != 17.5 {
		t.Errorf("when minimising, the regret is %v, want 17.5", regret)
	}
	_, err := table.Evaluate(t.Context(), space.Setting{1, 0}, 0)
	wantError(t, err, "no row")
}

func TestTableDigestSeesOnlyTheData(t *testing.T) {
	want := must(ReadTable(writeFile(t, clean), nil, yield)).Digest
	for text, same := range map[string]bool{
		"\ufeffRun 7\r\n\r\nYield;dose;solvent\r\n3;2,0;oil\r\n31;0,5;water\r\nNA;2;water\r\n25,5;0,50; oil\r\n10;0,5;water\r\n": true,
		strings.ReplaceAll(clean, ",", "\t"):     true,
		strings.Replace(clean, "31", "32", 1):    false,
		strings.ReplaceAll(clean, "oil", "gas"):  false,
		strings.Replace(clean, "dose", "amt", 1): false,
	} {
		if got := must(ReadTable(writeFile(t, text), nil, yield)).Digest; (got == want) != same {
			t.Errorf("%q: the digest is the same: %v, want %v", text, got == want, same)
		}
	}
}

func TestTableColumnTypes(t *testing.T) {
	for cells, want := range map[string]string{
		"1 2 3 4 5 6 7 8":                    "ordinal",
		"1 2 3 4 5 6 7 8 9":                  "float",
		"4 8 none":                           "choice",
		"1:2 1:3":                            "choice",
		"NA K Li":                            "choice",
		"1 2 NA":                             "has no value",
		"1 2 3 4 5 6 7 8 9 1O":               `"1O" is not a finite number`,
		`"1,234" "2,345"`:                    "could mean",
		"5% 10%":                             "percentage",
		`a b ""`:                             "has no value",
		"-0 0 0.0 1e0 1 +1 1.00 2 3 4 5 6 7": "ordinal",
	} {
		text := "x,yield\n" + strings.Join(strings.Fields(cells), ",1\n") + ",1\n"
		table, err := ReadTable(writeFile(t, text), nil, yield)
		if err != nil {
			wantError(t, err, want)
		} else if got := table.Space.Parameters()[0].Type; string(got) != want {
			t.Errorf("%s gives type %s, want %s", cells, got, want)
		}
	}
}

func TestBadTables(t *testing.T) {
	for _, test := range []struct {
		text, want string
		inputs     []string
	}{
		{clean, "solvent", []string{"solvant"}},
		{clean, "named twice", []string{"dose", "yield"}},
		{"x,yield\n", "no rows", nil},
		{"yield\n1\n", "no column besides", nil},
		{"x,yield\n1,\n", "no row has a value", nil},
		{"x,yield\n1,high\n", "not a finite number", nil},
	} {
		_, err := ReadTable(writeFile(t, test.text), test.inputs, yield)
		wantError(t, err, test.want)
	}
}

// The expected figures come from grouping the rows with Python's csv module.
func TestLaboratoryTables(t *testing.T) {
	for _, test := range []struct {
		file       string
		inputs     []string
		objective  Objective
		candidates int
		best       float64
	}{
		{"direct_arylation", []string{"Base_SMILES", "Ligand_SMILES", "Solvent_SMILES", "Concentration", "Temp_C"}, yield[0], 1728, 100.0},
		{"crossed_barrel", nil, Objective{Name: "toughness", Maximize: true}, 600, 46.711404976666664},
		{"p3ht", nil, Objective{Name: "Conductivity (measured) (S/cm)", Maximize: true}, 178, 838.31},
		{"perovskite", nil, Objective{Name: "Instability index", Maximize: false}, 94, 27122.0},
	} {
		table := must(ReadTable(sharedFile(t, "lab/"+test.file+".csv"), test.inputs, []Objective{test.objective}))
		if n := len(table.Space.Candidates()); n != test.candidates || math.Abs(table.Optimum.Value/test.best-1) > 1e-14 {
			t.Errorf("%s has %d candidates and the optimum %v, want %d and %v", test.file, n, table.Optimum.Value, test.candidates, test.best)
		}
		for _, setting := range table.Space.Candidates() {
			if math.IsNaN(valueAt(t, table.Problem, setting)) {
				t.Errorf("%s fails at %v", test.file, setting)
			}
		}
	}
}

func TestAColumnWithTwoValuesIsSeenAsZeroAndOne(t *testing.T) {
	table := must(ReadTable(writeFile(t, "a,b,c,d,yield\n0,0,1,20,1\n1,0,1,80,2\n"), nil, yield))
	if got := table.Space.Encode(table.Space.Candidates()...).Data; !reflect.DeepEqual(got, []float64{0, 0, 1, 0, 1, 0, 1, 1}) {
		t.Errorf("a method sees %v", got)
	}
}

const curves = `lr,epoch,yield,seconds
0.001,1,90,2
0.001,4,20,8
0.001,16,30,32
0.01,1,10,3
0.01,4,40,12
0.01,16,50,48
1,1,5,1
`

func TestTableWithLogFidelityAndCost(t *testing.T) {
	columns := Columns{Objectives: yield, Log: []string{"lr"}, Fidelity: "epoch", Cost: "seconds"}
	table := must(columns.Read(writeFile(t, curves)))
	want := []space.Parameter{space.LogFloat("lr", 0.001, 1), {Name: "epoch", Type: space.TypeInt, Low: 1, High: 16, Log: true}}
	if got := table.Space.Parameters(); !reflect.DeepEqual(got, want) {
		t.Errorf("the parameters are %v, want %v", got, want)
	}
	if got := fmt.Sprint(table.Space.Candidates(), *table.Optimum); got != "[[0.001 16] [0.01 16] [1 16]] {50 [[0.01 16]] false}" {
		t.Errorf("the candidates and the optimum are %s", got)
	}
	for setting, want := range map[[2]float64]string{{0.001, 1}: "[90] 2", {0.01, 4}: "[40] 12", {0.01, 15}: "[40] 12", {0.01, 16}: "[50] 48", {1, 16}: "[] 0"} {
		if result := must(table.Evaluate(t.Context(), setting[:], 0)); fmt.Sprint(result.Value, result.Cost) != want {
			t.Errorf("%v gives %+v, want %s", setting, result, want)
		}
	}
	if columns.Log = nil; must(columns.Read(writeFile(t, curves))).Digest == table.Digest {
		t.Error("the digest ignores the scale")
	}
	columns.Objectives = append(columns.Objectives, Objective{Name: "seconds"})
	if result := must(must(columns.Read(writeFile(t, curves))).Evaluate(t.Context(), space.Setting{0.01, 4}, 0)); fmt.Sprint(result.Value, result.Cost) != "[40 12] 12" {
		t.Errorf("with the cost as an objective, got %+v", result)
	}
}

func TestBadColumns(t *testing.T) {
	for _, test := range []struct {
		text, want string
		columns    Columns
	}{
		{curves, `did you mean "epoch"`, Columns{Log: []string{"epochs"}}},
		{curves, "named twice", Columns{Fidelity: "epoch", Cost: "epoch"}},
		{curves + "1,0,5,1\n", "must be above 0", Columns{Fidelity: "epoch"}},
		{curves + "1,4,5,\n", "needs a cost", Columns{Cost: "seconds"}},
		{curves + "1,64,,1\n", "at the highest fidelity", Columns{Fidelity: "epoch"}},
		{"x,epoch,yield\n1,3,1\n2,3,1\n", "none to choose", Columns{Fidelity: "epoch"}},
		{clean, "water", Columns{Log: []string{"solvent"}}},
	} {
		test.columns.Objectives = yield
		_, err := test.columns.Read(writeFile(t, test.text))
		wantError(t, err, test.want)
	}
}
