package loop

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/core/space"
)

// Method is how to choose points: by a surrogate and an acquisition, by an
// optimizer, or with neither by the design alone. Zero options take their defaults.
type Method struct {
	Surrogate   core.Surrogate
	Acquisition core.Acquisition
	Optimizer   core.Optimizer

	// Design lays out the starting points.
	Design design.Kind
	// Initial is the number of starting points, towards which past results count.
	Initial int
	Search  search.Options
	// Batch says what to make of pending trials.
	Batch Batch
	// TrustRegion keeps the search to a box around the best point, which
	// grows after successes and shrinks after failures.
	TrustRegion bool
	// Escape sends every other trial far from all others once those near the best have stopped gaining.
	Escape bool
	// CostAware divides the score by a trial's predicted cost.
	CostAware bool
	// IgnorePriors makes the method act as if the task had none.
	IgnorePriors bool
	// Schedule chooses each trial's fidelity, if the task has one.
	Schedule Schedule
}

// Batch names a way to account for pending trials.
type Batch string

// The kinds of Batch. The default is Conditioning for an acquisition that provides it
// and not [core.StandIns]. Otherwise it is Believer for a surrogate that provides
// [core.Covariance], as its deviation then shrinks around a pending trial, and Liar for any other.
const (
	// Believer assumes the model's own prediction.
	Believer Batch = "believer"
	// Liar assumes the median result so far, or the prediction if that is worse.
	Liar Batch = "liar"
	// Conditioning has the acquisition average over the outcomes that the model thinks possible.
	Conditioning Batch = "conditioning"
)

// conditions reports whether the acquisition is given the pending points.
func (m Method) conditions() bool {
	traits := core.TraitsOf(m.Acquisition)
	return m.Batch == Conditioning || m.Batch == "" && traits.Has(core.Conditioning) && !traits.Has(core.StandIns)
}

// Check reports why the method cannot work on a task of the given shape.
func (m Method) Check(shape Shape) error {
	switch {
	case m.Optimizer != nil && (m.Surrogate != nil || m.Acquisition != nil):
		return errors.New("a method has either an optimizer, or a surrogate and an acquisition")
	case (m.Surrogate == nil) != (m.Acquisition == nil):
		return errors.New("a surrogate and an acquisition must be given together")
	case !slices.Contains([]Batch{"", Believer, Liar, Conditioning}, m.Batch):
		return fmt.Errorf("unknown batch %q; expected believer, liar or conditioning", m.Batch)
	case min(m.Initial, m.Search.Samples, m.Search.Restarts, m.Search.Iterations) < 0:
		return errors.New("the method's counts must not be negative")
	}
	if err := m.Schedule.check(); err != nil {
		return err
	}
	switch {
	case m.Surrogate != nil:
		return m.CheckModel(core.TraitsOf(m.Surrogate), core.TraitsOf(m.Acquisition), shape)
	case m.Optimizer != nil:
		return m.CheckOptimizer(core.TraitsOf(m.Optimizer), shape)
	}
	return nil
}

// CheckModel reports why m, with a surrogate and an acquisition of these traits, cannot work on a task of the given shape.
func (m Method) CheckModel(surrogate, acquisition core.Traits, shape Shape) error {
	if err := CheckPair(surrogate, acquisition, shape.Objectives); err != nil {
		return err
	}
	// An acquisition that draws functions spreads a batch by drawing again.
	drawsAgain := slices.Contains(acquisition.Needs, core.Draws)
	switch {
	case m.Batch == Conditioning && !acquisition.Has(core.Conditioning):
		return lacks("a batch by conditioning", core.Conditioning, "acquisition")
	case m.Batch == Conditioning && acquisition.Has(core.StandIns) && !drawsAgain && !surrogate.Has(core.Covariance):
		return lacks("a batch by conditioning", core.Covariance, "surrogate")
	case m.CostAware && !shape.Costs:
		return errors.New("a cost-aware method needs trials that measure their cost")
	case m.TrustRegion && (shape.Objectives > 1 || shape.Fidelity):
		return errors.New("a trust region follows one best result, so it goes with neither several objectives nor a fidelity")
	}
	return nil
}

// CheckPair reports why a surrogate and an acquisition cannot work together on the given number of objectives.
func CheckPair(surrogate, acquisition core.Traits, objectives int) error {
	if objectives > 1 && !acquisition.Has(core.Objectives) {
		return lacks(fmt.Sprintf("a task with %d objectives", objectives), core.Objectives, "acquisition")
	}
	for _, need := range acquisition.Needs {
		if need != core.Sample && !surrogate.Has(need) {
			return lacks("the acquisition", need, "surrogate")
		}
	}
	return nil
}

// CheckOptimizer reports why m, with an optimizer of these traits, cannot work on a task of the given shape.
func (m Method) CheckOptimizer(optimizer core.Traits, shape Shape) error {
	switch {
	case shape.Objectives > 1 && !optimizer.Has(core.Objectives):
		return lacks(fmt.Sprintf("a task with %d objectives", shape.Objectives), core.Objectives, "optimizer")
	case shape.Constraints && !optimizer.Has(core.Constraints):
		return lacks("a task with constraints on outcomes", core.Constraints, "optimizer")
	case m.Schedule != Schedule{} && optimizer.Has(core.Fidelity):
		return errors.New("the optimizer chooses fidelities itself, and takes no schedule")
	}
	return nil
}

func lacks(who string, need core.Capability, part string) error {
	return fmt.Errorf("%s needs the capability %q, which the %s does not provide", who, need, part)
}

// defaultStart returns a design and its size. The size is small, as a model with
// sensible priors beats a blind design almost at once.
func defaultStart(s *space.Space) (design.Kind, int) {
	const mostValues = 12
	values := 0
	for _, column := range s.Columns() {
		if column.Kind == core.Choice {
			values = max(values, min(column.Levels, mostValues))
		}
	}
	if s.Candidates() != nil && values == 0 {
		// Random rows follow the table's density, which shows where its maker saw promise.
		return design.Random, 2
	}
	// One value of a choice says nothing of the others, so each is tried.
	return design.LatinHypercube, max(min(s.Dim()/2, 10), 5, values)
}
