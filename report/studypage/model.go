package studypage

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
)

// models adds a section on the model of each outcome.
func (b *builder) models() {
	for k, o := range b.Outcomes {
		section := b.page.Section("Model of " + o.Name)
		if errors.Is(o.Err, study.ErrNoContrast) {
			section.Paragraph(fmt.Sprintf("There is no model of %s yet, as that takes at least two different results.", o.Name))
			continue
		} else if o.Err != nil {
			failure := fmt.Sprintf("There is no model of %s, as the surrogate failed: %s", o.Name, b.brief(o.Err.Error()))
			section.Paragraph(failure)
			b.warn(failure)
			continue
		}
		verdict, trusted := b.verdictOn(o)
		doubt := only(o.Check.IsOverconfident(), "The model of %s is overconfident: its 95%% intervals hold only %s of the results that it has not seen, so its bands are too narrow.",
			o.Name, percent(o.Check.Coverage(0.95)))
		b.warn(only(!trusted, "%s", verdict))
		b.warn(doubt)
		section.Paragraph(sentences(verdict, doubt, b.provenance(o)))
		id := fmt.Sprint("-", k+1)
		if o.Check.Folds > 0 {
			b.heldOut(section, id, o)
			b.calibration(section, id, o)
		}
		b.importance(section, id, o, trusted)
		b.slices(section, id, o)
		b.contours(section, id, o, k < len(b.file.Objectives))
	}
	if b.Unmodelled != nil {
		b.warn(fmt.Sprintf("Only the first %d outcomes have a model here. These are left out: %.500s.", insight.MostOutcomes, strings.Join(b.Unmodelled, ", ")))
	}
}

// verdictOn says whether an outcome's model can be trusted.
func (b *builder) verdictOn(o insight.Outcome) (text string, trusted bool) {
	c, subject := o.Check, "The model of "+o.Name
	errs := fmt.Sprintf("On results that it has not seen, its squared error is %s that of the mean%s", comparison(c.Skill), only(b.file.Fidelity != nil, " at about the same fidelity"))
	order := "a rank correlation of " + table.Decimals(c.Correlation, 2)
	switch c.Verdict() {
	case insight.Untested:
		return fmt.Sprintf("%s cannot be checked yet, and may be no better than the mean: that takes results at %d settings, and there are %d.",
			subject, insight.LeastSettings, c.Settings), false
	case insight.NoBetter:
		return fmt.Sprintf("%s is no better than the mean. %s. Do not rely on its importances, slices or predictions.", subject, errs), false
	case insight.OrderOnly:
		return fmt.Sprintf("%s is no better than the mean at predicting values. %s. It does put them in order, with %s, so rely on its trends and not on its numbers.",
			subject, errs, order), false
	case insight.Unproven:
		return fmt.Sprintf("%s may be no better than the mean. %s, but with %s over %d settings that could be luck.", subject, errs, order, c.Settings), false
	}
	return fmt.Sprintf("%s beats the mean. %s, and it puts them in order with %s.", subject, errs, order), true
}

// comparison sets a model's squared error against that of the mean.
func comparison(skill float64) string {
	switch share := 1 - skill; {
	case share < 0.005:
		return "under 1% of"
	case share > 10:
		return "over ten times"
	}
	return percent(1-skill) + " of"
}

// provenance says what the model is, and what it has learned from.
func (b *builder) provenance(o insight.Outcome) string {
	return sentences(
		only(b.file.Method.Optimizer == nil, "The surrogate is %s.", b.surrogate),
		only(b.file.Method.Optimizer != nil, "The study's method has no model, so the default surrogate, %s, stands in on this page.", b.surrogate),
		only(len(b.Learned) < len(b.Ranked), "To be quick it learns from %d of the %d results: the best %d, and the rest at random. The others are left out.",
			len(b.Learned), len(b.Ranked), len(b.Learned)/insight.OneBestIn),
		sentence(discreet(o.Note)))
}

var guidePen = figure.Pen{Colour: figure.Black, Width: 0.5, Dashes: []float64{2.5, 2}}

func diagonal() figure.Path {
	return figure.Path{Pen: guidePen, Points: figure.Segment(math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1))}
}

func narrow(chart figure.Chart, keys ...figure.Key) *figure.Figure {
	return figure.Sheet{Width: figure.Narrow, PlotHeight: 140, Columns: 1, Keys: keys, Charts: []figure.Chart{chart}}.Figure()
}

func (b *builder) heldOut(section *page.Section, id string, o insight.Outcome) {
	const most = 400
	c := o.Check
	inside := figure.Dots{Style: figure.Marker(figure.Disc, 3, figure.Blue)}
	outside := figure.Dots{Style: figure.Marker(figure.Diamond, 3.2, figure.Vermillion)}
	intervals := figure.Whiskers{Pen: figure.Pen{Colour: figure.Tint(figure.Blue, 0.3), Width: 0.5}}
	var predictions []float64
	for _, h := range evenly(c.Held, most) {
		dots := &inside
		if !h.IsInside(0.95) {
			dots = &outside
		}
		dots.Points, predictions = append(dots.Points, figure.Point{X: h.Measured, Y: h.Median}), append(predictions, h.Median)
		intervals.Samples = append(intervals.Samples, figure.Sample{X: h.Measured, Y: h.Median, Low: h.Low, High: h.High})
	}
	scale := b.outcomeScale(o.Objective).suiting(predictions)
	chart := figure.Chart{
		X: scale.axis("Measured "+o.Name, predictions...), Y: scale.axis("Predicted "+o.Name, predictions...),
		Layers: []figure.Layer{intervals, diagonal(), inside, outside},
	}
	f := narrow(chart, figure.Key{Name: "inside its 95% interval", Style: inside.Style}, figure.Key{Name: "outside", Style: outside.Style})
	section.Figure("held-out"+id, f, sentences(
		only(c.Folds == c.Settings, "Leave-one-out predictions: the model was fitted afresh without each of the %d settings in turn.", c.Settings),
		only(c.Folds < c.Settings, "Predictions by %d-fold cross-validation, as leave-one-out would be slow: the model was fitted afresh without each of %[1]d random parts of the %d settings.", c.Folds, c.Settings),
		only(len(c.Held) > c.Settings, "Results of one setting%s were held out together.", only(b.file.Fidelity != nil, ", at any fidelity,")),
		"Good predictions lie near the dashed line.",
		only(len(c.Held) > most, "Of the %d results, %d are drawn.", len(c.Held), most), scale.remark(predictions...)))
}

func (b *builder) calibration(section *page.Section, id string, o insight.Outcome) {
	const steps = 20
	c := o.Check
	held := figure.Curve{Pen: figure.Pen{Colour: figure.Blue, Width: 1.2}}
	chance := figure.Curve{Pen: figure.Pen{Colour: figure.Grey}, Band: 56}
	for i := range steps + 1 {
		p := float64(i) / steps
		sample := figure.Sample{X: 100 * p, Y: 100 * p, Low: 100 * p, High: 100 * p}
		if 0 < i && i < steps {
			low, high := c.Chance(p)
			sample.Y, sample.Low, sample.High = 100*c.Coverage(p), 100*low, 100*high
		}
		held.Samples, chance.Samples = append(held.Samples, sample), append(chance.Samples, sample)
	}
	chart := figure.Chart{
		X: figure.Span("Probability of the interval (%)", 0, 100, 0), Y: figure.Span("Results inside it (%)", 0, 100, 0),
		Layers: []figure.Layer{chance, diagonal(), held},
	}
	f := narrow(chart, figure.Key{Name: "this model", Style: figure.Plain(held.Pen)}, bandKey("range of chance", chance))
	section.Figure("calibration"+id, f, fmt.Sprintf("Calibration of the same predictions, noise included. The 95%% intervals hold %s of the results, and the 50%% intervals %s. "+
		"Below the grey band the model is too sure, and above it too cautious. Both checks speak only for settings like those tried.",
		percent(c.Coverage(0.95)), percent(c.Coverage(0.5))))
}

func bandKey(name string, c figure.Curve) figure.Key {
	return figure.Key{Name: name, Style: figure.Plain(figure.Pen{Colour: figure.Tint(c.Pen.Colour, float64(c.Band)/255), Width: 6})}
}
