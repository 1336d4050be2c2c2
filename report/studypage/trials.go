package studypage

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report/table"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

var (
	//go:embed sort.js
	sortScript string
	//go:embed sort.css
	sortStyle string
)

// column is one of a table of trials.
type column struct {
	table.Column
	texts []string
	// values holds the exact numbers to sort by, or is nil if that goes by the texts.
	values []float64
}

func numbers(title string, values []float64, write format) column {
	c := column{table.Column{Title: title}, make([]string, len(values)), values}
	for i, v := range values {
		if !math.IsNaN(v) {
			c.texts[i] = write(v)
		}
	}
	return c
}

func words(title string, trials []study.Trial, text func(study.Trial) string) column {
	c := column{Column: table.Column{Title: title, Text: true}}
	for _, t := range trials {
		c.texts = append(c.texts, text(t))
	}
	return c
}

func references(title string, trials []study.Trial, number func(study.Trial) int) column {
	values := slices.Repeat([]float64{math.NaN()}, len(trials))
	for i, t := range trials {
		if number(t) > 0 {
			values[i] = float64(number(t))
		}
	}
	return numbers(title, values, func(v float64) string { return strconv.Itoa(int(v)) })
}

func (c column) isEmpty() bool {
	return !slices.ContainsFunc(c.texts, func(text string) bool { return text != "" })
}

// settingColumns returns the trials' numbers and parameters, written as bolab add reads them.
func (b *builder) settingColumns(trials []study.Trial) []column {
	s := b.file.Space
	columns := []column{references(spec.TrialColumn, trials, func(t study.Trial) int { return t.Number })}
	for j, p := range s.Parameters() {
		c := numbers(p.Name, parametersOf(trials, j), func(v float64) string { return s.Format(j, v) })
		if c.Text = s.IsText(j); p.Type == space.TypeChoice {
			c.values = nil
		}
		columns = append(columns, c)
	}
	return columns
}

// columns is like settingColumns, with the outcomes too. It leaves out those in which no trial has a value.
func (b *builder) columns(trials []study.Trial) []column {
	columns := b.settingColumns(trials)
	for _, name := range b.file.Outcomes.WithErrors() {
		values := make([]float64, len(trials))
		for i, t := range trials {
			values[i] = outcome.Values(t.Outcomes).Get(name)
		}
		columns = append(columns, numbers(name, values, b.outcomeFormat(name, values...)))
	}
	return slices.DeleteFunc(columns, column.isEmpty)
}

// outcomeFormat returns one that suits an outcome's results, and any further values.
func (b *builder) outcomeFormat(name string, further ...float64) format {
	return formatFor(slices.Concat(outcomesOf(b.Learned, name), outcomesOf(b.Best, name), further), view.Digits)
}

func tableOf(columns []column) *table.Table {
	t := &table.Table{Rows: make([][]table.Cell, len(columns[0].texts))}
	for _, c := range columns {
		t.Columns = append(t.Columns, c.Column)
		for i, text := range c.texts {
			t.Rows[i] = append(t.Rows[i], table.Cell{Shown: text})
		}
	}
	return t
}

// ranks returns each row's place in the column's order, or -1 if it is empty.
func (c column) ranks() []int {
	texts, values, ranks := slices.Sorted(slices.Values(c.texts)), slices.Sorted(slices.Values(c.values)), make([]int, len(c.texts))
	for i, text := range c.texts {
		switch {
		case text == "":
			ranks[i] = -1
		case c.values == nil:
			ranks[i], _ = slices.BinarySearch(texts, text)
		default:
			ranks[i], _ = slices.BinarySearch(values, c.values[i])
		}
	}
	return ranks
}

func (b *builder) trialTable() {
	if len(b.trials) == 0 {
		return
	}
	trials := b.listed()
	columns := slices.Insert(b.columns(b.rounded(trials)), 1, words(spec.StateColumn, trials, func(t study.Trial) string {
		if state := b.kindOf(t); state == infeasible && t.Shown(b.file) == study.Stopped {
			return "stopped, infeasible"
		}
		return b.nameOf(b.kindOf(t))
	}))
	columns = append(columns, references(spec.ContinuesColumn, trials, func(t study.Trial) int { return t.Continues }), words("note", trials, b.note))
	columns = slices.DeleteFunc(columns, column.isEmpty)
	b.page.Section("Trials").Table("trials", tableOf(columns), sentences(
		only(len(trials) == len(b.trials), "Every trial."),
		only(len(trials) < len(b.trials), "The best and the latest %d of the %d trials; the others are left out.", len(trials), len(b.trials)),
		only(slices.ContainsFunc(trials, func(t study.Trial) bool { return !b.showOutput && output.Headline(t.Note) != t.Note }),
			"Notes leave out what a failing program printed; bolab report --show-output adds it."),
		"Click a heading to sort by it. Numbers are rounded; bolab trials --format csv prints every trial exactly."))

	var ranks [][]int
	for _, c := range columns {
		ranks = append(ranks, c.ranks())
	}
	encoded, _ := json.Marshal(ranks) // whole numbers always marshal
	b.page.Script = template.JS(fmt.Sprintf("\n%ssortable(%s);\n", sortScript, encoded))
	b.page.Head = template.HTML("<style>\n" + sortStyle + "</style>")
}

// rounded shortens the settings of a long list of trials.
func (b *builder) rounded(trials []study.Trial) []study.Trial {
	trials = slices.Clone(trials)
	for i, t := range trials {
		trials[i].Setting = view.Rounded(b.file.Space, t.Setting)
	}
	return trials
}

// listed returns as many trials as the table has room for: the best half, and then the latest.
func (b *builder) listed() []study.Trial {
	const mostRows, mostCells = 2000, 30_000
	most := min(max(mostCells/(b.file.Space.Dim()+len(b.file.Outcomes.All())), 20), mostRows)
	if len(b.trials) <= most {
		return b.trials
	}
	chosen := map[int]bool{}
	for _, t := range b.Ranked[:min(most/2, len(b.Ranked))] {
		chosen[t.Number] = true
	}
	for i := len(b.trials) - 1; len(chosen) < most; i-- {
		chosen[b.trials[i].Number] = true
	}
	return slices.DeleteFunc(slices.Clone(b.trials), func(t study.Trial) bool { return !chosen[t.Number] })
}

func (b *builder) note(t study.Trial) string {
	text := fmt.Sprintf("%.200s", b.brief(t.Note))
	return sentences(only(t.IsQueued(), "(queued)"), text, only(t.State == store.Lost && t.Rerun > 0, "(see trial %d)", t.Rerun))
}
