package studypage

import (
	"context"
	"html/template"
	"io"
	"path/filepath"
	"slices"

	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
	"github.com/bolab-project/bolab/study/spec"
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

// Additions is markup for a page that is served. The page allows it no script and no request.
type Additions struct {
	// Head ends the head, as with <meta http-equiv="refresh" content="5">. Body starts the body.
	Head, Body template.HTML
}

// Write writes the page of the trials as the study last read them.
func (r *Report) Write(ctx context.Context, w io.Writer, additions Additions) error {
	p, err := r.Page(ctx)
	if err != nil {
		return err
	}
	p.Head, p.Banner = p.Head+additions.Head, additions.Body
	return p.Write(w)
}

// Page returns what Write writes. A surrogate that fails is one of its warnings, and no error.
func (r *Report) Page(ctx context.Context) (*page.Page, error) {
	trials := r.study.Trials()
	analysis, err := r.analyst.Analyse(ctx, trials)
	if err != nil {
		return nil, err
	}
	b := builder{Report: r, Analysis: analysis, file: r.study.Spec, trials: trials, scales: map[string]outcomeScale{}}
	b.page = &page.Page{Title: filepath.Base(b.file.Path), Subtitle: b.subtitle(), Alone: true}
	b.summary()
	b.progress()
	b.front()
	b.models()
	b.parallel()
	b.trialTable()
	return b.page, nil
}

// builder is the making of one page.
type builder struct {
	*Report
	*insight.Analysis
	file   *spec.Study
	trials []study.Trial
	page   *page.Page
	// scales is a cache, by the name of the outcome.
	scales map[string]outcomeScale
}

// warn puts some text at the top of the page, unless it is empty or is there already.
func (b *builder) warn(text string) {
	if text != "" && !slices.Contains(b.page.Warnings, text) {
		b.page.Warnings = append(b.page.Warnings, text)
	}
}
