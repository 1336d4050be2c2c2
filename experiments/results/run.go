package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
)

// Run is one method on one problem with one seed.
type Run struct {
	Format int `json:"bolab_results"`
	// Names holds those under which the run was made. They are for people; the lock's are the ones that count.
	Names      Series      `json:"series"`
	Spec       Spec        `json:"spec"`
	Seed       int         `json:"seed"`
	Build      Build       `json:"build"`
	Objectives []Objective `json:"objectives"`

	Ending Ending `json:"ending"`
	// Failure says why a run failed.
	Failure string  `json:"failure,omitempty"`
	Seconds float64 `json:"seconds"`
	// Trials are in the order in which they ended.
	Trials []Trial `json:"trials"`
}

// Ending says why a run has no more trials.
type Ending string

// The ways in which a run ends.
const (
	Spent     Ending = "budget"
	Exhausted Ending = "exhausted"
	Failed    Ending = "failed"
)

// Trial is one evaluation.
type Trial struct {
	// Round counts the batches from 1 or, with workers, the trials as they started.
	Round int `json:"round"`
	// Parameters is an object that holds the active ones. [Results] leave it
	// on disk, as it would be most of their size.
	Parameters json.RawMessage `json:"parameters"`
	// Value holds each objective's noise-free value, and Observed what the
	// method was told. Both are in the user's sign, and empty if there is a Failure.
	Value    []float64 `json:"value,omitempty"`
	Observed []float64 `json:"observed,omitempty"`
	Failure  string    `json:"failure,omitempty"`
	// Constraints holds the noise-free value of each constraint, which is met at or below 0.
	Constraints []Number `json:"constraints,omitempty"`
	// Fidelity is that at which the trial ran, or 0 if the problem has none.
	Fidelity float64 `json:"fidelity,omitempty"`
	// Cost is this trial's, and Spent that of the run's trials up to and including it.
	Cost  float64 `json:"cost"`
	Spent float64 `json:"spent"`
	// Clock is the virtual time at which the trial ended, if the run has workers.
	Clock float64 `json:"clock,omitempty"`
	// Best is the noise-free value, at the highest fidelity, of the setting that
	// the run is scored on after this trial. With several objectives it is the
	// hypervolume of the feasible trials so far. Regret is its distance from the
	// optimum. There is neither while nothing is feasible.
	Best   Number `json:"best"`
	Regret Number `json:"regret"`
	// Note tells of an approximation that the method made.
	Note string `json:"note,omitempty"`
	// Suggesting is the seconds that the method took, and Evaluating those that the problem took.
	Suggesting float64 `json:"suggesting"`
	Evaluating float64 `json:"evaluating"`
}

// Feasible reports whether the trial has values, and truly meets every constraint.
func (t Trial) Feasible() bool {
	return t.Failure == "" && !slices.ContainsFunc(t.Constraints, func(c Number) bool { return !(c <= 0) })
}

// Number is a float that is NaN, or null in JSON, when there is none.
type Number float64

// None returns the absent number.
func None() Number { return Number(math.NaN()) }

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if x := float64(n); math.IsNaN(x) || math.IsInf(x, 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*n = None()
		return nil
	}
	x, err := strconv.ParseFloat(string(text), 64)
	*n = Number(x)
	return err
}

// At is like [Run.After], for progress in the problem's [Problem.Unit]. A trial
// counts only once all of its cost is spent.
func (r *Run) At(progress float64) (best, regret float64) {
	if r.Spec.Cost == 0 {
		return r.After(int(progress))
	}
	return r.After(sort.Search(len(r.Trials), func(i int) bool { return r.Trials[i].Spent > progress*(1+rounding) }))
}

// After returns the run's best value and its regret after a number of
// evaluations, or NaN for what it lacks. A run that ended earlier keeps its last ones.
func (r *Run) After(evaluations int) (best, regret float64) {
	n := min(evaluations, len(r.Trials))
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	return float64(r.Trials[n-1].Best), float64(r.Trials[n-1].Regret)
}

// Progress returns how far the run got, in its problem's [Problem.Unit].
func (r *Run) Progress() float64 {
	if r.Spec.Cost == 0 {
		return float64(len(r.Trials))
	}
	return r.Spent()
}

// Spent returns the cost of all the trials.
func (r *Run) Spent() float64 {
	if len(r.Trials) == 0 {
		return 0
	}
	return r.Trials[len(r.Trials)-1].Spent
}

// Times returns the seconds that the method took in all, and those that the problem took.
func (r *Run) Times() (suggesting, evaluating float64) {
	for i := range r.Trials {
		suggesting += r.Trials[i].Suggesting
		evaluating += r.Trials[i].Evaluating
	}
	return suggesting, evaluating
}

// check reports why r cannot be the run of a series with the given seed.
func (r *Run) check(id string, seed int) error {
	switch {
	case r.Format != Format:
		return fmt.Errorf("its format is %d, not %d", r.Format, Format)
	case r.Names.ID != id || r.Seed != seed:
		return errors.New("it holds another run")
	case r.Ending == Spent && r.Spec.Allows(len(r.Trials), r.Spent()):
		return fmt.Errorf("its %d trials do not use up its budget", len(r.Trials))
	}
	return nil
}

func (r *Run) forgetParameters() {
	for i := range r.Trials {
		r.Trials[i].Parameters = nil
	}
}
