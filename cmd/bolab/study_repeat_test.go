package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

const studyBranin = `
seed: 3
budget: %d
parameters: {a: {type: float, low: -5, high: 10}, b: {type: float, low: 0, high: 15}}
objectives: {y: minimize}
command: [bolab, eval, branin, --, "{a}", "{b}"]
`

func studyCompare(t *testing.T, way string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s gave\n%s\nwant\n%s", way, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestStudyGivesTheSamePointsHoweverItIsDriven(t *testing.T) {
	t.Parallel()
	const budget = 30
	text := fmt.Sprintf(studyBranin, budget)
	whole := newStudyFolder(t, text)
	whole.do("run")
	want, results := whole.points(), whole.records("trials")
	if len(want) != budget {
		t.Fatalf("%d trials are complete", len(want))
	}

	halves := newStudyFolder(t, text)
	halves.do("run", "--budget", budget/2)
	halves.do("run")
	studyCompare(t, "15 + 15", halves.points(), want)

	told := newStudyFolder(t, text)
	for _, r := range results {
		told.do("ask")
		told.do("tell", r.Trial, r.Outcomes["y"])
	}
	studyCompare(t, "ask and tell", told.points(), want)
}

func TestStudyWithoutSeedStoresOne(t *testing.T) {
	t.Parallel()
	// The five starting points fall in five different slices only if they share a seed.
	const text = "parameters: {x: {type: float, low: 0, high: 5}}\nobjectives: {y: minimize}"
	f, slice := newStudyFolder(t, text), map[int]bool{}
	for range 5 {
		slice[int(f.records("ask")[0].Parameters["x"].(float64))] = true
	}
	if len(slice) != 5 {
		t.Errorf("the points fell in the slices %v", slice)
	}
	if other := newStudyFolder(t, text).records("ask")[0]; other.Parameters["x"] == f.records("trials")[0].Parameters["x"] {
		t.Error("two studies have the same seed")
	}
}

func TestStudyMaximisesAsItMinimisesTheNegative(t *testing.T) {
	t.Parallel()
	studyNeeds(t, "sh")
	text := fmt.Sprintf(studyBranin, 9)
	low := newStudyFolder(t, text)
	low.do("run")
	want, results := low.points(), low.records("trials")

	text = strings.NewReplacer("minimize", "maximize", `bolab, eval, branin, --, "{a}", "{b}"`, `sh, -c, "echo -$(bolab eval branin -- {a} {b})"`).Replace(text)
	run, told, imported := newStudyFolder(t, text), newStudyFolder(t, text), newStudyFolder(t, text)
	run.do("run")
	for _, r := range results {
		told.do("ask")
		told.do("tell", r.Trial, -r.Outcomes["y"])
		sheet, _ := imported.do("ask", "--format=csv")
		imported.write("sheet.csv", fmt.Sprint(strings.TrimSpace(sheet), -r.Outcomes["y"]))
		imported.do("import", "sheet.csv")
	}
	best := low.records("best")[0]
	for way, f := range map[string]studyFolder{"run": run, "tell": told, "import": imported} {
		studyCompare(t, way, f.points(), want)
		if got := f.records("best")[0]; got.Trial != best.Trial || got.Outcomes["y"] != -best.Outcomes["y"] {
			t.Errorf("%s: the best is %v, and without the sign %v", way, got, best)
		}
	}
}

// TestStudyOfAnyShapeGivesTheSamePoints drives each kind of study by run, by an interrupted
// run, and with the sign of y flipped by ask and tell and by sheets.
func TestStudyOfAnyShapeGivesTheSamePoints(t *testing.T) {
	t.Parallel()
	studyNeeds(t, "awk")
	const common = `
seed: 1003
budget: 12
parameters: {a: {type: float, low: 0, high: 1, prior: 0.7}, b: {type: float, low: 0, high: 1}}
command: [awk, -f, f.awk]
`
	const program = `{
	split($0, cell, /[:,}]/); a = cell[2]; b = cell[4]; n = cell[6] + 1
	printf "{\"y\": %.6f, \"z\": %.6f, \"cost\": %.6f}\n", (a - 0.3)^2 + b*b + 1/n, 2 - a - b, n + a
}`
	flip := strings.NewReplacer("y: minimize", "y: maximize", "minimize, reference: 3", "maximize, reference: -3", "y <= 2", "y >= -2")
	for name, keys := range map[string]string{
		"constraints": "objectives: {y: minimize}\noutcomes: [z]\nconstraints: [z <= 0.6, y <= 2]",
		"objectives":  "objectives: {y: {goal: minimize, reference: 3}, z: minimize}",
		"fidelity":    "objectives: {y: minimize}\noutcomes: [cost]\nfidelity: {name: n, low: 1, high: 9}\nstop: {cost: 45}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole, halves := newStudyFolder(t, common+keys), newStudyFolder(t, common+keys)
			whole.write("f.awk", program)
			halves.write("f.awk", program)
			if _, log := whole.do("run"); strings.Contains(log, "space-filling") {
				t.Fatal(log)
			}
			halves.do("run", "--budget=7")
			halves.do("run")
			told, imported := newStudyFolder(t, flip.Replace(common+keys)), newStudyFolder(t, flip.Replace(common+keys))
			for _, r := range whole.records("trials") {
				arguments, header, row := []any{r.Trial}, "trial", fmt.Sprint(r.Trial)
				r.Outcomes["y"] *= -1
				for name, v := range r.Outcomes {
					arguments, header, row = append(arguments, fmt.Sprint(name, "=", v)), header+","+name, fmt.Sprint(row, ",", v)
				}
				if asked := told.records("ask")[0]; asked.Continues != r.Continues {
					t.Errorf("ask gave %+v, and run %+v", asked, r)
				}
				told.do("tell", arguments...)
				imported.do("ask")
				imported.write("sheet.csv", header+"\n"+row)
				imported.do("import", "sheet.csv")
			}
			best := func(f studyFolder) (numbers []string) {
				for _, r := range f.records("best") {
					numbers = append(numbers, fmt.Sprint(r.Trial))
				}
				return numbers
			}
			for way, f := range map[string]studyFolder{"two runs": halves, "tell": told, "import": imported} {
				studyCompare(t, way, f.points(), whole.points())
				studyCompare(t, way, best(f), best(whole))
				if more := f.records("ask"); len(more) > 0 {
					t.Errorf("%s goes on with %v", way, more)
				}
			}
		})
	}
}

func TestStudySharedBySixteenProcesses(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, strings.Replace(fmt.Sprintf(studyBranin, 50), "seed: 3", "", 1))
	var runs errgroup.Group
	for range 16 {
		runs.Go(func() error { return studyOutput(f.command("run")) })
	}
	if err := runs.Wait(); err != nil {
		t.Fatal(err)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(f.points())))
	if all := f.records("trials"); len(all) != 50 || len(distinct) != 50 {
		t.Errorf("there are %d trials, with %d distinct complete ones", len(all), len(distinct))
	}
}

func studyOutput(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", cmd.Args, err, output)
	}
	return nil
}
