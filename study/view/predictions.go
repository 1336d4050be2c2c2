package view

import (
	"fmt"
	"slices"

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

// Prediction holds the belief about one outcome at each setting.
type Prediction struct {
	Outcome string
	Beliefs []loop.Belief
}

// Predictions returns a record per setting and outcome: first of a new measurement,
// and then of the true value. With labelled, a column names the outcome.
func Predictions(s *space.Space, settings []space.Setting, predictions []Prediction, labelled bool, q Question) output.Records {
	records, each := output.Records{Columns: parameterColumns(s)}, len(predictions)
	for _, setting := range settings {
		for range each {
			records.Add(appendParameters(nil, s, study.Trial{Setting: setting})...)
		}
	}
	if labelled {
		addColumn(&records, output.Column{Name: "outcome"}, func(i int) any { return predictions[i%each].Outcome })
	}
	q.addColumns(&records, "", func(i int) (loop.Belief, bool) { return predictions[i%each].Beliefs[i/each].Measured(), true })
	q.addColumns(&records, "true_", func(i int) (loop.Belief, bool) { return predictions[i%each].Beliefs[i/each], true })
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

// NoisyBest returns the records of the best observed trials, and then those of the
// best predicted ones with the beliefs about their true values.
func NoisyBest(file *spec.Study, observed []study.Trial, predicted []study.Estimate, format output.Format) output.Records {
	trials := slices.Clone(observed)
	for _, estimate := range predicted {
		trials = append(trials, estimate.Trial)
	}
	records := Trials(file, trials, format, 0)
	addColumn(&records, output.Column{Name: "best"}, func(i int) any {
		if i < len(observed) {
			return "observed"
		}
		return "predicted"
	})
	for k, name := range file.Outcomes.Objectives {
		prefix := "true_"
		if len(file.Objectives) > 1 {
			prefix += name + "_"
		}
		Question{Level: DefaultLevel}.addColumns(&records, prefix, func(i int) (loop.Belief, bool) {
			if i < len(observed) {
				return loop.Belief{}, false
			}
			return predicted[i-len(observed)].Beliefs[k], true
		})
	}
	return records
}
