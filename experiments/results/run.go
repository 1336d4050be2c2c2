package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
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
	Trials  []Trial `json:"trials"`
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
	// Round counts the batches, from 1.
	Round int `json:"round"`
	// Parameters is an object that holds the active ones. [Results] leave it
	// on disk, as it would be most of their size.
	Parameters json.RawMessage `json:"parameters"`
	// Value holds each objective's noise-free value, and Observed what the
	// method was told. Both are in the user's sign, and empty if there is a Failure.
	Value    []float64 `json:"value,omitempty"`
	Observed []float64 `json:"observed,omitempty"`
	Failure  string    `json:"failure,omitempty"`
	// Best is the noise-free value of the trial that the method recommended
	// after this one, and Regret its distance from the optimum.
	Best   Number `json:"best"`
	Regret Number `json:"regret"`
	// Note tells of an approximation that the method made.
	Note string `json:"note,omitempty"`
	// Suggesting is the seconds that the method took, and Evaluating those that the problem took.
	Suggesting float64 `json:"suggesting"`
	Evaluating float64 `json:"evaluating"`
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

// After returns the run's best value and its regret after a number of
// evaluations, or NaN for what it lacks. A run that ended earlier keeps its last ones.
func (r *Run) After(evaluations int) (best, regret float64) {
	n := min(evaluations, len(r.Trials))
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	return float64(r.Trials[n-1].Best), float64(r.Trials[n-1].Regret)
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
	case r.Ending == Spent && len(r.Trials) != r.Spec.Budget:
		return fmt.Errorf("it has %d trials, not %d", len(r.Trials), r.Spec.Budget)
	}
	return nil
}

func (r *Run) forgetParameters() {
	for i := range r.Trials {
		r.Trials[i].Parameters = nil
	}
}
