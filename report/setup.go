package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

func (e *experiment) outline() string {
	return fmt.Sprintf("%s on %s, with %s each", counted(len(e.Methods), "method"), counted(len(e.Problems), "problem"), counted(e.Seeds.Count, "seed"))
}

// addSetup shows the lock, less the path of the experiment file, which differs between users.
func (e *experiment) addSetup(s *page.Section) {
	seeds := fmt.Sprint("the seed ", e.Seeds.From)
	if e.Seeds.Count > 1 {
		seeds = fmt.Sprintf("the seeds %d to %d", e.Seeds.From, e.Seeds.From+e.Seeds.Count-1)
	}
	s.Paragraph(fmt.Sprintf("The runs were made by bolab %s (algorithms %s) on %s, with %s.", e.Build.Version, e.Build.Algorithms, e.Build.Platform, seeds) +
		when(e.Initial > 0, fmt.Sprintf(" With each seed all methods started from the same %s.", counted(e.Initial, "point"))) +
		when(e.Batch > 1, fmt.Sprintf(" Points were suggested in batches of %d.", e.Batch)) +
		when(e.Workers > 0, fmt.Sprintf(" Trials ran %d at a time on a virtual clock.", e.Workers)) + " The file lock.json has all this in full.")
	s.Table("methods", e.methodTable(), "The methods, with every option as it was resolved.")
	s.Table("problems", e.problemTable(), "The problems. The budget includes starting points.")
}

// methodTable has a row for each form that a method takes.
func (e *experiment) methodTable() *table.Table {
	t := &table.Table{Columns: []table.Column{table.Heading("Method", "method"), table.Words("On", "problems"), table.Words("Settings", "settings")}}
	for _, m := range e.Methods {
		var forms []string
		problems := map[string][]string{}
		for _, p := range e.Problems {
			form := string(m.On(p.Name))
			if problems[form] = append(problems[form], p.Name); len(problems[form]) == 1 {
				forms = append(forms, form)
			}
		}
		for _, form := range forms {
			t.Add(table.Text(m.Name), table.Text(when(len(forms) > 1, listed(problems[form]))), table.Text(describeMethod(decode([]byte(form)))))
		}
	}
	return t.Tidy()
}

// describeMethod puts the components before the rest.
func describeMethod(method record) string {
	components, parts := []string{"surrogate", "acquisition", "optimizer"}, []string{}
	for _, key := range components {
		if component, used := method[key]; used {
			parts = append(parts, key+" "+describe(component))
		}
	}
	if rest := describe(without(method, components...)); rest != "" {
		parts = append(parts, rest)
	}
	return strings.Join(parts, "; ")
}

func (e *experiment) problemTable() *table.Table {
	t := &table.Table{Columns: []table.Column{
		table.Words("Problem", "problem"), table.Numbers("Inputs", "dim"), table.Numbers("Evaluations", "budget"), table.Numbers("Cost", "cost"),
		table.Words("Goal", "goal"), table.Numbers("Optimum", "optimum"), table.Words("Definition", "definition"),
	}}
	for _, p := range e.Problems {
		budget, optimum := table.Count(p.Budget), table.Cell{Shown: "unknown", Values: []any{nil}}
		if p.Budget == 0 {
			budget = table.Number(math.NaN(), 1)
		}
		if p.Optimum != nil {
			optimum = table.Number(*p.Optimum, 6)
		}
		t.Add(table.Text(p.Name), table.Count(p.Dim), budget, table.Number(cmp.Or(p.Cost, math.NaN()), 3), table.Text(goal(p)), optimum,
			abridged(describe(without(decode(p.Record), "objectives", "dim")), 400))
	}
	return t.Tidy()
}

func goal(p results.Problem) string {
	var aims []string
	for _, o := range p.Objectives {
		aim := cmp.Or(when(o.Maximize, "maximise "), "minimise ") + o.Name
		if o.Reference != nil {
			aim += fmt.Sprintf(" (reference %v%s)", *o.Reference, when(o.Inferred, ", taken from the front of all the runs"))
		}
		aims = append(aims, aim)
	}
	return strings.Join(aims, ", ") + when(len(p.Constraints) > 0, ", under "+counted(len(p.Constraints), "constraint"))
}
