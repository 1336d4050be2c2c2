//go:build unix

package experiments

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
)

const commandBench = "seeds: 2\nbudget: 3\nworkers: 2\nproblems: [{study: s.yaml, noise: 1}]\nmethods: {random: random}\n"

// commandLab has a study whose command runs a script, and overwrites a file that is there already.
func commandLab(t *testing.T, script string) lab {
	l := newLab(t)
	l.write("s.yaml", "parameters: {x: {type: float, low: 0, high: 1}, c: {type: choice, values: ['1.10', b]}}\nobjectives: {y: minimize}\ncommand: [sh, run.sh, '{x}', '{c}']")
	l.write("run.sh", "echo $$ > model.bin\n"+script)
	l.write("model.bin", "")
	return l
}

// try benches, and returns what was said or went wrong.
func (l lab) try(r Runner) string {
	e, err := l.load(commandBench)
	l.check(err)
	var said strings.Builder
	r.Folder, r.Workers, r.Progress = results.Folder(filepath.Join(l.dir, "out")), 1, progress.New(&said)
	if _, err := r.Run(l.Context(), e); err != nil {
		return "error: " + err.Error()
	}
	return said.String()
}

func TestAnEditedHelperOrDataFileOutdatesRuns(t *testing.T) {
	l := commandLab(t, `. ./helper.sh; echo "$(cat data.csv)$digit$1"`)
	l.write("helper.sh", "digit=1")
	l.write("data.csv", "1")
	l.write("notes.txt", "a")
	l.bench(commandBench)
	if said := l.try(Runner{}); said != "Runs of e: 0 to make, 2 stored.\n" {
		t.Errorf("with no edit it said %q", said)
	}
	l.write("notes.txt", "b")
	l.mentions(l.try(Runner{}), "notes.txt changed", "still count", "0 to make")
	for _, edit := range []struct {
		file, text string
		least      float64
	}{{"helper.sh", "digit=2", 120}, {"data.csv", "3", 320}} {
		l.write(edit.file, edit.text)
		r, said := l.bench(commandBench)
		l.mentions(said, edit.file+" changed", "2 to make")
		if got := r.Runs("random", "s")[1].Trials[0].Value[0]; got < edit.least {
			t.Errorf("after the edit of %s a value is %v", edit.file, got)
		}
	}
	if old, _ := filepath.Glob(filepath.Join(l.dir, "out/runs/*.old-*/*.json")); len(old) != 4 {
		t.Errorf("the runs that were set aside are %q", old)
	}
}

func TestDataElsewhereIsCheckedByItsResults(t *testing.T) {
	elsewhere := newLab(t)
	l := commandLab(t, "cat '"+elsewhere.write("data", "1")+"'")
	l.bench(commandBench)
	elsewhere.write("data", "2")
	l.mentions(l.try(Runner{}), "error: s no longer gives its stored results")
	l.mentions(l.try(Runner{Reuse: ReuseNone}), "2 to make")
	l.mentions(l.try(Runner{}), "0 to make")
}

func TestTheUserDecidesIfACommandDoesNotRepeatItself(t *testing.T) {
	l := commandLab(t, "echo $$")
	l.write("data.csv", "1")
	l.bench(commandBench)
	l.mentions(l.try(Runner{}), "0 to make")
	l.mentions(l.try(Runner{}), "0 to make")
	l.write("data.csv", "2")
	for _, r := range []Runner{{}, {Slurm: true}} {
		l.mentions(l.try(r), "error: data.csv changed", "cannot tell")
	}
	l.mentions(l.try(Runner{Reuse: ReuseAll}), "0 to make")
	l.mentions(l.try(Runner{}), "0 to make")
}

func TestAPluginsDataIsFoundAndWatched(t *testing.T) {
	l, elsewhere := newLab(t).withPlugin(), newLab(t)
	path, err := filepath.Rel(l.dir, elsewhere.write("floor", "10"))
	l.check(err)
	text := "seeds: 1\nbudget: 6\nproblems: [{plugin: $PLUGIN, name: bowl, floor: " + path + "}]\nmethods: {random: random}"
	l.bench(text)
	elsewhere.write("floor", "20")
	r, said := l.bench(text)
	l.mentions(said, "floor changed", "1 to make")
	if best, _ := r.Runs("random", "bowl")[0].After(6); !(best >= 20) {
		t.Errorf("the best is %v, want at least the new floor", best)
	}
	if lock, _ := os.ReadFile(r.Folder.Path(results.LockFile)); strings.Contains(string(lock), elsewhere.dir) {
		t.Errorf("the results depend on where the data lie:\n%s", lock)
	}
}
