package report

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
)

// maxSteps is about as many points as a panel can show.
const maxSteps = 120

// step is the spread over seeds after some evaluations.
type step struct {
	evaluations float64
	stats.Quartiles
}

// curve is a method's progress on a problem, from when it has a median.
type curve struct {
	style
	steps []step
}

// stepsOf returns the regret of runs if the optimum is known, and otherwise their best value.
func stepsOf(runs []*results.Run, p results.Problem) (steps []step) {
	count := min(p.Budget, maxSteps)
	for i := range count {
		evaluations := 1 + i*(p.Budget-1)/max(count-1, 1)
		spread, regret := stats.Spread(runs, p, evaluations)
		if p.Optimum != nil {
			spread = regret
		}
		if !math.IsNaN(spread.Median) {
			steps = append(steps, step{float64(evaluations), spread})
		}
	}
	return steps
}

// curves is the [plot.Plotter] of all the methods on a problem.
type curves []curve

// levels returns the medians and quartiles, less those that are missing.
func (cs curves) levels() (levels []float64) {
	for _, c := range cs {
		for _, s := range c.steps {
			levels = append(levels, s.Low, s.Median, s.High)
		}
	}
	return slices.DeleteFunc(levels, math.IsNaN)
}

// Plot draws every band before any line, and puts values beyond the axis at its ends.
func (cs curves) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	place := func(s step, y float64) vg.Point {
		return vg.Point{X: toX(s.evaluations), Y: toY(min(max(y, p.Y.Min), p.Y.Max))}
	}
	for _, c := range cs {
		c.drawBand(canvas, place, c.band(len(cs)))
	}
	for i, c := range cs {
		c.drawLine(canvas, place, (float64(i)+0.5)/float64(len(cs)))
	}
}

func (c curve) drawBand(canvas draw.Canvas, place func(step, float64) vg.Point, colour color.Color) {
	var lower, upper []vg.Point
	for _, s := range c.steps {
		if !math.IsNaN(s.Low) && !math.IsNaN(s.High) {
			lower, upper = append(lower, place(s, s.Low)), append(upper, place(s, s.High))
		}
	}
	slices.Reverse(upper)
	canvas.FillPolygon(colour, append(corners(lower), corners(upper)...))
}

// drawLine draws the median. Its markers are offset by a share of their
// spacing, so that those of methods with equal curves do not hide each other.
func (c curve) drawLine(canvas draw.Canvas, place func(step, float64) vg.Point, offset float64) {
	if len(c.steps) == 0 {
		return
	}
	line := make([]vg.Point, len(c.steps))
	for i, s := range c.steps {
		line[i] = place(s, s.Median)
	}
	canvas.StrokeLines(c.line, corners(line))
	const markers = 3
	for k := range markers {
		canvas.DrawGlyphNoClip(c.marker, line[int((float64(k)+offset)/markers*float64(len(line)))])
	}
}

// corners returns a line without the points inside its level stretches.
func corners(line []vg.Point) (kept []vg.Point) {
	for i, point := range line {
		if i == 0 || i == len(line)-1 || line[i-1].Y != point.Y || line[i+1].Y != point.Y {
			kept = append(kept, point)
		}
	}
	return kept
}
