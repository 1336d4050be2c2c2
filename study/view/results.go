package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// NothingFeasible is how every view starts to say that there are results, but none that meets the constraints.
const NothingFeasible = "no trial is feasible yet"

// Result returns a complete trial's objectives, as in "loss=0.5" or "loss=0.5 at epochs=9".
func Result(file *spec.Study, t study.Trial) string {
	var pairs []string
	for _, name := range file.Outcomes.Objectives {
		pairs = append(pairs, name+"="+output.Text(t.Outcomes[name], Digits))
	}
	return strings.Join(pairs, " ") + atFidelity(file, t)
}

// atFidelity names a trial's fidelity if that is not the highest.
func atFidelity(file *spec.Study, t study.Trial) string {
	if !file.IsPartial(t.Setting) {
		return ""
	}
	return fmt.Sprintf(" at %s=%s", file.Fidelity.Name, output.Text(file.Level(t.Setting), 0))
}

// Standing describes the best trials, of which there must be some, in a few words.
func Standing(file *spec.Study, best []study.Trial) string {
	if len(file.Objectives) == 1 {
		return fmt.Sprintf("best %s (trial %d)", Result(file, best[0]), best[0].Number)
	}
	text := FrontSize(file, best)
	if volume := study.Hypervolume(file, best); !math.IsNaN(volume) {
		text += ", hypervolume " + output.Text(volume, Digits)
	}
	return text
}

// FrontSize is like [Standing] for several objectives, without the hypervolume.
func FrontSize(file *spec.Study, best []study.Trial) string {
	return fmt.Sprintf("front of %d%s", len(best), atFidelity(file, best[0]))
}

// Partial says that the best trial is not at the highest fidelity, or is "".
func Partial(file *spec.Study, best study.Trial) string {
	if !file.IsPartial(best.Setting) {
		return ""
	}
	subject := "trial"
	if len(file.Limits) > 0 {
		subject = "feasible trial"
	}
	return fmt.Sprintf("no %s has reached %s=%s yet; this is the best%s", subject, file.Fidelity.Name, output.Text(file.Fidelity.High, 0), atFidelity(file, best))
}

// Breach says why a complete trial is not feasible, or is "".
func Breach(file *spec.Study, t study.Trial) string {
	if t.State != store.Complete || t.Setting == nil {
		return ""
	}
	if why := file.RulesOut(t.Setting); why != "" {
		return "not feasible, as " + why
	}
	unmet := file.Unmet(t.Setting, t.Outcomes)
	if len(unmet) == 0 {
		return ""
	}
	if name := file.Unmeasured(t.Outcomes); name != "" {
		return "not feasible, as it has no " + name
	}
	return fmt.Sprintf("not feasible, as it breaks %q", file.Limits[unmet[0]].Text)
}

// Infeasible says how the constraints fare if a study has results and none is feasible, and is otherwise "".
// It looks at the trials only if none is feasible.
func Infeasible(s *study.Study) string {
	file := s.Spec
	if s.HasFeasible() || s.Tally().Complete == 0 {
		return ""
	}
	results := slices.DeleteFunc(s.Trials(), func(t study.Trial) bool { return t.State != store.Complete || t.Setting == nil })
	ruledOut, missed := 0, make([]int, len(file.Limits))
	for _, t := range results {
		if t.IsFeasible(file) {
			return ""
		}
		if file.RulesOut(t.Setting) != "" {
			ruledOut++
		}
		for _, i := range file.Unmet(t.Setting, t.Outcomes) {
			missed[i]++
		}
	}
	if len(results) == 0 {
		return ""
	}
	var counts []string
	if ruledOut > 0 {
		counts = append(counts, fmt.Sprintf("the file allows the settings of %d", len(results)-ruledOut))
	}
	for i, limit := range file.Limits {
		if missed[i] > 0 {
			counts = append(counts, fmt.Sprintf("%q is met by %d", limit.Text, len(results)-missed[i]))
		}
	}
	return fmt.Sprintf("%s: of %s, %.1000s", NothingFeasible, Count(len(results), "result"), strings.Join(counts, ", "))
}
