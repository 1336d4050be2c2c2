package study

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// difference is a way in which an edited file would misread a stored trial.
type difference struct {
	// section and name are the keys of the place in the file.
	section, name string
	// what completes a sentence that starts with the trial, and remedy keeps the store in use.
	what, remedy string
}

// reader reads stored trials under a file. It serves one goroutine at a time.
type reader struct {
	file *spec.Study
	// columns holds each parameter's index, by name, and values those of the last trial.
	columns map[string]int
	values  []store.Value
}

func newReader(file *spec.Study) *reader {
	r := &reader{file: file, columns: map[string]int{}}
	for j, name := range file.Space.Names() {
		r.columns[name] = j
	}
	return r
}

// read returns a stored trial as the file reads it, and why it has no setting if it has none.
func (r *reader) read(stored store.Trial) (t Trial, why *difference, err error) {
	if r.values, err = stored.Parameters.AppendValues(r.values[:0]); err != nil {
		return t, nil, fmt.Errorf("the store is damaged: the parameters of trial %d: %w", stored.Number, err)
	}
	t.Trial = stored
	if t.Setting, why = r.interpret(stored.Content); why == nil && r.isRestatedBy(t.Setting) {
		t.Parameters = ""
	}
	return t, why, nil
}

// isRestatedBy reports whether a setting has just the last trial's values, each of the same type.
func (r *reader) isRestatedBy(setting space.Setting) bool {
	active := 0
	for _, v := range setting {
		if !math.IsNaN(v) {
			active++
		}
	}
	return active == len(r.values) && !slices.ContainsFunc(r.values, func(v store.Value) bool {
		j := r.columns[v.Name]
		return math.IsNaN(setting[j]) || v.IsText != r.file.Space.IsText(j)
	})
}

// interpret returns the last trial's setting, or why it has none.
func (r *reader) interpret(stored store.Content) (space.Setting, *difference) {
	file, setting := r.file, slices.Clone(r.file.Assumed)
	for _, value := range r.values {
		j, known := r.columns[value.Name]
		if !known {
			return nil, &difference{
				"parameters", value.Name, fmt.Sprintf("has the parameter %q, which the file no longer has", value.Name),
				"put it back (equal bounds, or a constraint, hold it at one value)",
			}
		}
		var why *difference
		if setting[j], why = interpretValue(file.Space, j, value); why != nil {
			return nil, why
		}
	}
	complete, err := file.Space.Complete(setting)
	if err != nil {
		return nil, addedParameter(file, setting)
	}
	if name := file.Outcomes.Lacking(stored.Outcomes); name != "" && stored.State == store.Complete {
		return nil, &difference{
			"objectives", name, fmt.Sprintf("has no %q, only %q", name, slices.Sorted(maps.Keys(stored.Outcomes))),
			"put the old name back or, if the objective is new, list it under outcomes until 'bolab tell --amend' or 'bolab import' has given it to every result",
		}
	}
	return complete, nil
}

// interpretValue accepts a change of type only where the value plainly means the same.
func interpretValue(s *space.Space, j int, value store.Value) (v float64, why *difference) {
	name, v, text, isNumber := value.Name, value.Number, value.Text, !value.IsText
	var err error
	switch {
	case isNumber && s.IsText(j):
		text = sheet.FormatNumber(v)
		v, err = s.Parse(j, text)
	case isNumber:
		if err = s.CheckNumber(j, v); err != nil {
			return 0, &difference{"parameters", name, "has a value that does not fit: " + err.Error(), "put the old range back"}
		}
	default:
		v, err = s.Parse(j, text)
	}
	switch {
	case !s.IsText(j) && err != nil:
		return 0, &difference{"parameters", name, fmt.Sprintf("has the value %q, which is no %s", text, s.Parameters()[j].Type), "put the old type back"}
	case s.IsText(j) && (err != nil || !isNumber && s.Format(j, v) != text):
		remedy := fmt.Sprintf("list it again (the constraint %s != %q keeps it from being suggested)", name, text)
		if isNumber {
			remedy = "put the old type back"
		}
		return 0, &difference{"parameters", name, fmt.Sprintf("has the value %q, which is not among the values now", text), remedy}
	}
	return v, nil
}

// addedParameter finds the active parameter that a setting lacks.
func addedParameter(file *spec.Study, setting space.Setting) *difference {
	// Give every gap a value: the first that is still there afterwards is active.
	filler := slices.Clone(setting)
	for j, p := range file.Space.Parameters() {
		if filler[j] = p.Low; len(p.Values) > 0 {
			filler[j], _ = file.Space.Parse(j, p.Values[0])
		}
	}
	filled, _ := file.Complete(setting, filler)
	name := ""
	for j, v := range filled {
		if math.IsNaN(setting[j]) && !math.IsNaN(v) && name == "" {
			name = file.Space.Columns()[j].Name
		}
	}
	return &difference{
		"parameters", name, fmt.Sprintf("has no value for %q", name), `add "assume: VALUE" to the parameter, with the value that it had in those trials`,
	}
}

func goalOf(objective loop.Objective) string {
	if objective.Maximize {
		return "maximize"
	}
	return "minimize"
}

// misfit returns an error at the place in the file that would misread the store, if there is one.
func (l *ledger) misfit(storePath string) error {
	report := func(subject string, why difference) error {
		at := l.spec.Key(why.section).Key(why.name)
		if l.spec.Fidelity != nil && why.name == l.spec.Fidelity.Name {
			at = l.spec.Key("fidelity")
		}
		return at.Errorf("in %s, %s %s\n"+
			"To go on with this store, %s. To start a new one, use --store; the results carry over if you first undo the edit "+
			"and save them with 'bolab trials --format csv', for 'bolab import'.", storePath, subject, why.what, why.remedy)
	}
	if len(l.misfits) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(l.misfits)))
		subject := fmt.Sprint("trial ", first)
		if len(l.misfits) > 1 {
			subject += fmt.Sprintf(" (one of %d that no longer fit)", len(l.misfits))
		}
		return report(subject, *l.misfits[first])
	}
	for _, objective := range l.spec.Objectives {
		if stored := l.header.Goals[objective.Name]; stored != "" && stored != goalOf(objective) && l.complete > 0 {
			what := fmt.Sprintf("were recorded to %s %s, not to %s it", stored, objective.Name, goalOf(objective))
			return report("the results", difference{"objectives", objective.Name, what, "put the old goal back"})
		}
	}
	return nil
}
