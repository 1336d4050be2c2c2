package spec

import (
	"time"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// file is a study as it is written.
type file struct {
	yamlfile.Node `unsupported:"fidelity slurm"`

	Seed        *uint64                 `yaml:"seed" doc:"makes the suggestions repeatable; without it one is generated and stored"`
	Budget      int                     `yaml:"budget" min:"1" doc:"the number of suggested trials, failed ones included"`
	Parameters  yamlfile.Map[parameter] `yaml:"parameters,required" doc:"what to tune"`
	Objectives  yamlfile.Map[objective] `yaml:"objectives,required" doc:"what to optimise"`
	Outcomes    []string                `yaml:"outcomes,single" doc:"what is recorded besides the objective"`
	Constraints []string                `yaml:"constraints,single" doc:"expressions over parameters that every suggestion meets"`
	Candidates  string                  `yaml:"candidates" doc:"a CSV file of the only settings that may be suggested"`
	Noisy       bool                    `yaml:"noisy" doc:"whether a setting gives a different result each time, and may be repeated"`
	Command     []string                `yaml:"command" doc:"the program and its arguments, in which {name} stands for a parameter"`
	Timeout     time.Duration           `yaml:"timeout" above:"0" doc:"how long one trial may take"`
	Stop        Stop                    `yaml:"stop" doc:"reasons to stop before the budget is spent"`
	Method      method.Definition       `yaml:"method" doc:"how settings are chosen"`
}

type parameter struct {
	yamlfile.Node `unsupported:"prior"`

	Type   string   `yaml:"type,required" enum:"float,int,ordinal,choice" doc:"the kind of value"`
	Low    float64  `yaml:"low" doc:"the least value of a float or an int"`
	High   float64  `yaml:"high" doc:"the greatest value of a float or an int"`
	Step   float64  `yaml:"step" above:"0" doc:"allows only low, low + step and so on"`
	Log    bool     `yaml:"log" doc:"gives each order of magnitude the same attention"`
	Values []string `yaml:"values" doc:"the values of an ordinal or a choice"`
	When   string   `yaml:"when" doc:"an expression over other parameters, without which this one is inactive"`
	Assume *string  `yaml:"assume" doc:"the value in trials that were stored before this parameter was added"`
}

type objective struct {
	_ struct{} `unsupported:"reference"`

	Goal string `yaml:"goal,required,short" enum:"minimize,maximize,minimise,maximise" doc:"which way is better"`
}

// Stop holds the reasons to stop besides the budget. Zero values do not apply.
type Stop struct {
	_ struct{} `unsupported:"cost"`

	Target   *float64      `yaml:"target" doc:"stop once a result is this good"`
	Patience int           `yaml:"patience" min:"1" doc:"stop after this many trials without improvement"`
	Time     time.Duration `yaml:"time" above:"0" doc:"start no trial once a run has lasted this long"`
}
