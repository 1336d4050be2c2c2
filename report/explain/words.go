package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/report/explain/trace"
)

var phaseNames = [phases]string{"Fit", "Choose", "Evaluate"}

// equals does not break a line.
const equals = "\u00a0=\u00a0"

func title(t *trace.Trace) string {
	return fmt.Sprintf("Minimising %s with %s and %s", t.Function, t.Surrogate, t.Acquisition)
}

func subtitle(t *trace.Trace) string {
	text := fmt.Sprintf("%s · %d starting points · seed %d", t.Summary, len(t.Start), t.Seed)
	if t.Noise > 0 {
		text += " · noise of " + number(t.Noise, 6)
	}
	return text
}

func ucbTitle(beta float64) string { return "UCB: confidence bound, β = " + number(beta, 6) }

// sentences says what happens in each phase of a step.
func sentences(t *trace.Trace, step int) [phases]string {
	s := t.Steps[step]
	if s.Model == nil {
		return [phases]string{
			fmt.Sprintf("All %d results are equal, so a model has nothing to learn from.", len(t.Start)+step),
			fmt.Sprintf("Without a model, the run goes to a large gap between the results, at %s.", place(t, s.Result.At)),
			onEvaluating(t, step),
		}
	}
	return [phases]string{onFitting(t, step), onChoosing(t, s), onEvaluating(t, step)}
}

func onFitting(t *trace.Trace, step int) string {
	text := fmt.Sprintf("The model learns from all %d results, the new one included.", len(t.Start)+step)
	if step == 0 {
		text = fmt.Sprintf("The model learns from the %d starting results. It never sees the true function.", len(t.Start))
	}
	if note := t.Steps[step].Note; note != "" {
		return text + " It notes: " + note
	}
	held := 0
	for i, r := range t.Truth {
		if m := t.Steps[step].Model; m.Low[i] <= r.Value && r.Value <= m.High[i] {
			held++
		}
	}
	return text + fmt.Sprintf(" Its band holds the truth over %d%% of the space.", 100*held/len(t.Truth))
}

func onChoosing(t *trace.Trace, s trace.Step) string {
	at, name := place(t, s.Result.At), lookOf(t.Driver).name
	switch {
	case math.IsNaN(s.Model.Best):
		return fmt.Sprintf("No result is feasible yet, so every acquisition looks for the point likeliest to be. The run goes to %s.", at)
	case t.Driver == trace.UCB:
		name += " with β" + equals + number(t.Betas[t.Beta], 6)
	case t.Driver == trace.Other:
		name = shortName(t)
	}
	how := "Each acquisition picks its peak."
	if t.Constrained {
		how = "Each score counts the chance of being feasible."
	}
	low, high := value(t, s.Model.Expected[0], 3), value(t, s.Model.Expected[1], 3)
	if low == high {
		return fmt.Sprintf("%s The run follows %s to %s, where the model is sure of %s.", how, name, at, low)
	}
	return fmt.Sprintf("%s The run follows %s to %s, where the band spans %s to %s.", how, name, at, low, high)
}

// shortName returns the name of the run's acquisition without its options.
func shortName(t *trace.Trace) string {
	name, _, _ := strings.Cut(t.Acquisition, " (")
	return name
}

func onEvaluating(t *trace.Trace, step int) string {
	r, best := t.Steps[step].Result, math.Inf(1)
	for _, known := range t.Known(step) {
		if known.Feasible {
			best = min(best, known.Value)
		}
	}
	text := "The result there is " + value(t, r.Value, 4)
	switch {
	case !r.Feasible:
		text += ", but it is not feasible."
	case r.Value < best:
		text += ", the best so far."
	default:
		text += ". The best is still " + value(t, best, 4) + "."
	}
	if step == len(t.Steps)-1 && !math.IsNaN(t.Optimum) {
		text += " The run ends here; the true minimum is " + value(t, t.Optimum, 4) + "."
	}
	return text
}

// reason says in a few words what an acquisition sees in its choice.
func reason(t *trace.Trace, a trace.Acquisition, m *trace.Model, v trace.Verdict) string {
	const farShort = 0.9
	gain := math.Exp(v.Score)
	switch _, chosen := heightsOf(v); {
	case chosen < farShort:
		return "the search missed a higher peak"
	case math.IsNaN(m.Best):
		return percent(gain) + " chance of being feasible"
	case a == trace.PI:
		return percent(gain) + " chance of a gain"
	case a == trace.EI && m.IsWarped():
		return "expects " + number(gain, 2) + " (warped scale)"
	case a == trace.EI:
		return "expects a gain of " + number(gain*m.Unit, 2)
	case v.Bound != nil:
		return "hopes for as low as " + value(t, v.Hope, 3)
	}
	return "where its score is highest"
}

func percent(chance float64) string {
	switch {
	case chance < 0.001:
		return "under 0.1%"
	case chance > 0.99:
		return "over 99%"
	}
	return number(100*chance, 2) + "%"
}

// place writes a setting to about a thousandth of each input's range.
func place(t *trace.Trace, at space.Setting) string {
	var texts []string
	for j, input := range t.Inputs {
		decimals := max(3-int(math.Floor(math.Log10(input.High-input.Low))), 0)
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(at[j], 'f', decimals, 64), 64)
		texts = append(texts, number(rounded, 15))
	}
	if len(texts) == 1 {
		return t.Inputs[0].Name + equals + texts[0]
	}
	return "(" + strings.Join(texts, ",\u00a0") + ")"
}

// value writes one of the function's values with so many digits. If the lowest is far
// from 0, compared with the function's usual height above it, that offset gets digits of its own.
func value(t *trace.Trace, v float64, digits int) string {
	const samples, mostDigits = 50, 8
	var values []float64
	for i := range samples {
		values = append(values, t.Truth[i*len(t.Truth)/samples].Value)
	}
	slices.Sort(values)
	if offset := math.Abs(values[0]) / (values[samples/2] - values[0]); offset > 2 && !math.IsInf(offset, 0) {
		digits += int(min(math.Ceil(math.Log10(offset)), mostDigits))
	}
	return number(v, digits)
}

// number writes v with at most so many significant digits, and a true minus sign.
func number(v float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	text := strconv.FormatFloat(rounded+0, 'g', -1, 64)
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e−", "-", "−").Replace(text)
}

// notes says how to read the pictures.
func notes(t *trace.Trace) []string {
	all := []string{
		"PI, the probability of improvement, asks how likely a point is to beat the best result by a small margin. It stays close to that result until no such gain is left there.",
		"EI, the expected improvement, also counts by how much. A long shot can then beat a sure but tiny gain.",
		"UCB, the confidence bound, takes the point whose mean μ less √β deviations σ is lowest. At β = 0 it trusts the mean, and a large β sends it where the band is wide. " +
			"The slider shows what UCB would choose from the same model; it does not change the run.",
		"The framed acquisition drives the run. Higher scores are better, and each panel is scaled to its own highest.",
	}
	if len(t.Inputs) == 2 {
		all = append(all, "Dark means a low value, a wide band or a high score. The keys in the upper row hold for all steps, and need not be evenly spaced.")
	}
	if slices.ContainsFunc(models(t), (*trace.Model).IsWarped) {
		all = append(all, "This model is fitted to a warped copy of the results. Its mean and band are mapped back, which makes the mean a median and the band lopsided. Scores stay on the warped scale.")
	}
	if t.Noise > 0 {
		all = append(all, "The band is for the function without its noise. The value to beat is the lowest prediction at a result, as the lowest result is partly luck.")
	}
	return all
}
