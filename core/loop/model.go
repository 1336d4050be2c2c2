package loop

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// outcomeModel is a fit together with the data that it was given.
type outcomeModel struct {
	core.Fit
	data core.Data
	// believed is data.Y, with each outlier as the model takes it.
	believed []float64
	scale    scale
	// trials holds the trial of each row of data.
	trials []int
	// best is an objective's value to improve on, on the model's scale, and bestTrial has it.
	best      float64
	bestTrial int
	// blur is a deviation that predict adds.
	blur float64
	// prospects caches [step.prospects], by the key of a setting.
	prospects map[string]prospect
}

const unknownNoise = -1

// newModel returns a model, yet to be fitted, of the values that an outcome had in the given trials.
func (l *Loop) newModel(outcome int, trials []int, values []float64) *outcomeModel {
	scale := scaleOf(values)
	for i, v := range values {
		values[i] = scale.apply(v)
	}
	return &outcomeModel{scale: scale, trials: trials, data: core.Data{
		Outcome: outcome, Columns: l.history.Columns, X: l.history.X.Select(trials), Y: values,
		Unit: scale.unit(), Seed: l.task.Seed.For("fit", outcome),
	}}
}

// measured returns a model, yet to be fitted, of an objective or a constraint.
// It is nil if no trial has measured that.
func (l *Loop) measured(k int) *outcomeModel {
	trials := slices.DeleteFunc(l.indices(core.Complete), func(i int) bool { return math.IsNaN(l.value(k, i)) })
	if len(trials) == 0 {
		return nil
	}
	m := l.newModel(k, trials, l.values(k, trials))
	data := &m.data
	data.Noisy, data.Listed, data.Neutral = l.task.Noisy, l.task.Space.Candidates() != nil, k >= l.history.Objectives
	if !core.TraitsOf(l.method.Surrogate).Has(core.KnownNoise) {
		return m
	}
	for row, i := range trials {
		if errors := l.trials[i].Errors; errors != nil && !math.IsNaN(errors[k]) {
			if data.Noise == nil {
				data.Noise = slices.Repeat([]float64{unknownNoise}, len(trials))
			}
			deviation := min(errors[k]/data.Unit, 1e6)
			data.Noise[row] = deviation * deviation
		}
	}
	return m
}

func (m *outcomeModel) fit(ctx context.Context, surrogate core.Surrogate) (err error) {
	if m.Fit, err = surrogate.Fit(ctx, m.data); err != nil {
		return err
	}
	if err := m.Check(m.data); err != nil {
		return fmt.Errorf("surrogate: %w", err)
	}
	if len(m.LengthScales) == 0 {
		m.LengthScales = nil
	}
	m.believed = slices.Clone(m.data.Y)
	for _, outlier := range m.Outliers {
		m.believed[outlier.Row] = outlier.Value
	}
	return nil
}

func (m *outcomeModel) predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	prediction, err := m.Model.Predict(ctx, query)
	if err != nil {
		return prediction, err
	}
	if err := prediction.Check(query); err != nil {
		return prediction, fmt.Errorf("surrogate: %w", err)
	}
	if m.blur > 0 {
		widen(prediction, m.blur)
	}
	return prediction, nil
}

// level returns a value in the outcome's own units on the model's scale.
func (m *outcomeModel) level(value float64) float64 {
	const far = 1e100
	return m.Warp.Apply(min(max(m.scale.apply(value), -far), far))
}

// limit returns the level below which a constraint is met. One that has been exactly 0 more than once, such as
// a count of errors, would be thought as likely broken as met there, so its limit is halfway to the next value up.
func (m *outcomeModel) limit() float64 {
	zero, ties, next := m.scale.apply(0), 0, math.Inf(1)
	for _, y := range m.data.Y[:len(m.data.Y)-m.data.Assumed] {
		if y == zero {
			ties++
		} else if y > zero {
			next = min(next, y)
		}
	}
	if ties < 2 {
		return m.level(0)
	}
	if isInfinite(next) {
		next = zero + 1
	}
	return (m.level(0) + m.Warp.Apply(next)) / 2
}

// outcomes returns the believed, standardised outcomes of the given trials, all of which the model must hold.
func (m *outcomeModel) outcomes(trials []int) []float64 {
	measured := len(m.trials) - m.data.Assumed
	outcomes := make([]float64, len(trials))
	for k, i := range trials {
		row, found := slices.BinarySearch(m.trials[:measured], i)
		if !found {
			row, _ = slices.BinarySearch(m.trials[measured:], i)
			row += measured
		}
		outcomes[k] = m.believed[row]
	}
	return outcomes
}

// assuming returns a model, yet to be fitted, that also holds stand-ins for
// the given trials. The stand-ins are on m's scale.
func (m *outcomeModel) assuming(trials []int, points core.Points, standIns []float64) *outcomeModel {
	with := *m
	with.trials, with.prospects = slices.Concat(m.trials, trials), nil
	data := &with.data
	data.X = data.X.Slice(0, data.X.Len())
	data.X.Append(points)
	data.Y, data.Assumed, data.State = slices.Clip(data.Y), len(trials), m.State
	for _, z := range standIns {
		data.Y = append(data.Y, m.Warp.Undo(z))
	}
	if data.Noise != nil {
		data.Noise = slices.Concat(data.Noise, slices.Repeat([]float64{unknownNoise}, len(trials)))
	}
	return &with
}
