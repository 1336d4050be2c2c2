// Package method turns what a study or an experiment says of a method into one that runs on plugins.
package method

import "github.com/bolab-project/bolab/internal/yamlfile"

// Definition is a method as a file gives it. The zero Definition is the default method.
type Definition struct {
	yamlfile.Node
	Surrogate   *Component `yaml:"surrogate" doc:"the model of the objective"`
	Acquisition *Component `yaml:"acquisition" doc:"what makes a point worth evaluating"`
	Optimizer   *Component `yaml:"optimizer,short" doc:"a whole method, in place of a surrogate and an acquisition"`
	Design      Design     `yaml:"design" doc:"the starting points"`
	Search      Search     `yaml:"search" doc:"the effort spent on maximising the acquisition"`
	Batch       string     `yaml:"batch" enum:"believer,liar,conditioning" doc:"how pending trials are accounted for"`
	TrustRegion bool       `yaml:"trust_region" doc:"keep the search to a box around the best point that grows and shrinks, as in TuRBO"`
	Escape      *bool      `yaml:"escape" doc:"search far from all trials once those near the best have stopped gaining; true unless an acquisition is named"`
	CostAware   bool       `yaml:"cost_aware" doc:"divide the score by a trial's predicted cost"`
	Priors      *bool      `yaml:"priors" doc:"false ignores the parameters' priors"`
	Schedule    Schedule   `yaml:"schedule" doc:"how each trial's fidelity is chosen"`
}

// CheckSchedule refuses a schedule that would do nothing, given whether any task that the method is for has a fidelity.
func (d Definition) CheckSchedule(anyFidelity bool) error {
	if d.Has("schedule") && !anyFidelity {
		return d.Key("schedule").Errorf("it has no effect without a fidelity; add one, or leave this out")
	}
	return nil
}

// Component chooses a surrogate, an acquisition, an optimizer or a problem.
type Component struct {
	yamlfile.Node
	Name    string                      `yaml:"name,short" doc:"a name that bolab plugin list shows, or one that the plugin serves"`
	Plugin  string                      `yaml:"plugin" doc:"the path of a plugin's program or folder"`
	Options yamlfile.Map[yamlfile.Node] `yaml:",rest"`
}

// isNamed reports whether c replaces the default's component, and does not merely change its options.
func (c *Component) isNamed() bool { return c != nil && (c.Name != "" || c.Plugin != "") }

// Design chooses the starting points.
type Design struct {
	Name   string `yaml:"name,short" enum:"lhs,sobol,random" doc:"how the starting points are laid out" json:"name,omitempty"`
	Points int    `yaml:"points" min:"1" max:"100000" doc:"the number of starting points" json:"points,omitempty"`
}

// Schedule chooses fidelities.
type Schedule struct {
	Name string  `yaml:"name,short" enum:"hyperband,halving,none" doc:"halving starts every setting at the lowest fidelity, hyperband at any, and none at the highest" json:"name,omitempty"`
	Eta  float64 `yaml:"eta" min:"1.5" max:"100" doc:"one setting in this many is promoted, to this many times the fidelity" json:"eta,omitempty"`
}

// Search sets the effort of the acquisition search.
type Search struct {
	Samples    int `yaml:"samples" min:"1" max:"100000" doc:"points screened" json:"samples,omitempty"`
	Restarts   int `yaml:"restarts" min:"1" max:"1000" doc:"screened points that are then improved" json:"restarts,omitempty"`
	Iterations int `yaml:"iterations" min:"1" max:"10000" doc:"most rounds of improvement" json:"iterations,omitempty"`
}
