package experiments

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/internal/method"
)

// edit replaces the first occurrence of some text in one of bolab's files.
type edit struct{ file, old, new string }

// touch adds a statement to the function whose declaration starts in a certain way.
func touch(t *testing.T, file, start string) []edit {
	text, _ := fs.ReadFile(bolab.Source(), file)
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, start) {
			return []edit{{file, line, strings.Replace(strings.Replace(line, " {\n", " { \n", 1), " { ", " { println(); ", 1)}}
		}
	}
	t.Fatalf("%s has no %s", file, start)
	return nil
}

// useEdited has runs identified as if bolab had been built after some edits.
func useEdited(t *testing.T, edits []edit) {
	files := fstest.MapFS{}
	_ = fs.WalkDir(bolab.Source(), ".", func(path string, _ fs.DirEntry, _ error) error {
		if text, err := fs.ReadFile(bolab.Source(), path); err == nil && !strings.HasSuffix(path, "_test.go") {
			files[path] = &fstest.MapFile{Data: text}
		}
		return nil
	})
	for _, e := range edits {
		text := string(files[e.file].Data)
		if !strings.Contains(text, e.old) {
			t.Fatalf("%s has no %s", e.file, e.old)
		}
		files[e.file].Data = []byte(strings.Replace(text, e.old, e.new, 1))
	}
	before := ownCode
	ownCode = newCode(files)
	t.Cleanup(func() { ownCode = before })
}

func TestAnEditOfBolabOutdatesTheRunsThatItDecides(t *testing.T) {
	l := newLab(t).withPlugin()
	l.write("s.yaml", "parameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\ncommand: [go, '{x}']")
	l.write("rows.csv", "x,y\n1,2\n2,3\n")
	ids := func() map[string]string {
		e, err := l.load(`seeds: 1
budget: 2
problems: [branin, branin_mf, bbob2, {study: s.yaml}, {table: rows.csv, objectives: {y: minimize}}, {plugin: $PLUGIN, name: bowl}]
methods: {ucb: {surrogate: gp, acquisition: ucb}, tpe: tpe, random: random}`)
		l.check(err)
		lock, err := e.lock("out")
		l.check(err)
		ids := map[string]string{}
		for _, s := range lock.Series {
			ids[s.Method+" "+s.Problem] = s.ID
		}
		return ids
	}
	before := ids()
	const all = "ucb tpe random"
	for name, test := range map[string]struct {
		edits []edit
		// outdated names methods and problems.
		outdated string
	}{
		"what no run uses": {edits: []edit{
			{"core/loop/loop.go", "\nfunc New(", "\nfunc unused() {}\n\n// A comment.\nfunc New( /* and another */ "},
			{"benchmarks/classics.go", "\t\tclassic(\"beale\"", "\t\tclassic(\"novel\", \"new\", novel, from(1), cube(0, 1), diagonal(0, 0)),\n\t\tclassic(\"beale\""},
			{"benchmarks/fixed.go", "\nfunc ", "\nfunc novel(x []float64) float64 { return x[0] }\n\nfunc "},
			{"plugins/acquisition/components.go", "\t\tsdk.Acq", "\t\tsdk.Acquisition(\"novel\", \"New.\", UCB{Beta: 1}),\n\t\tsdk.Acq"},
			{"go.mod", "require (", "require (\n\texample.com/novel v1.0.0"},
			touch(t, "benchmarks/scalable.go", "func ackley(")[0],
			touch(t, "experiments/runner.go", "func (r Runner) plan(")[0],
			{"plugins/optimizer/components.go", "Sigma: 0.", "Sigma: 0.1"},
		}},
		"a formula":        {touch(t, "benchmarks/fixed.go", "func branin("), "branin branin_mf"},
		"a domain":         {[]edit{{"benchmarks/classics.go", "{-5, 10}, {0, 15}", "{-5, 10}, {0, 16}"}}, "branin branin_mf"},
		"an instance":      {touch(t, "benchmarks/bbob_instance.go", "func (b bbobInstance) minimum("), "bbob2"},
		"tables":           {touch(t, "benchmarks/table.go", "func (c Columns) Read("), "rows"},
		"a study's file":   {touch(t, "study/spec/task.go", "func (s *Study) Measured("), "s"},
		"a command":        {touch(t, "experiments/problem_command.go", "func (c *commandJobs) attempt("), "s"},
		"its output":       {[]edit{{"study/command/doc.go", "\npackage command", "\npackage command\nfunc init() {}"}}, "s"},
		"a plugin's value": {touch(t, "experiments/problem_plugin.go", "func pluginEvaluator("), "bowl"},
		"a model":          {touch(t, "plugins/gp/gp.go", "func New("), "ucb"},
		"an optimizer":     {touch(t, "plugins/optimizer/tpe.go", "func NewTPE("), "tpe"},
		"their server":     {touch(t, "plugins/sdk/serve.go", "func Serve("), "ucb tpe"},
		"the loop":         {touch(t, "core/loop/ask.go", "func (l *Loop) Ask("), all},
		"the scoring":      {touch(t, "experiments/run_judge.go", "func (j *judge) score("), all},
		"the wire":         {touch(t, "plugins/proto/wire/surrogate.go", "func "), all},
		"a sequence":       {[]edit{{"core/design/directions.txt", "1", "3"}}, all},
		"a library":        {[]edit{{"go.mod", "gonum.org/v1/gonum v0", "gonum.org/v1/gonum v1"}}, all},
	} {
		t.Run(name, func(t *testing.T) {
			useEdited(t, test.edits)
			for series, id := range ids() {
				want := slices.ContainsFunc(strings.Fields(series), func(part string) bool { return slices.Contains(strings.Fields(test.outdated), part) })
				if got := id != before[series]; got != want {
					t.Errorf("%s is outdated: %v, want %v", series, got, want)
				}
			}
		})
	}
}

// One whose name is not written out in its entry would be outdated by every new one.
func TestEveryBuiltinHasCodeOfItsOwn(t *testing.T) {
	check := func(name, root string) {
		if codeOf(name, root) == codeOf("", root) {
			t.Errorf("the code of %s is all of %s", name, root)
		}
	}
	for _, f := range benchmarks.Functions() {
		check(f.Name, "benchmarks.Lookup")
	}
	for _, b := range method.Builtins() {
		for _, c := range b.Components {
			if d, _ := c.Describe(); len(b.Components) > 1 {
				check(d.Name, "plugins/"+b.Name+".Components")
			}
		}
	}
}

func TestACommentInAScriptOutdatesNothing(t *testing.T) {
	l := newLab(t)
	l.write("s.yaml", "parameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\ncommand: [go, train.py, '{x}']")
	identity := func(script string) string {
		path := l.write("train.py", script)
		e, err := l.load("seeds: 1\nbudget: 2\nproblems: [{study: s.yaml}]\nmethods: {random: random}")
		l.check(err)
		info, err := os.Stat(path)
		l.check(err)
		return string(e.problems[0].Record) + stamp(path, info)
	}
	if first := identity("print(1)\n"); identity("# Trains.\n\nprint(1)  # the loss\n") != first || identity("print(2)\n") == first {
		t.Error("want a script known by its code alone")
	}
}
