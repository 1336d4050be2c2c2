package core

import (
	"context"
	"fmt"
)

// Optimizer is a whole method, such as CMA-ES, that proposes points itself.
type Optimizer interface {
	// Suggest proposes the next point. The caller moves it to the nearest legal one.
	Suggest(ctx context.Context, history History) (Proposal, error)
}

// Recommender is an optimizer that provides [Recommendation].
type Recommender interface {
	// Recommend returns the index of the complete trial whose setting the optimizer believes to be the
	// best, or -1 to stand by the best measurement. Calling it must not change later suggestions.
	Recommend(ctx context.Context, history History) (int, error)
}

// Recommend asks an optimizer that provides [Recommendation] for one, and checks the answer.
func Recommend(ctx context.Context, optimizer Optimizer, history History) (int, error) {
	recommender, ok := optimizer.(Recommender)
	if !ok {
		return -1, fmt.Errorf("it provides %q, but has no method Recommend", Recommendation)
	}
	trial, err := recommender.Recommend(ctx, history)
	if err == nil && trial != -1 && (trial < 0 || trial >= len(history.Records) || history.Records[trial].Status != Complete) {
		return -1, fmt.Errorf("the recommendation is %d, want the index of a complete trial", trial)
	}
	return trial, err
}

// Status says what has become of a trial.
type Status uint8

const (
	// Pending trials await their result.
	Pending Status = iota
	// Complete trials have a finite value for every objective.
	Complete
	// Failed trials ended without a result.
	Failed
	// Withdrawn trials are to be ignored.
	Withdrawn
)

// History is a run so far, with its trials in the order in which they were made.
// Unlike other arguments, its X, Y, C and Records change after the call.
type History struct {
	Columns    []Column
	Objectives int
	// Constraints counts the constraints on outcomes.
	Constraints int
	X           Points
	// Y holds a row of Objectives values per trial, in the user's units but
	// with lower always better. They are 0 unless the trial is complete.
	Y []float64
	// C holds a row of Constraints values per trial, which are met at or below 0.
	// They are 0 unless the trial is complete, and NaN where they were not measured.
	C       []float64
	Records []Record
	// Budget is the planned number of suggestions, or 0 when there is no plan.
	Budget int
	// Batch is the planned number of suggestions between one arrival of results and the next, or 0 when there is no plan.
	Batch int
	// References is nil, or holds for each of several objectives the value, like
	// those in Y, beyond which a result is of no use. It is NaN where none is given.
	References []float64
	// Efforts is nil, or holds the lowest and the highest fidelity in the user's
	// units, between which the fidelity column is logarithmic.
	Efforts []float64
	// Seed is the run's seed, exactly as the user gave it.
	Seed Seed
	// State is the State of the last proposal, or nil.
	State []byte
	// Journal, if not nil, is told of every change to a trial from one call to the next, which a
	// [Bookmark] then gives. Whoever hands on an altered or earlier copy of the run must set it to nil.
	Journal *Journal
}

// Record holds the circumstances of a trial. They let a method that cannot
// save its state rebuild it, by replaying the run in its original order.
type Record struct {
	Status Status
	// Proposed reports that the optimizer proposed the trial itself.
	Proposed bool
	// EndedAt is the number of trials that existed when this one ended, or 0
	// while it is pending. In a run that was resumed, a result from before
	// counts as having arrived at once.
	EndedAt int
}

// Proposal is an optimizer's next point.
type Proposal struct {
	// Point holds a value per column.
	Point []float64
	// State is passed to the next call.
	State []byte
}
