package service

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
	"github.com/bolab-project/bolab/study/spec"
)

func TestJSONKeepsOrderAndText(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", `{"seed": 18446744073709551615, "objectives": {"y": "minimize"}, "parameters": {
	"z": {"type": "ordinal", "values": [1,2, 3]}, "<<": {"type": "float", "low": 1e-5, "high": 1, "log": true},
	"a: b": {"type": "choice", "values": [1.10, "no", "010", "\ud83d\ude00\/", "$(x)", "*a", "!b", "c\ncommand: [x]", true, null, "#", "1,5"]}}}`)
	file := must(spec.Load(filepath.Join(c.config.Dir, "a.yaml")))
	c.equal(fmt.Sprintf("%d %q %q", *file.Seed, file.Space.Names(), file.Space.Parameters()[2].Values),
		`18446744073709551615 ["z" "<<" "a: b"] ["1.10" "no" "010" "😀/" "$(x)" "*a" "!b" "c\ncommand: [x]" "true" "null" "#" "1,5"]`)
	c.equal(c.do("POST a/trials", `{"parameters": {"z": 2, "<<": 0.1, "a: b": true}}`).Trial.Parameters, "map[<<:0.1 a: b:true z:2]")
}

func TestCreateAndReplace(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom+"budget: 1\n")
	c.expect(c.try("a", atRandom+"budget: 1\n"), 200, "")
	c.expect(c.try("a", atRandom), 409, "already a study")
	c.step("a")
	replace := func(text string) string { return `{"definition": ` + quoted(text) + `}` }
	c.refused("PUT a", replace(strings.Replace(atRandom, "minimize", "maximize", 1)), 400, "were recorded to minimize y")
	c.refused("PUT a", replace(atRandom+"command: [x]"), 400, "does not take this key")
	c.refused("PUT b", replace(atRandom), 404, "no study")
	c.equal(c.do("POST a/ask", "").Stop, "budget reached: 1 of 1 trials")
	c.do("PUT a", replace(atRandom+"budget: 2\nstop: {time: 1m}\n"))
	c.equal(numbers(c.do("POST a/ask", "").trials), "[2]")
	if got := c.do("GET a", "").text; !strings.Contains(got, `"stop_time":60`) {
		t.Errorf("got %s", got)
	}
	c.write("own.yaml", atRandom+"command: [train]\n")
	c.refused("PUT own", replace(atRandom), 403, "the operator's")
}

// reader stands for a surrogate that the operator has installed.
type reader struct {
	Weights string `option:"weights" doc:"a path"`
}

func (reader) Fit(context.Context, core.Data) (core.Fit, error) { return core.Fit{}, nil }

func TestDefinitionsThatAreRefused(t *testing.T) {
	t.Parallel()
	installed := host.Builtin{Name: "installed", Components: []sdk.Component{sdk.Surrogate("reader", "Reads a file.", reader{})}}
	c := start(t, Config{Catalog: host.NewCatalog(t.Output(), append(method.Builtins(), installed)...)})
	const key, path = "does not take this key", "takes no plugin's path"
	for definition, reason := range map[string]string{
		plain + "command: [touch, x]":                                           key,
		plain + "Command: [touch, x]":                                           key,
		plain + "<<: {command: [touch, x]}":                                     key,
		plain + `"\x63ommand": [touch, x]`:                                      key,
		plain + "candidates: rows.csv":                                          key,
		plain + "slurm: {wrap: x}":                                              key,
		plain + "store: other.db":                                               key,
		plain + "budgte: 3":                                                     `did you mean "budget"`,
		plain + "---\ncommand: [touch, x]":                                      "second document",
		plain + "method: {surrogate: {plugin: ./p}}":                            path,
		plain + "METHOD: {Acquisition: {name: ei, PLUGIN: p.py}}":               path,
		plain + "stop: {target: &p {plugin: p}}\nmethod: {optimizer: {<<: *p}}": path,
		plain + "method: {surrogate: ./p}":                                      path,
		plain + "method: {optimizer: p.py}":                                     path,
		plain + "method: {surrogate: pg}":                                       "unknown surrogate",
		plain + "method: {surrogate: {name: Reader, Weights: w}}":               "might be a path",
		plain + "method: {surrogate: {kernel: ../k}}":                           "kernel",
		plain + "method: {design: {points: 10001}}":                             "at most 10000",
		plain + "budget: 1000001":                                               "at most 1000000",
		plain + "constraints: [x > 2]":                                          "definition:4: constraints: found no setting",
		strings.Replace(plain, "high: 1", "high: -1", 1):                        "low (0) is above high (-1)",
		"a: &a [0,0,0,0,0,0,0,0,0]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a]\nc: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b]\n" +
			"d: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c]\ne: &e [*d,*d,*d,*d,*d,*d,*d,*d,*d]\nf: [*e,*e,*e,*e,*e,*e,*e,*e,*e]": "more than the limit",
		`{"command": ["touch", "x"]}`:                                         key,
		`{"method": {}, "method": {"optimizer": {"plugin": "p"}}}`:            "already given",
		`{"stop": ` + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "}": "nested beyond",
		`{}`:   `"parameters" is missing`,
		`null`: "must be an object",
		`[]`:   "must be an object",
	} {
		c.expect(c.try("a", definition), 400, reason)
	}
	for _, name := range []string{"", ".", "..", "../a", `..\a`, "/a", "a/b", ".a", "-a", "a b", "c:a", "a\x00", "é", strings.Repeat("a", 101)} {
		c.expect(c.try(name, plain), 400, "a study's name is")
	}
	if left, _ := os.ReadDir(filepath.Dir(c.config.Dir)); len(left) > 0 {
		t.Errorf("they left %v", left)
	}
}

func TestCostlyDefinitionIsCutShort(t *testing.T) {
	t.Parallel()
	c := start(t, Config{Timeout: time.Second})
	// Finding that none of a million settings meets this takes many seconds.
	c.expect(c.try("a", "parameters: {a: {type: int, low: 1, high: 1000}, b: {type: int, low: 1, high: 1000}}\nobjectives: {y: minimize}\n"+
		"constraints: ["+strings.Repeat("sin(a*b) + ", 1000)+"0 == 0.5]"), 400, "too costly")
	c = start(t, Config{Timeout: time.Nanosecond})
	c.write("a.yaml", atRandom)
	c.refused("POST a/ask", "", 504, "--timeout")
}

func TestNamesStayInTheFolder(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	outside := c.write("../outside.yaml", atRandom)
	c.write(".hidden.yaml", atRandom)
	for _, name := range []string{"..%2Foutside", "%2e%2e%2foutside", "..%5Coutside", ".hidden", strings.ReplaceAll(strings.TrimSuffix(outside, ".yaml"), "/", "%2F")} {
		c.refused("GET "+name, "", 404, "no study")
	}
	c.create("gone", atRandom)
	c.step("gone")
	must(0, os.Remove(filepath.Join(c.config.Dir, "gone.yaml")))
	c.refused("GET gone", "", 404, "no study")
	c.expect(c.try("gone", atRandom), 409, "already a store")
}

func TestOperatorsFiles(t *testing.T) {
	t.Parallel()
	elsewhere := start(t, Config{})
	elsewhere.write("rows.csv", "x\n0.125\n")
	named := elsewhere.write("named.yml", atRandom+"candidates: rows.csv\ncommand: [never-run]\n")
	c := start(t, Config{Files: []string{named}})
	c.equal(c.step("named"), "0.125")
	c.expect(c.try("named", atRandom), 409, "already a study")
	c.refused("PUT named", `{"definition": `+quoted(atRandom)+`}`, 403, "the operator's")

	c.write("my study.yml", atRandom+"budget: 1\n")
	c.write("plugin.yaml", plain+"method: {surrogate: {plugin: p.py}}\n")
	c.step("my%20study")
	c.refused("POST plugin/ask", "", 409, "named on its command line")
	c.write("plugin.yaml", plain+"method: {surrogate: ./p}\n")
	c.refused("POST plugin/ask", "", 409, "takes no plugin's path")
	c.write("my study.yml", atRandom+"budget: 1.5\n")
	c.refused("POST my%20study/ask", "", 409, "whole number")
	list := c.send("GET /v1/studies?limit=2", "")
	c.equal(fmt.Sprint(list.Studies[0].Error != "", list.Studies[1].Complete, list.Next), "true 1named")
	c.equal(c.send("GET /v1/studies?after=named", "").Studies[0].Name, "plugin")
	c.write("my study.yml", atRandom+"budget: 22\n")
	c.equal(numbers(c.do("POST my%20study/ask", "").trials), "[2]")

	// Windows does not let an open store be removed.
	if os.Remove(filepath.Join(c.config.Dir, "my study.db")) == nil {
		c.equal(numbers(c.do("POST my%20study/ask", "").trials), "[1]")
	}

	c.config.Files = []string{named, elsewhere.write("named.yaml", atRandom)}
	if _, err := New(t.Context(), c.config); err == nil || !strings.Contains(err.Error(), "rename one") {
		t.Errorf("two files of one name: %v", err)
	}
}

func TestTemporaryLeavesNothing(t *testing.T) {
	t.Parallel()
	elsewhere := start(t, Config{})
	named := elsewhere.write("named.yaml", atRandom)
	c := start(t, Config{Files: []string{named}, Temporary: true, MaxOpen: 1})
	must(0, os.Remove(named))
	c.create("a", atRandom)
	c.create("b", atRandom)
	c.step("named")
	must(0, c.service.Close())
	_, err := os.Stat(c.config.Dir)
	c.equal(fmt.Sprint(os.IsNotExist(err), must(fs.Glob(os.DirFS(elsewhere.config.Dir), "*"))), "true []")
}

func TestTrialsInMemoryAreBounded(t *testing.T) {
	t.Parallel()
	c := start(t, Config{Temporary: true, MaxTrials: 25})
	open := func() any { return slices.Sorted(maps.Keys(c.service.library.open)) }
	for _, name := range []string{"a", "b", "c"} {
		c.create(name, atRandom)
		c.do("POST "+name+"/ask", `{"count": 10}`)
	}
	c.equal(open(), "[b c]")
	c.equal(len(c.do("POST a/ask", `{"count": 20}`).trials), "20")
	c.equal(fmt.Sprint(open(), c.service.library.trials), "[a] 30")
}

func TestBusy(t *testing.T) {
	t.Parallel()
	c := start(t, Config{MaxOpen: 1})
	c.create("a", atRandom)
	c.create("b", atRandom)
	must(0, c.service.library.use(t.Context(), "a", func(*served) error {
		c.refused("POST b/ask", "", 503, "--max-open")
		return nil
	}))
	c.step("b")
	must(0, c.service.Close())
	c.equal(c.send("GET /v1/studies", "").header.Get("Retry-After"), "1")
}
