package studypage

import (
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/study/insight"
)

func (b *builder) importance(section *page.Section, id string, o insight.Outcome, trusted bool) {
	const least, most, negligible = 10, 20, 0.005
	order := slices.DeleteFunc(slices.Clone(o.Order), func(j int) bool { return j >= len(o.Importance) })
	switch {
	case o.Importance == nil && b.file.Space.Dim() > insight.MostWeighed:
		section.Paragraph(fmt.Sprintf("Importance is left out for more than %d parameters, so the figures show the first ones.", insight.MostWeighed))
		return
	case o.Importance == nil:
		section.Paragraph("The model predicts the same value everywhere, so no parameter is more important than another.")
		return
	case len(order) < 2:
		return
	}
	bars, names := figure.Bars{Colour: figure.Blue}, []string{}
	if !trusted {
		bars.Colour = figure.Grey
	}
	shown, bound := order[:min(len(order), most)], false
	for len(shown) > least && o.Importance[shown[len(shown)-1]] < negligible {
		shown = shown[:len(shown)-1]
	}
	for _, j := range slices.Backward(shown) {
		label := percent(o.Importance[j]) + only(b.Axes[j].Bound, " *")
		bars.Lengths, bars.Labels = append(bars.Lengths, 100*o.Importance[j]), append(bars.Labels, label)
		names, bound = append(names, b.file.Space.Columns()[j].Name), bound || b.Axes[j].Bound
	}
	chart := figure.Chart{X: figure.Span("Total Sobol index (%)", 0, 1.18*slices.Max(bars.Lengths), 0), Y: figure.Named("", names, 90, false), Layers: []figure.Layer{bars}}
	sheet := figure.Sheet{Width: figure.Narrow, PlotHeight: max(float64(len(names))*10, min(float64(len(names))*15, 120)), Columns: 1, Charts: []figure.Chart{chart}}
	over := "the settings that may be suggested"
	if b.file.Space.Candidates() != nil {
		over = "the candidates"
	}
	section.Figure("importance"+id, sheet.Figure(), sentences(
		fmt.Sprintf("Importance for %s: the share of the variance of the model's prediction, over %s%s, in which each parameter has a part.",
			o.Name, over, only(b.file.Fidelity != nil, " at %s", b.atFidelity(b.Fidelity))),
		"What parameters do together counts for each of them, so the shares need not add up to 100%.",
		only(bound, "A parameter marked * can hardly change unless others do, so its share includes the effect of their giving way."),
		only(len(order) > len(shown), "Of the %d parameters, the least important %d are left out.", len(order), len(order)-len(shown)),
		only(!trusted, "The bars are grey because the model has not been shown to beat the mean.")))
}
