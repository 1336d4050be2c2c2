package results

import "encoding/json"

// Problem is one of the problems on which methods are compared.
type Problem struct {
	Name string `json:"name"`
	// Record holds all that decides its values.
	Record json.RawMessage `json:"record"`
	// Budget limits a run's evaluations, and Cost the sum of their costs. One of
	// them may be 0, which is no limit. Curves end at [Problem.Horizon].
	Budget int     `json:"budget"`
	Cost   float64 `json:"cost,omitempty"`
	// Dim counts the parameters, less the fidelity.
	Dim        int         `json:"dim"`
	Objectives []Objective `json:"objectives"`
	// Constraints names the constraints on outcomes.
	Constraints []string `json:"constraints,omitempty"`
	// Fidelity is zero if the problem has none.
	Fidelity Fidelity `json:"fidelity,omitzero"`
	// Optimum is the best value or, with several objectives, the greatest
	// hypervolume. It is nil when it is unknown.
	Optimum *float64 `json:"optimum"`
}

// Objective is an outcome to optimise.
type Objective struct {
	Name     string `json:"name"`
	Maximize bool   `json:"maximize"`
	// Reference bounds the hypervolume, if there are several objectives.
	Reference *float64 `json:"reference,omitempty"`
	// Inferred reports that [Results.InferReferences] chose the reference.
	Inferred bool `json:"inferred,omitempty"`
}

// Fidelity is the parameter that sets the effort spent on a trial.
type Fidelity struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Maximize reports whether a higher [Trial.Best] is better, as a hypervolume is.
func (p Problem) Maximize() bool { return len(p.Objectives) > 1 || p.Objectives[0].Maximize }

// Measure names what [Trial.Best] is a value of.
func (p Problem) Measure() string {
	if len(p.Objectives) > 1 {
		return "hypervolume"
	}
	return p.Objectives[0].Name
}

// Unit names what a run's progress is measured in: "cost" if there is a budget
// in cost, and otherwise "evaluations".
func (p Problem) Unit() string {
	if p.Cost > 0 {
		return "cost"
	}
	return "evaluations"
}

// Horizon returns the progress at which runs are compared, for [Run.At].
func (p Problem) Horizon() float64 {
	if p.Cost > 0 {
		return p.Cost
	}
	return float64(p.Budget)
}
