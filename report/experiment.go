package report

import (
	"bufio"
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/internal/output"
)

//go:embed experiment.html
var experimentTemplate string

// experimentPage is what the template shows.
type experimentPage struct {
	*results.Results
	Ranking stats.Ranking
	Scored  int
	Floor   float64
	// Samples holds a piece of each method's line, by name.
	Samples  map[string]template.HTML
	Sections []section
	Failures []failure
}

// section is one problem's part of the page.
type section struct {
	results.Problem
	Plot      template.HTML
	Summaries []stats.Summary
}

// failure is the runs of a method on a problem that failed, with the first one's reason.
type failure struct {
	results.Series
	Seeds  []int
	Reason string
}

// WriteExperiment writes the report, and its plots as one figure, into the
// folder of r, in which no run may be missing.
func WriteExperiment(r *results.Results) error {
	page := experimentPage{
		Results: r, Ranking: stats.Rank(r), Scored: stats.Scored(r), Floor: stats.Floor,
		Samples: map[string]template.HTML{}, Failures: failures(r),
	}
	// The drawings are safe in a page because vgsvg escapes their text.
	for i, m := range r.Methods {
		page.Samples[m.Name] = template.HTML(svg(sampleWidth, sampleHeight, func(c draw.Canvas) { styleOf(i).Thumbnail(&c) }))
	}
	var panels []*plot.Plot
	for _, problem := range r.Problems {
		p, summaries := panel(r, problem), stats.Summarize(r, problem)
		slices.SortStableFunc(summaries, func(a, b stats.Summary) int { return cmp.Compare(a.MeanRank, b.MeanRank) })
		drawing := svg(panelWidth, panelHeight, func(c draw.Canvas) { drawPanel(p, c) })
		panels, page.Sections = append(panels, p), append(page.Sections, section{problem, template.HTML(drawing), summaries})
	}
	return errors.Join(
		r.Folder.Write(results.ReportFile, page.write),
		r.Folder.Write(results.FigureFile, func(w io.Writer) error {
			_, err := w.Write(figure(panels, r.Methods))
			return err
		}))
}

func failures(r *results.Results) (all []failure) {
	for series, run := range r.All() {
		if run.Ending != results.Failed {
			continue
		}
		if len(all) == 0 || all[len(all)-1].Series != series {
			all = append(all, failure{Series: series, Reason: run.Failure})
		}
		all[len(all)-1].Seeds = append(all[len(all)-1].Seeds, run.Seed)
	}
	return all
}

func (page experimentPage) write(w io.Writer) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"number": func(digits int, x float64) string { return cmp.Or(output.Text(x, digits), "–") },
		"milli":  func(x float64) float64 { return 1000 * x },
		"json": func(record json.RawMessage) (string, error) {
			var text bytes.Buffer
			err := json.Compact(&text, record)
			return text.String(), err
		},
	}).Parse(experimentTemplate)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(w)
	return errors.Join(t.Execute(buffer, page), buffer.Flush())
}
