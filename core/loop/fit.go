package loop

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// outcomeModel is a fit together with the data that it was given.
type outcomeModel struct {
	core.Fit
	data  core.Data
	scale scale
	// best is the value to improve on, on the model's scale, and bestRow the row that has it.
	best    float64
	bestRow int
}

// fitObjective fits the first objective to the complete trials.
func (s *step) fitObjective(ctx context.Context) (*outcomeModel, error) {
	if s.fitted == nil {
		data, scale := s.objectiveData(0)
		model, err := s.fit(ctx, data)
		if err != nil {
			return nil, err
		}
		model.scale = scale
		if err := model.findBest(ctx, s.task.Noisy); err != nil {
			return nil, err
		}
		s.fitted = model
	}
	s.next.Models[0], s.note = s.fitted.State, s.fitted.Note
	return s.fitted, nil
}

// objectiveData returns the complete trials' values of objective k.
func (l *Loop) objectiveData(k int) (core.Data, scale) {
	complete := l.indices(core.Complete)
	data, scale := l.newData(k, complete, l.losses(k, complete))
	data.Noisy, data.Listed = l.task.Noisy, l.task.Space.Candidates() != nil
	if !core.TraitsOf(l.method.Surrogate).Has(core.KnownNoise) {
		return data, scale
	}
	for row, i := range complete {
		if errors := l.trials[i].Errors; errors != nil && !math.IsNaN(errors[k]) {
			if data.Noise == nil {
				data.Noise = slices.Repeat([]float64{unknownNoise}, len(complete))
			}
			deviation := min(errors[k]/data.Unit, 1e6)
			data.Noise[row] = deviation * deviation
		}
	}
	return data, scale
}

const unknownNoise = -1

// newData standardises, in place, the values that an outcome had in the given trials.
func (l *Loop) newData(outcome int, trials []int, values []float64) (core.Data, scale) {
	scale := scaleOf(values)
	for i, v := range values {
		values[i] = scale.apply(v)
	}
	return core.Data{
		Outcome: outcome, Columns: l.history.Columns, X: l.history.X.Select(trials), Y: values,
		Unit: scale.unit(), Seed: l.task.Seed.For("fit", outcome), State: l.state.Models[outcome],
	}, scale
}

// fitSuccess models which trials succeed, as an outcome that is 0 for those and 1 for the others.
func (s *step) fitSuccess(ctx context.Context) (*limit, error) {
	ended := s.indices(core.Complete, core.Failed)
	failed := make([]float64, len(ended))
	for row, i := range ended {
		if s.trials[i].Status == core.Failed {
			failed[row] = 1
		}
	}
	data, scale := s.newData(len(s.task.Objectives), ended, failed)
	data.Neutral = true
	model, err := s.fit(ctx, data)
	if err != nil {
		return nil, err
	}
	s.next.Models[data.Outcome] = model.State
	midway := (model.Warp.Apply(scale.apply(0)) + model.Warp.Apply(scale.apply(1))) / 2
	return &limit{model: model, threshold: midway}, nil
}

func (l *Loop) fit(ctx context.Context, data core.Data) (*outcomeModel, error) {
	fit, err := l.method.Surrogate.Fit(ctx, data)
	if err != nil {
		return nil, err
	}
	if err := fit.Check(data); err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	if len(fit.LengthScales) == 0 {
		fit.LengthScales = nil
	}
	return &outcomeModel{Fit: fit, data: data}, nil
}

func (m *outcomeModel) predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	prediction, err := m.Model.Predict(ctx, query)
	if err != nil {
		return prediction, err
	}
	if err := prediction.Check(query); err != nil {
		return prediction, fmt.Errorf("surrogate: %w", err)
	}
	return prediction, nil
}

// findBest settles what counts as the best result so far. Under noise the best
// measurement is mostly luck, so the best prediction at a measured point stands in for it.
func (m *outcomeModel) findBest(ctx context.Context, noisy bool) error {
	const contenders = 128
	rows := m.ranking(contenders)
	m.bestRow, m.best = rows[0], m.Warp.Apply(m.data.Y[rows[0]])
	if !noisy && m.data.Noise == nil {
		return nil
	}
	prediction, err := m.predict(ctx, core.Query{X: m.data.X.Select(rows)})
	if err != nil {
		return err
	}
	m.best = slices.Min(prediction.Mean)
	m.bestRow = rows[slices.Index(prediction.Mean, m.best)]
	return nil
}

// ranking returns the rows of the best measurements, best first.
func (m *outcomeModel) ranking(count int) []int {
	rows := make([]int, len(m.data.Y)-m.data.Assumed)
	for i := range rows {
		rows[i] = i
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(m.data.Y[a], m.data.Y[b]), a-b) })
	return rows[:min(count, len(rows))]
}

// leaders returns the points of the best measurements, best first.
func (m *outcomeModel) leaders(count int) core.Points { return m.data.X.Select(m.ranking(count)) }

// dataWith returns the model's data and state with assumed rows added.
func (m *outcomeModel) dataWith(points core.Points, outcomes []float64) core.Data {
	data := m.data
	data.X = data.X.Slice(0, data.X.Len())
	data.X.Append(points)
	data.Y, data.Assumed, data.State = slices.Concat(data.Y, outcomes), len(outcomes), m.State
	if data.Noise != nil {
		data.Noise = slices.Concat(data.Noise, slices.Repeat([]float64{unknownNoise}, len(outcomes)))
	}
	return data
}
