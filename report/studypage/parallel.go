package studypage

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
	"github.com/bolab-project/bolab/study/store"
)

func (b *builder) parallel() {
	const mostAxes, mostOutcomes, mostLines = 12, 6, 300
	if len(b.Ranked) < 2 {
		return
	}
	results := insight.Sample(b.Ranked, mostLines/5, mostLines)
	outcomes := b.file.Modelled()
	omitted := max(len(outcomes)-mostOutcomes, 0)
	outcomes = outcomes[:len(outcomes)-omitted]
	parameters := b.weightiest(mostAxes - len(outcomes))
	chart := figure.Parallel{Absent: "n/a"}
	var columns [][]float64
	for _, j := range parameters {
		values := parametersOf(results, j)
		scale := b.parameterScale(j, values)
		places := scale.places(values)
		if b.Axes[j].Discrete {
			fanOut(places, len(b.Axes[j].Values))
		}
		chart.Axes, columns = append(chart.Axes, scale.Axis), append(columns, places)
	}
	caption := []string{"Each line is one result, from its parameters on the left to its outcomes on the right. Where the dark lines gather, the good settings agree."}
	for _, o := range outcomes {
		scale := b.outcomeScale(o)
		chart.Axes, columns, caption = append(chart.Axes, scale.axis(o.Name)), append(columns, outcomesOf(results, o.Name)), append(caption, scale.remark())
	}
	chart.Bundles = b.bundles(results, columns)
	b.page.Section("Parallel coordinates").Figure("parallel", chart.Figure(), sentences(append(caption,
		only(len(parameters) < b.file.Space.Dim(), "Of the %d parameters, %d are drawn%s.", b.file.Space.Dim(), len(parameters),
			only(b.Outcomes[0].Importance != nil, ": those that matter most for %s", outcomes[0].Name)),
		only(omitted > 0, "The last %d outcomes are left out.", omitted),
		only(len(results) < len(b.Ranked), "Of the %d results, the best %d and a random %d are drawn.", len(b.Ranked), mostLines/5, mostLines-mostLines/5))...))
}

// fanOut moves places on an axis of some levels slightly apart, in their order, so that equal ones do not hide each other.
func fanOut(places []float64, levels int) {
	for i := range places {
		places[i] += min(0.05*float64(levels), 0.3) * float64(i) / float64(len(places))
	}
}

// weightiest returns, in the file's order, at most so many of the parameters that matter most for the first objective.
func (b *builder) weightiest(most int) []int {
	order := slices.Clone(b.Outcomes[0].Order)
	for j := range b.file.Space.Dim() {
		if !slices.Contains(order, j) {
			order = append(order, j)
		}
	}
	return slices.Sorted(slices.Values(order[:min(len(order), most)]))
}

// bundles sorts some ranked results, which have the given value on each axis, from the worst kind to the best.
func (b *builder) bundles(results []study.Trial, columns [][]float64) []figure.Bundle {
	pen := func(colour color.NRGBA, opacity uint8, width float64) figure.Pen {
		colour.A = opacity
		return figure.Pen{Colour: colour, Width: width}
	}
	const broken, stopped, other, good, best = 0, 1, 2, 3, 4
	few := min(max(len(results)/5, 2), 20)
	bundles := []figure.Bundle{
		broken:  {Name: string(infeasible), Pen: pen(figure.Vermillion, 110, 0.5)},
		stopped: {Name: string(study.Stopped), Pen: pen(skyBlue, 150, 0.5)},
		other:   {Name: "others", Pen: pen(figure.Grey, 110, 0.5)},
		good:    {Name: "Pareto set", Pen: pen(figure.Blue, 200, 0.9)},
		best:    {Name: fmt.Sprint("trial ", b.Anchor.Number), Pen: pen(figure.Black, 255, 1.4)},
	}
	bundles[broken].Pen.Dashes = []float64{2, 1.5}
	if len(b.file.Objectives) == 1 {
		bundles[good].Name, bundles[best].Name = "next best", "best"+only(b.file.Noisy, " observed")
	}
	for i, t := range results {
		var k int
		switch state, single := b.kindOf(t), len(b.file.Objectives) == 1; {
		case state == infeasible:
			k = broken
		case single && i == 0 || !single && t.Number == b.Anchor.Number:
			k = best
		case !single && slices.ContainsFunc(b.Best, func(other study.Trial) bool { return other.Number == t.Number }):
			k = good
		case state != store.Complete:
			k = stopped
		case single && i < few:
			k = good
		default:
			k = other
		}
		record := make([]float64, len(columns))
		for j, column := range columns {
			record[j] = column[i]
		}
		bundles[k].Records = append(bundles[k].Records, record)
	}
	return slices.DeleteFunc(bundles, func(b figure.Bundle) bool { return b.Records == nil })
}
