package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

type testFile struct {
	Node
	Seed       *uint64        `yaml:"seed"`
	Budget     int            `yaml:"budget" min:"1" max:"1e6" doc:"Trials."`
	Noisy      bool           `yaml:"noisy"`
	Timeout    time.Duration  `yaml:"timeout" above:"0"`
	Command    []string       `yaml:"command"`
	Parameters Map[parameter] `yaml:"parameters"`
	Objectives Map[objective] `yaml:"objectives"`
	Problems   []problem      `yaml:"problems"`
	method
}

type method struct {
	Surrogate component `yaml:"surrogate"`
}

type parameter struct {
	Low    float64  `yaml:"low"`
	High   float64  `yaml:"high"`
	Values []string `yaml:"values"`
	When   string   `yaml:"when"`
}

type objective struct {
	Goal string `yaml:"goal,short,required" enum:"minimize,maximize"`
}

type problem struct {
	Node
	Function string       `yaml:"function,short,required"`
	Dim      int          `yaml:"dim"`
	Bounds   [][2]float64 `yaml:"bounds,single"`
}

func (p *problem) SetDefaults() { p.Dim = 2 }

type component struct {
	Node
	Name    string    `yaml:"name,short"`
	Options Map[Node] `yaml:",rest"`
}

const sample = `seed: 18446744073709551615
noisy: yes
timeout: 1d2h
command: [run, "{lr}", 010]
parameters:
  lr: &range {low: 1e-5, high: .5}
  T: {<<: *range, HIGH: 1_000}
  t:
    values: [1.10, no, 010, 2024-01-01, null, ~, "", $(x), é]
objectives:
  loss: Minimize
  gain: {goal: maximize}
problems:
  - branin
  - {function: ackley, dim: 010, bounds: [-15, 30]}
  - function: levy
    bounds: [[0,1], [2, 3]]
surrogate: {name: gp, kernel: rbf,
  restarts: 2.5}
`

func parse(text string) (testFile, error) {
	f := testFile{Budget: 50}
	err := Parse("f", []byte(text), &f)
	return f, err
}

func TestSampleAsPeopleSaveIt(t *testing.T) {
	const want = `{"Seed":18446744073709551615,"Budget":50,"Noisy":true,"Timeout":93600000000000,` +
		`"Command":["run","{lr}","010"],"Parameters":[` +
		`{"Name":"lr","Value":{"Low":0.00001,"High":0.5,"Values":null,"When":""}},` +
		`{"Name":"T","Value":{"Low":0.00001,"High":1000,"Values":null,"When":""}},` +
		`{"Name":"t","Value":{"Low":0,"High":0,"Values":["1.10","no","010","2024-01-01","null","~","","$(x)","é"],"When":""}}],` +
		`"Objectives":[{"Name":"loss","Value":{"Goal":"minimize"}},{"Name":"gain","Value":{"Goal":"maximize"}}],` +
		`"Problems":[{"Function":"branin","Dim":2,"Bounds":null},{"Function":"ackley","Dim":10,"Bounds":[[-15,30]]},` +
		`{"Function":"levy","Dim":2,"Bounds":[[0,1],[2,3]]}],` +
		`"Surrogate":{"Name":"gp","Options":[{"Name":"kernel","Value":{}},{"Name":"restarts","Value":{}}]}}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"clean":   sample,
		"BOM":     "\ufeff" + sample,
		"UTF-16":  utf16,
		"CRLF":    strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":      strings.ReplaceAll(sample, "\n", "\r"),
		"markers": "---\n" + sample + "---\n",
	} {
		f, err := parse(text)
		if got, _ := json.Marshal(f); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestScalars(t *testing.T) {
	for text, want := range map[string]any{
		"010": 10, "1e3": 1000, "1_000": 1000, "10.0": 10, "−3": -3, `"7"`: 7,
		"9007199254740993": int64(9007199254740993),
		"5e-324":           5e-324, "1e308": 1e308, "-0.0e5": 0.0,
		"OFF": false, "True": true,
		"90s": 90 * time.Second, "1h 30m": 90 * time.Minute, "1.5d": 36 * time.Hour,
		"null": (*int)(nil),
	} {
		got := reflect.New(reflect.TypeOf(want))
		if err := Parse("f", []byte(text), got.Interface()); err != nil || got.Elem().Interface() != want {
			t.Errorf("%s: got %v, %v; want %v", text, got.Elem(), err, want)
		}
	}
}

func TestMergeOrder(t *testing.T) {
	var got Map[Map[int]]
	err := Parse("f", []byte("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}"), &got)
	if text, _ := json.Marshal(got[2].Value); err != nil ||
		string(text) != `[{"Name":"y","Value":1},{"Name":"z","Value":2},{"Name":"x","Value":3}]` {
		t.Errorf("got %s, %v", text, err)
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	return text
}

// faulty holds files with one mistake each, and how its message begins.
var faulty = [][2]string{
	{"noisy: no\nbugdet: 1", `f:2: unknown key "bugdet"; did you mean "budget"?`},
	{"objectives:\n  y: {gaol: minimize}", `f:2: objectives.y: unknown key "gaol"; did you mean "goal"?`},
	{"objectives:\n  y: minimise", `f:2: objectives.y: unknown value "minimise"; did you mean "minimize"?`},
	{"objectives:\n  y:", `f:2: objectives.y: the key "goal" is missing`},
	{"budget: 10.7", `f:1: budget: expected a whole number, found "10.7"`},
	{"budget: 0x10", `f:1: budget: expected a whole number`},
	{"budget:", `f:1: budget: expected a whole number, found nothing`},
	{"budget: 0", `f:1: budget: must be at least 1, found 0`},
	{"budget: 2e6", `f:1: budget: must be at most 1000000, found 2e6`},
	{"budget: 1.000", `f:1: budget: 1.000 could mean 1 or 1000`},
	{"budget: 1,000", `f:1: budget: 1,000 holds a comma`},
	{"seed: -1", `f:1: seed: must be at least 0`},
	{"seed: 1e20", `f:1: seed: 1e20 is out of range`},
	{"noisy: maybe", `f:1: noisy: expected true or false`},
	{"timeout: 90", `f:1: timeout: 90 needs a unit`},
	{"timeout: 0s", `f:1: timeout: must be above 0s`},
	{"timeout: -1h", `f:1: timeout: expected a duration`},
	{"timeout: 1h2d", `f:1: timeout: expected a duration`},
	{"timeout: 200000d", `f:1: timeout: 200000d is out of range`},
	{"parameters: {x: {low: .nan}}", `f:1: parameters.x.low: expected a finite number, found ".nan"`},
	{"parameters: {x: {low: -inf}}", `f:1: parameters.x.low: expected a finite number`},
	{"parameters: {x: {low: 1e999}}", `f:1: parameters.x.low: 1e999 is out of range`},
	{"parameters: {x: {low: 1e-999}}", `f:1: parameters.x.low: 1e-999 is out of range`},
	{"parameters: {x: {low: 0,5, high: 1}}", `f:1: parameters.x.low: 0,5 holds a comma`},
	{"parameters: {x: {values: [0,5, 1]}}", `f:1: parameters.x.values: 0,5 could be one number or two`},
	{"parameters: {x: {values: [1,4-dioxane, water]}}", `f:1: parameters.x.values: the comma in 1,4-dioxane splits it`},
	{"parameters: {x: {values: [Öl,N,N-dimethylformamide]}}", `f:1: parameters.x.values: the comma in N,N-dimethylformamide splits it`},
	{"parameters: {x: {values: [a; b; c]}}", `f:1: parameters.x.values: "a; b; c" is one item`},
	{"parameters: {x: {values: [a，b]}}", `f:1: parameters.x.values: "a，b" is one item`},
	{"parameters: {x: {values: [“a”]}}", `f:1: parameters.x.values: “a” has curly quotes`},
	{"parameters: {“x”: {low: 0}}", `f:1: parameters.“x”: “x” has curly quotes`},
	{"parameters: {x: {low:0}}", `f:1: parameters.x: unknown key "low:0"; put a space after the colon`},
	{"parameters:\n  x:\n    when: ! (a > b)", `f:3: parameters.x.when: YAML reads a leading !`},
	{"parameters:\n  x:\n    when: !a", `f:3: parameters.x.when: YAML reads a leading !`},
	{"parameters:\n  x: {}\n  x: {}", `f:3: parameters.x: this key was already given on line 2`},
	{"parameters:\n  x: &x {lo: 1}\n  y: {<<: *x}", `f:2: parameters.x: unknown key "lo"`},
	{"budget: 1\nBudget: 2", `f:2: Budget: this key was already given on line 1`},
	{"command: run it", `f:1: command: expected a list`},
	{"command: [run, {lr}]", `f:1: command: expected text, found keys and values; put it in quotes, as in "{lr}"`},
	{"command: [run, {{lr}}]", `f:1: command: a key must be a name; put text that holds braces`},
	{"seed: 1\ncommand: [run, --lr={lr}]\nnoisy: no", `f:2: invalid YAML: did not find expected ',' or ']'; close the bracket, and quote`},
	{"command:\n  - a\n  -\n", `f:3: command: item 2 has no value`},
	{"problems: [branin, null]", `f:1: problems: item 2 has no value`},
	{"problems: [{function: f, bounds: [1, 2, 3]}]", `f:1: problems.bounds: expected a list of 2 items, found 3`},
	{"{<<: 1}", `f:1: <<: expected keys and values to merge`},
	{"<<: {seed: 1}\n[a]: 1", `f:2: a key must be a name`},
	{"seed: 1\n---\nseed: 2", `f:2: a second document`},
	{"parameters:\n  x: {}\n\ty: {}\nseed: 1", `f:3: this line is indented with a tab`},
	{"seed: 1\nparameters:\n  w: {}\n  x: {}\n y: {}\nnoisy: no", `f:5: invalid YAML: did not find expected key`},
	{"seed: 1\nbudget:5\nnoisy: no", `f:2: invalid YAML: could not find expected ':'`},
	{"seed: 1\nbudget:\u00a05\nnoisy: no", `f:2: this line holds a no-break space`},
	{"budget:\u00a05\nnoisy: no", `f:1: this line holds a no-break space`},
	{"seed: 1\nbudget: *b\nnoisy: no", `f:2: invalid YAML: unknown anchor`},
	{"command: [\"a]\nseed: 1\n", `f:1: invalid YAML: a quote is never closed`},
	{`command: ["C:\Users"]`, `f:1: invalid YAML: did not find expected hexdecimal number; put text that holds backslashes`},
	{"", `f:1: the file is empty`},
	{"# nothing\n---\n", `f:1: the file is empty`},
	{"- a", `f:1: expected keys and values, found a list; write them as {key: value}, with keys among `},
	{"command: [\xe9]", `f: the file is not UTF-8`},
	{"a: &a [*a]", `f:1: lists and mappings are nested beyond`},
	{"a: &a {<<: *a}", `f:1: lists and mappings are nested beyond`},
}

func TestMistakes(t *testing.T) {
	for _, test := range append([][2]string{
		{strings.Repeat("[", 20_000), `f: lists and mappings are nested beyond`},
		{strings.Repeat("#", MaxSize+1), `f: the file is larger than the limit of 1 MiB`},
		{aliasBomb(), `f:1: with its aliases expanded`},
	}, faulty...) {
		_, err := parse(test[0])
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), test[1]) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q:\n got %v\nwant %s", clip(test[0]), err, test[1])
		}
	}
}

func TestManyMistakesAreCutShort(t *testing.T) {
	_, err := parse("problems:\n" + strings.Repeat("- {}\n", 100))
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != maxMistakes+1 || lines[maxMistakes] != "f: further mistakes are not shown" {
		t.Errorf("got %v", err)
	}
}

func TestLaterErrors(t *testing.T) {
	f, err := parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	bare, _ := parse("\nseed: 1")
	for want, n := range map[string]Node{
		"f:8: parameters.t: no":      f.Key("parameters").Key("t"),
		"f:7: parameters.T.HIGH: no": f.Parameters[1].Key("high"),
		"f:15: problems: no":         f.Key("problems").Item(1),
		"f:17: problems.bounds: no":  f.Problems[2].Key("bounds").Item(1),
		"f:14: problems: no":         f.Problems[0].Key("function").Item(3),
		"f:2: no":                    bare.Surrogate.Key("seed"),
		"no":                         Node{}.Key("x"),
	} {
		if got := n.Errorf("no").Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if !f.Has("seed") || f.Has("budget") || bare.Surrogate.Has("seed") {
		t.Error("Has does not tell written keys from absent ones")
	}
	var restarts int
	err = f.Surrogate.Options[1].Decode(&restarts)
	if want := `f:19: surrogate.restarts: expected a whole number, found "2.5"`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "study.yaml")
	var f testFile
	err := Load(path, &f)
	if _, ok := errors.AsType[*Error](err); !ok || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: got %v", err)
	}
	if err := os.WriteFile(path, []byte("budget: 3"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Load(path, &f); err != nil || f.Budget != 3 {
		t.Errorf("got %d, %v", f.Budget, err)
	}
}

func TestSchema(t *testing.T) {
	data, err := Schema("Test", testFile{Budget: 50, Timeout: time.Hour})
	var root map[string]any
	if err := errors.Join(err, json.Unmarshal(data, &root)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"additionalProperties":       `false`,
		"properties/budget":          `{"default":50,"description":"Trials.","maximum":1000000,"minimum":1,"type":["integer"]}`,
		"properties/timeout/default": `"1h0m0s"`,
		"properties/objectives/additionalProperties/anyOf/0/enum":              `["minimize","maximize"]`,
		"properties/problems/items/anyOf/1/required":                           `["function"]`,
		"properties/problems/items/anyOf/1/properties/dim/default":             `2`,
		"properties/problems/items/anyOf/1/properties/bounds/anyOf/0/maxItems": `2`,
		"properties/surrogate/anyOf/1/additionalProperties":                    `{}`,
	} {
		var at any = root
		for step := range strings.SplitSeq(path, "/") {
			if items, ok := at.([]any); ok {
				at = items[step[0]-'0']
			} else {
				at = at.(map[string]any)[step]
			}
		}
		if got, _ := json.Marshal(at); string(got) != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for _, test := range faulty {
		f.Add(test[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := parse(text)
		if e, ok := errors.AsType[*Error](err); err != nil && (!ok || e.File != "f") {
			t.Errorf("error without a place: %v", err)
		}
	})
}
