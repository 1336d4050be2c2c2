package loop

import (
	"cmp"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/search"
)

// trustRegion follows TuRBO (Eriksson et al., 2019), except that after a
// restart the model keeps the earlier results.
type trustRegion struct {
	// side is the box's typical width.
	side float64
	// centre is the row, among the complete trials, of the best result since the last restart.
	centre int
	// starts counts the space-filling results that the region still lacks.
	starts              int
	successes, failures int
}

const (
	firstSide, leastSide, greatestSide = 0.8, 1.0 / 128, 1.6
	successesToGrow                    = 3
	// leastGain is the improvement, in standard deviations of the results, that counts as a success.
	leastGain = 1e-3
)

// replayTrust works out the region from the results as the model believes them, so that it needs no stored state.
func (l *Loop) replayTrust(model *outcomeModel) *trustRegion {
	failuresToShrink := max(4, l.task.Space.Dim())
	r, first := &trustRegion{side: firstSide, starts: l.method.Initial}, 0
	var unit float64
	for row := range model.trials {
		gain := l.gain(model, r.centre, row)
		if gain > 0 || row == first {
			r.centre = row
		}
		if r.isStarting() {
			if r.starts--; !r.isStarting() {
				unit = scaleOf(model.believed[first : row+1]).unit()
			}
			continue
		}
		r.record(gain > leastGain*unit, failuresToShrink)
		if r.side < leastSide {
			r, first = &trustRegion{side: firstSide, starts: l.method.Initial}, row+1
		}
	}
	return r
}

func (r *trustRegion) isStarting() bool { return r.starts > 0 }

func (r *trustRegion) record(success bool, failuresToShrink int) {
	if success {
		r.successes, r.failures = r.successes+1, 0
	} else {
		r.successes, r.failures = 0, r.failures+1
	}
	if r.successes == successesToGrow {
		r.side, r.successes = min(2*r.side, greatestSide), 0
	}
	if r.failures == failuresToShrink {
		r.side, r.failures = r.side/2, 0
	}
}

// gain returns how much better one row of a model is than another. Coming
// nearer to meeting the constraints outweighs any change in the objective.
func (l *Loop) gain(model *outcomeModel, from, to int) float64 {
	if nearer := cmp.Compare(l.violation(model.trials[from]), l.violation(model.trials[to])); nearer != 0 {
		return math.Inf(nearer)
	}
	return model.believed[from] - model.believed[to]
}

// localise returns the model with the region's best result as the one to improve on.
func (r *trustRegion) localise(model *outcomeModel) *outcomeModel {
	local := *model
	local.best = max(model.best, model.Warp.Apply(model.believed[r.centre]))
	return &local
}

// confine restricts a search to the region, whose sides are in proportion to the model's length scales.
func (r *trustRegion) confine(problem *search.Problem, model *outcomeModel) {
	columns := model.data.Columns
	logScales, logSum, numeric := make([]float64, len(columns)), 0.0, 0.0
	for j, scale := range model.LengthScales {
		if columns[j].Kind == core.Numeric {
			logScales[j] = math.Log(min(scale, 2))
			logSum, numeric = logSum+logScales[j], numeric+1
		}
	}
	problem.Anchors, problem.Region = model.data.X.Slice(r.centre, r.centre+1), &search.Region{}
	for j, u := range problem.Anchors.Data {
		reach := r.side / 2 * math.Exp(logScales[j]-logSum/max(numeric, 1))
		if levels := columns[j].Levels; levels > 0 {
			reach = max(reach, 1/float64(levels))
		}
		u = min(max(u, 0), 1)
		problem.Region.Low, problem.Region.High = append(problem.Region.Low, u-reach), append(problem.Region.High, u+reach)
	}
}
