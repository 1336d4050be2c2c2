package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// studyBlocks returns the code blocks in one language on a page of the docs.
func studyBlocks(t *testing.T, page, language string) (blocks []string) {
	text, err := os.ReadFile(filepath.Join("../../docs", page))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("%s has no %s", page, language)
	}
	return blocks
}

// followStudyGuide runs a guide's commands on a copy of its example, and returns all that they print.
func followStudyGuide(t *testing.T, page, example string) (studyFolder, string) {
	studyNeeds(t, "sh")
	studyNeeds(t, "go")
	root := t.TempDir()
	f := studyFolder{t, filepath.Join(root, example)}
	if err := os.CopyFS(f.dir, os.DirFS(filepath.Join("../..", example))); err != nil {
		t.Fatal(err)
	}
	// Someone may have tried the example where it lies.
	stores, _ := filepath.Glob(filepath.Join(f.dir, "*.db"))
	for _, path := range append(stores, filepath.Join(f.dir, "draft.yaml")) {
		os.Remove(path)
	}
	files, _ := filepath.Glob(filepath.Join(f.dir, "*.yaml"))
	for _, block := range studyBlocks(t, page, "yaml") {
		if !slices.ContainsFunc(files, func(path string) bool { return strings.Contains(f.read(filepath.Base(path)), block) }) {
			t.Errorf("the example does not have\n%s", block)
		}
	}
	shell := exec.Command("sh", "-ex", "-c", strings.Join(studyBlocks(t, page, "sh"), ""))
	shell.Dir = root
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	f.write("s.yaml", f.read("study.yaml"))
	return f, string(output)
}

func TestStudyGuideToTraining(t *testing.T) {
	t.Parallel()
	f, output := followStudyGuide(t, "guide-training.md", "examples/neuralnet")
	trials, best := f.records("trials", "--store=study.db"), f.records("best", "--store=study.db")[0]
	if len(trials) != 50 || best.Outcomes["accuracy"] < 0.9 || best.Outcomes["loss"] >= trials[0].Outcomes["loss"] {
		t.Errorf("the best of %d trials is %v, after\n%s", len(trials), best, output)
	}
	for _, r := range trials {
		_, hasMomentum := r.Parameters["momentum"]
		if hasMomentum != (r.Parameters["solver"] == "sgd") || r.Parameters["layers"].(float64)*r.Parameters["width"].(float64) > 64 {
			t.Errorf("%v breaks a rule", r)
		}
	}
	f.write("s.yaml", f.read("epochs.yaml"))
	checkStudyPromotions(f, f.records("trials", "--store=epochs.db"))
}

// checkStudyPromotions checks that each trial of the example trained only the epochs that it
// added, and that the last to be promoted has the result of training in one go.
func checkStudyPromotions(f studyFolder, trials []studyRecord) {
	var promoted studyRecord
	total := 0
	for _, r := range trials {
		done := 0.0
		if r.Continues > 0 && r.State != "failed" {
			done, promoted = trials[r.Continues-1].Parameters["epochs"].(float64), r
		}
		log := f.read(fmt.Sprintf("epochs.trials/%d/output.log", r.Trial))
		epochs := strings.Count(log, "training loss")
		if total += epochs; r.State != "failed" && (float64(epochs) != r.Parameters["epochs"].(float64)-done || !strings.HasPrefix(log, fmt.Sprintf("epoch %v:", done+1))) {
			f.Errorf("%+v logged\n%s", r, log)
		}
	}
	if promoted.Trial == 0 || total > 600 {
		f.Fatalf("%d epochs, in %+v", total, trials)
	}
	whole := exec.Command("go", "run", "train.go")
	for name, value := range promoted.Parameters {
		whole.Args = append(whole.Args, fmt.Sprintf("-%s=%v", name, value))
	}
	whole.Dir = f.dir
	if output, err := whole.Output(); !strings.Contains(string(output), fmt.Sprintf(`{"loss": %v,`, promoted.Outcomes["loss"])) {
		f.Errorf("%+v in one go gave %v after\n%s", promoted, err, output)
	}
}

func TestStudyGuideToTheLab(t *testing.T) {
	t.Parallel()
	f, output := followStudyGuide(t, "guide-lab.md", "examples/blend")
	trials := f.records("trials", "--store=study.db")
	if len(trials) != 50 {
		t.Fatalf("%d trials, after\n%s", len(trials), output)
	}
	meanStrength := func(records []studyRecord) (mean float64) {
		for _, r := range records {
			mean += r.Outcomes["strength"] / float64(len(records))
		}
		return mean
	}
	if past, week := meanStrength(trials[:40]), meanStrength(trials[40:48]); week <= past {
		t.Errorf("the suggested blends average %v, and the past ones %v", week, past)
	}
	for _, r := range trials {
		sum := 0.0
		for _, name := range []string{"resin", "hardener", "filler", "solvent", "additive"} {
			sum += r.Parameters[name].(float64)
		}
		if sum != 100 {
			t.Errorf("%v sums to %v", r, sum)
		}
	}

	f.write("s.yaml", f.read("thin.yaml"))
	for _, r := range f.records("best", "--store=thin.db") {
		if r.Outcomes["viscosity"] > 400 {
			t.Errorf("%v is too thick to be the best", r)
		}
	}
	f.write("s.yaml", f.read("tradeoff.yaml"))
	front := f.records("best", "--store=tradeoff.db")
	for _, r := range trials {
		isBeaten := slices.ContainsFunc(trials, func(other studyRecord) bool {
			stronger, thinner := other.Outcomes["strength"]-r.Outcomes["strength"], r.Outcomes["viscosity"]-other.Outcomes["viscosity"]
			return other.State == "complete" && min(stronger, thinner) >= 0 && max(stronger, thinner) > 0
		})
		isListed := slices.ContainsFunc(front, func(best studyRecord) bool {
			return best.Best == "observed" && maps.Equal(best.Parameters, r.Parameters)
		})
		if r.State == "complete" && isListed == isBeaten {
			t.Errorf("%v is beaten: %v, and the Pareto set is %v", r, isBeaten, front)
		}
	}
}

func TestStudyInTheReferenceLoads(t *testing.T) {
	t.Parallel()
	if got := newStudyFolder(t, studyBlocks(t, "studies.md", "yaml")[0]).records("ask"); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}
