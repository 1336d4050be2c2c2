package studypage

import (
	"context"
	"html/template"
	"io"
	"path/filepath"
	"slices"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/view"
)

// Report makes the page of an open study, as often as it is asked to. It fits
// models again only when the results have changed. It is safe for concurrent use.
type Report struct {
	study     *study.Study
	analyst   *insight.Analyst
	surrogate string
}

// New returns a report that has the sole use of one or more forecasters: see [insight.NewAnalyst].
func New(s *study.Study, forecasters ...*study.Adviser) *Report {
	return &Report{s, insight.NewAnalyst(s, forecasters...), forecasters[0].Surrogate()}
}

// Additions is what a page has only on request. It allows the markup no script and no request.
type Additions struct {
	// Output adds the line in which a failing program named its error, which may hold a secret.
	Output bool
	// Head ends the head, as with <meta http-equiv="refresh" content="5">. Body starts the body.
	Head, Body template.HTML
}

// Write writes the page of the trials as the study last read them.
func (r *Report) Write(ctx context.Context, w io.Writer, additions Additions) error {
	p, err := r.Page(ctx, additions)
	if err != nil {
		return err
	}
	return p.Write(w)
}

// Page returns what Write writes. A surrogate that fails is one of its warnings, and no error.
func (r *Report) Page(ctx context.Context, additions Additions) (*page.Page, error) {
	trials := r.study.Trials()
	analysis, err := r.analyst.Analyse(ctx, trials)
	if err != nil {
		return nil, err
	}
	b := builder{Report: r, Analysis: analysis, file: r.study.Spec, trials: trials, showOutput: additions.Output, scales: map[string]outcomeScale{}}
	b.page = &page.Page{Title: filepath.Base(b.file.Path), Subtitle: b.subtitle(), Alone: true}
	b.summary()
	b.progress()
	b.front()
	b.models()
	b.parallel()
	b.trialTable()
	b.page.Head, b.page.Banner = b.page.Head+additions.Head, additions.Body
	return b.page, nil
}

// builder is the making of one page.
type builder struct {
	*Report
	*insight.Analysis
	file   *spec.Study
	trials []study.Trial
	page   *page.Page
	// showOutput is [Additions.Output].
	showOutput bool
	// scales is a cache, by the name of the outcome.
	scales map[string]outcomeScale
}

// warn puts some text at the top of the page, unless it is empty or is there already.
func (b *builder) warn(text string) {
	if text != "" && !slices.Contains(b.page.Warnings, text) {
		b.page.Warnings = append(b.page.Warnings, text)
	}
}

// brief shortens a note or an error to one line.
func (b *builder) brief(message string) string {
	if b.showOutput {
		return view.Summary(discreet(message))
	}
	return discreet(output.Headline(message))
}
