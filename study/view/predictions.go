package view

import (
	"fmt"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
)

// DefaultLevel is the usual probability that an interval holds.
const DefaultLevel = 0.95

// Question says what to tell of each belief.
type Question struct {
	// Level is the probability that an interval holds.
	Level float64
	// Below is nil, or a threshold.
	Below *float64
}

// Predictions returns a record per setting: first of a new measurement, and then of the true value.
func Predictions(s *space.Space, settings []space.Setting, beliefs []loop.Belief, q Question) output.Records {
	records := output.Records{Columns: parameterColumns(s, 0)}
	for _, setting := range settings {
		records.Add(appendParameters(nil, s, study.Trial{Setting: setting})...)
	}
	q.addColumns(&records, "", func(i int) (loop.Belief, bool) { return beliefs[i].Measured(), true })
	q.addColumns(&records, "true_", func(i int) (loop.Belief, bool) { return beliefs[i], true })
	return records
}

// Legend says what the columns of [Predictions] mean.
func (q Question) Legend(outcome string) string {
	legend := fmt.Sprintf("mean, lower and upper (a %s%% interval) describe a new measurement of %s, noise included", output.Text(100*q.Level, Digits), outcome)
	if q.Below != nil {
		legend += fmt.Sprintf(", and p_below is the probability that it is below %s", output.Text(*q.Below, 0))
	}
	return legend + ".\nThe true_ columns describe the underlying value, without the noise."
}

func (q Question) addColumns(records *output.Records, prefix string, beliefAt func(row int) (loop.Belief, bool)) {
	add := func(name string, digits int, of func(loop.Belief) float64) {
		addColumn(records, output.Column{Name: prefix + name, Digits: digits}, func(i int) any {
			if belief, ok := beliefAt(i); ok {
				return of(belief)
			}
			return nil
		})
	}
	add("mean", Digits, loop.Belief.Mean)
	add("lower", Digits, func(b loop.Belief) float64 { return b.Quantile((1 - q.Level) / 2) })
	add("upper", Digits, func(b loop.Belief) float64 { return b.Quantile((1 + q.Level) / 2) })
	if q.Below != nil {
		add("p_below", 3, func(b loop.Belief) float64 { return b.Below(*q.Below) })
	}
}

// NoisyBest returns two records: the best observed trial, and the best
// predicted one with the belief about its true value.
func NoisyBest(file *spec.Study, observed, predicted study.Trial, belief loop.Belief, format output.Format) output.Records {
	records := Trials(file, []study.Trial{observed, predicted}, format, 0)
	addColumn(&records, output.Column{Name: "best"}, func(i int) any { return []string{"observed", "predicted"}[i] })
	Question{Level: DefaultLevel}.addColumns(&records, "true_", func(i int) (loop.Belief, bool) { return belief, i == 1 })
	return records
}
