package spec

import (
	"time"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// file is a study as it is written.
type file struct {
	yamlfile.Node

	Seed        *uint64                 `yaml:"seed" doc:"makes the suggestions repeatable; without it one is generated and stored"`
	Budget      int                     `yaml:"budget" min:"1" doc:"the number of suggested trials, failed ones included"`
	Parameters  yamlfile.Map[parameter] `yaml:"parameters,required" doc:"what to tune"`
	Objectives  yamlfile.Map[objective] `yaml:"objectives,required" doc:"what to optimise; two or more give a Pareto set"`
	Outcomes    []string                `yaml:"outcomes,single" doc:"what is recorded besides the objectives; one named cost is what the trial cost"`
	Constraints []string                `yaml:"constraints,single" doc:"expressions over parameters that every suggestion meets, and inequalities over outcomes that a feasible result meets"`
	Fidelity    *fidelity               `yaml:"fidelity" doc:"an effort, such as epochs, of which promising settings get more"`
	Candidates  string                  `yaml:"candidates" doc:"a CSV file of the only settings that may be suggested"`
	Noisy       bool                    `yaml:"noisy" doc:"whether a setting gives a different result each time, and may be repeated"`
	Command     []string                `yaml:"command" doc:"the program and its arguments, in which {name} stands for a parameter"`
	Timeout     time.Duration           `yaml:"timeout" above:"0" doc:"how long one trial may take"`
	Stop        stop                    `yaml:"stop" doc:"reasons to stop before the budget is spent"`
	Method      method.Definition       `yaml:"method" doc:"how settings are chosen"`
	Slurm       slurm.Block             `yaml:"slurm" doc:"long options of sbatch for run --slurm, such as partition, time, mem and gpus"`
}

type parameter struct {
	yamlfile.Node

	Type   string   `yaml:"type,required" enum:"float,int,ordinal,choice" doc:"the kind of value"`
	Low    float64  `yaml:"low" doc:"the least value of a float or an int"`
	High   float64  `yaml:"high" doc:"the greatest value of a float or an int"`
	Step   float64  `yaml:"step" above:"0" doc:"allows only low, low + step and so on"`
	Log    bool     `yaml:"log" doc:"gives each order of magnitude the same attention"`
	Values []string `yaml:"values" doc:"the values of an ordinal or a choice"`
	When   string   `yaml:"when" doc:"an expression over other parameters, without which this one is inactive"`
	Assume *string  `yaml:"assume" doc:"the value in trials that were stored before this parameter was added"`
	Prior  prior    `yaml:"prior" doc:"where you expect the best value"`
}

type prior struct {
	Center     string `yaml:"center,required,short" doc:"the value that you expect to be the best"`
	Confidence string `yaml:"confidence" enum:"low,medium,high" doc:"how sure you are; by default medium"`
}

type fidelity struct {
	yamlfile.Node

	Name   string  `yaml:"name,required" doc:"the name of the parameter that this adds"`
	Low    float64 `yaml:"low,required" above:"0" doc:"the least effort that tells anything"`
	High   float64 `yaml:"high,required" above:"0" doc:"the full effort"`
	Type   string  `yaml:"type" enum:"float,int" doc:"by default int if both bounds are whole"`
	Assume *string `yaml:"assume" doc:"the effort in trials that were stored before the fidelity was added"`
}

type objective struct {
	Goal      string   `yaml:"goal,required,short" enum:"minimize,maximize,minimise,maximise" doc:"which way is better"`
	Reference *float64 `yaml:"reference" doc:"with several objectives, the value beyond which a result is of no use"`
	Literal   bool     `yaml:"literal" doc:"the name is that of a result, although it reads as a formula"`
}

type stop struct {
	Target   yamlfile.Node `yaml:"target" doc:"stop once a feasible result is this good: a number, or one for each objective by name"`
	Patience int           `yaml:"patience" min:"1" doc:"stop after this many trials without improvement"`
	Time     time.Duration `yaml:"time" above:"0" doc:"start no trial once a run has lasted this long"`
	Cost     float64       `yaml:"cost" above:"0" doc:"a budget for the sum of the trials' costs: the outcome named cost, else the fidelity gained, else 1"`
}
