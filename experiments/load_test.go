package experiments

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
)

func TestMistakes(t *testing.T) {
	l := newLab(t).withPlugin()
	l.write("t.csv", "a,y,z\n1,2,0\n2,x,0\n")
	l.write("flat.csv", "a,y,z\n1,2,0\n2,2,1\n")
	l.write("manual.yaml", "parameters: {x: {type: int, low: 1, high: 3}}\nobjectives: {y: minimize}\n")
	valid := []string{"seeds: 2", "budget: 10", "problems: [branin]", "methods: {default: {}}", ""}
	for _, c := range []struct {
		line       int
		text, want string
	}{
		{1, "seeds: 0", "seeds"},
		{1, "seeds: {from: -1, count: 2}", "seeds.from"},
		{1, "seeds: [1, 2]", "list"},
		{1, "seed: 2", `did you mean "seeds"`},
		{2, "budget: 10.7", "10.7"},
		{5, "initial: 11", "11 starting points are more than the budget of 10"},
		{5, "batch: 11", "a batch of 11 is more than the budget of 10"},
		{3, "problems: []", "must not be empty"},
		{3, "problems: [brannin]", `did you mean "branin"`},
		{3, "problems: [t.csv]", "a path needs one of the keys table"},
		{3, "problems: [{functioon: branin}]", `did you mean "function"`},
		{3, "problems: [{tabel: t.csv}]", `did you mean "table"`},
		{3, "problems: [{dim: 3}]", "needs one of the keys"},
		{3, "problems: [{function: branin, inputs: [a]}]", `unknown key "inputs"`},
		{3, "problems: [{function: branin, dim: 3}]", "must be 2, not 3"},
		{3, "problems: [{function: ackley, dim: 1e9}]", "must be 1 to 2000"},
		{3, "problems: [{function: ackley, bounds: [3, 1]}]", "the bounds of ackley"},
		{3, "problems: [{function: ackley, bounds: [0, .nan]}]", ".nan"},
		{3, "problems: [{function: ackley, bounds: [1, 2], shift: true}]", "cannot shift"},
		{3, "problems: [{function: ackley, landscape: 1}]", "no effect without"},
		{3, "problems: [{function: branin, embed: 1}]", "cannot embed"},
		{3, "problems: [{function: branin, noise: -1}]", "noise"},
		{3, "problems: [{function: branin, noise: {sd: 1, iqr: 1}}]", "either sd or iqr"},
		{3, "problems: [ackley, {function: ackley, dim: 3}]", `two problems are named "ackley"`},
		{3, `problems: [{function: branin, name: "a\tb"}]`, "cannot be printed"},
		{3, "problems: [{table: absent.csv, objectives: {y: minimize}}]", "absent.csv"},
		{3, "problems: [{table: t.csv}]", "needs its objective"},
		{3, "problems: [{table: t.csv, objectives: {y: minimize}}]", "t.csv:3"},
		{3, "problems: [{table: t.csv, objectives: {y: up}}]", "maximize"},
		{3, "problems: [{table: flat.csv, objectives: {y: {goal: minimize, reference: 3}}}]", "single objective"},
		{3, "problems: [{function: zdt1, shift: true}]", "no one setting is the optimum"},
		{3, "problems: [{function: zdt1, noise: [1, 2, 3]}]", "3 deviations for 2 objectives"},
		{3, "problems: [{function: dtlz2, num_objectives: 9, dim: 12}]", "must be 2 to 8"},
		{3, "problems: [{function: branin, fidelity: {high: 9}}]", "has no fidelity"},
		{3, "problems: [{function: branin_mf, fidelity: {low: 9, high: 3}}]", "not from 9 to 3"},
		{3, "problems: [{function: branin, cost_ratio: 1}]", "cost_ratio"},
		{3, "problems: [{function: branin, cost: 0}]", "cost"},
		{3, "problems: [{function: branin, prior: god}]", `did you mean "good"`},
		{3, "problems: [{function: branin, prior: {confidence: high}}]", "give either a center"},
		{3, "problems: [{function: branin, prior: {kind: good, center: [1, 2]}}]", "give either a center"},
		{3, "problems: [{function: branin_mf, prior: {center: [1, 2, 81]}}]", "each of the 2 inputs"},
		{3, "problems: [{function: branin, prior: {center: [1, 20]}}]", "x2=20 lies outside 0 to 15"},
		{3, "problems: [{function: hartmann6_mixed, prior: {center: [1, 1, a, z, 0, 0]}}]", `x4: "z"`},
		{3, "problems: [{function: ackley, bounds: [1, 2], prior: good}]", "not known; give a center"},
		{3, "problems: [{function: zdt1, prior: wrong}]", "no one setting is the worst"},
		{3, "problems: [{plugin: $PLUGIN, name: bowl, prior: wrong}]", "for functions and tables"},
		{5, "workers: 2\nbatch: 2", "either workers or batch"},
		{3, "problems: [{table: flat.csv, objectives: {y: minimize}, noise: {iqr: 0.1}}]", "range is 0"},
		{3, "problems: [{study: manual.yaml}]", "has no command"},
		{3, "problems: [{plugin: absent}]", "absent"},
		{3, "problems: [{plugin: $PLUGIN}]", "more than one problem"},
		{3, "problems: [{plugin: $PLUGIN, name: bowl, shfit: 1}]", `did you mean "shift"`},
		{3, "problems: [{plugin: $PLUGIN, name: bowl, noise: {iqr: 0.1}}]", "give a standard deviation"},
		{4, "methods: {}", "nothing to compare"},
		{4, "methods: {a: {}, a: {}}", "already given"},
		{4, `methods: {" ": {}}`, "must not be empty"},
		{4, "methods: {a: {surrogate: gpp}}", `did you mean "gp"`},
		{4, "methods: {a: {acquisition: {name: ucb, beta: -1}}}", "beta"},
		{4, "methods: {a: {schedule: hyperband}}", "no effect without a fidelity"},
		{5, "matrix: {surrogate: [gp]}", `"acquisition" is missing`},
		{5, "matrix: {surrogate: [gp, {name: gp, kernel: rbf}], acquisition: [eii]}", `did you mean "ei"`},
		{5, "matrix: {surrogate: gp, acquisition: [ei, ei]}", `two methods are named "gp+ei"`},
	} {
		lines := slices.Clone(valid)
		lines[c.line-1] = c.text
		_, err := l.load(strings.Join(lines, "\n"))
		mistake, ok := errors.AsType[*yamlfile.Error](err)
		if !ok || mistake.Line != c.line || filepath.Base(mistake.File) != "e.yaml" || !strings.Contains(mistake.Error(), c.want) || strings.Count(err.Error(), "e.yaml:") != 1 {
			t.Errorf("%s: got %v, want one mistake on line %d with %q", c.text, err, c.line, c.want)
		}
	}
}

func TestMistakesComeTogether(t *testing.T) {
	l := newLab(t)
	_, err := l.load("seeds: 1\nproblems:\n- branin\n- brannin\nmethods:\n  a: {surrogate: gpp}\n")
	l.mentions(err.Error(), `"budget" is missing`, "e.yaml:4: ", "e.yaml:6: ")
}

func TestMethodThatCannotHandleAProblemIsRefused(t *testing.T) {
	l := newLab(t).withPlugin()
	_, err := l.load(`{seeds: 1, budget: 5, problems: [gramacy, branin, zdt1],
  methods: {a: {acquisition: ei}, b: {optimizer: {plugin: $PLUGIN, name: walker}}}}`)
	if _, ok := errors.AsType[*yamlfile.Error](err); !ok {
		t.Fatalf("got %v, want mistakes in the file", err)
	}
	l.mentions(err.Error(), `"objectives"`, "(on the problem zdt1)", `"constraints"`, "(on the problem gramacy)")
}

func TestLimits(t *testing.T) {
	l := newLab(t)
	many := "[" + strings.Repeat("gp, ", 2000) + "]"
	for text, want := range map[string]string{
		"{seeds: 100000, budget: 9, problems: [branin, levy, ackley], methods: {a: {}}}":                        "300000 runs are more",
		"{seeds: 1000, budget: 100000, problems: [branin], methods: {a: {}}}":                                   "100000000 evaluations",
		"{seeds: 1000, cost: 30000, problems: [branin_mf], methods: {a: {}}}":                                   "up to 30000000 evaluations",
		"{seeds: 1, budget: 9, problems: " + many + ", methods: {a: {}}}":                                       "2000 problems are more",
		"{seeds: 1, budget: 9, problems: [levy], matrix: {surrogate: " + many + ", acquisition: " + many + "}}": "4000000 methods are more",
		"{seeds: 1, budget: 9, problems: [levy], methods: {" + strings.Repeat("n", maxName+1) + ": {}}}":        "longer than the limit",
	} {
		if _, err := l.load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMatrixNames(t *testing.T) {
	l := newLab(t)
	e, err := l.load(`{seeds: 1, budget: 5, problems: [branin], methods: {mine: {}},
  matrix: {surrogate: [gp, {name: gp, kernel: rbf}], acquisition: [ei, {name: ucb, beta: 9}]}}`)
	l.check(err)
	var names []string
	for _, m := range e.methods {
		names = append(names, m.Name)
	}
	if want := []string{"mine", "gp+ei", "gp+ucb(beta=9)", "gp(kernel=rbf)+ei", "gp(kernel=rbf)+ucb(beta=9)"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	l.mentions(string(e.methods[4].Record), `"kernel":"rbf"`, `"beta":9`)
}

// TestShippedSuitesLoad puts built-ins in place of the plugins, which need Python, and of the data that users provide.
func TestShippedSuitesLoad(t *testing.T) {
	l := newLab(t)
	paths, err := filepath.Glob("*.yaml")
	if len(paths) == 0 {
		t.Fatal("no suites", err)
	}
	optimizers, problems := regexp.MustCompile(`optimizer: \{plugin: [^}]*\}`), regexp.MustCompile(`- \{plugin: [^,}]*`)
	withData := regexp.MustCompile(`- \{(?:plugin: .*instance: (\d+), data: |table: data/lab/(\w+)).*`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		l.check(err)
		text = withData.ReplaceAll(text, []byte("- {function: branin, name: p$1$2}"))
		text = problems.ReplaceAll(optimizers.ReplaceAll(text, []byte("optimizer: random")), []byte("- {function: branin"))
		if _, err := l.load(string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestYardstickHasThePeersProblems(t *testing.T) {
	catalog := host.NewCatalog(io.Discard, method.Builtins()...)
	defer catalog.Close()
	e, err := Load(t.Context(), "yardstick.yaml", catalog)
	if err != nil {
		t.Fatal(err)
	}
	want := []struct {
		name        string
		dim, budget int
		optimum     float64
	}{
		{"branin", 2, 50, 0.39788735772973816}, {"six_hump_camel", 2, 50, -1.0316284534898774}, {"goldstein_price", 2, 50, 3},
		{"hartmann3", 3, 50, -3.862779787332663}, {"rosenbrock4", 4, 100, 0}, {"styblinski_tang4", 4, 100, -39.16616570377141 * 4},
		{"ackley5", 5, 100, 0}, {"michalewicz5", 5, 100, -4.687658179088148}, {"hartmann6", 6, 100, -3.3223680114155147}, {"levy8", 8, 100, 0},
	}
	for i, w := range want {
		if p := e.problems[i]; p.Name != w.name || p.Dim != w.dim || p.Budget != w.budget || p.Optimum == nil || math.Abs(*p.Optimum-w.optimum) > 1e-12 {
			t.Errorf("got %+v, want %+v", p.Problem, w)
		}
	}
}

func TestDefinitionHasASchema(t *testing.T) {
	text, err := yamlfile.Schema("experiment", Definition{})
	if err != nil || !json.Valid(text) {
		t.Fatal(err)
	}
	newLab(t).mentions(string(text), `"seeds"`, `"matrix"`, `"function"`, `"table"`, `"plugin"`, `"study"`, `"iqr"`)
}
