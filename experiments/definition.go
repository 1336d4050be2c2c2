package experiments

import (
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// Definition is an experiment as a file gives it.
type Definition struct {
	Comparison
	Problems []Problem `yaml:"problems,required" doc:"what the methods optimise"`
}

// Comparison is all of an experiment but its problems.
type Comparison struct {
	yamlfile.Node
	Seeds   Seeds                           `yaml:"seeds,required" doc:"how often each method runs on each problem"`
	Budget  int                             `yaml:"budget" min:"1" max:"100000" doc:"evaluations in a run, starting points included"`
	Cost    float64                         `yaml:"cost" above:"0" max:"1e12" doc:"the cost after which no trial of a run starts; methods are then compared by cost"`
	Batch   int                             `yaml:"batch" min:"1" max:"100000" doc:"points that are suggested before any of them is evaluated"`
	Workers int                             `yaml:"workers" min:"1" max:"100000" doc:"trials that run at a time on a virtual clock, each for as long as it costs"`
	Initial int                             `yaml:"initial" min:"1" max:"100000" doc:"starting points that all methods with one seed share"`
	Methods yamlfile.Map[method.Definition] `yaml:"methods" doc:"methods by name; {} is the default method"`
	Matrix  *Matrix                         `yaml:"matrix" doc:"adds every pair of a surrogate and an acquisition, named like gp+ei"`

	ScoredOn string      `yaml:"scored_on" enum:"recommendation,measurement" doc:"the setting by which every method is scored: the one that it recommends, which is the default, or that of its best measurement"`
	Baseline string      `yaml:"baseline" doc:"the method over which the others' saving in evaluations or cost is measured"`
	Slurm    slurm.Block `yaml:"slurm" doc:"long options of sbatch for bench --slurm, such as partition, time, mem and gpus"`
}

// Seeds is a range of seeds.
type Seeds struct {
	Count int `yaml:"count,short,required" min:"1" max:"100000" doc:"the number of seeds"`
	From  int `yaml:"from" min:"0" max:"2000000000" doc:"the first seed"`
}

// Matrix stands for every pair of a surrogate and an acquisition.
type Matrix struct {
	Surrogate   []method.Component `yaml:"surrogate,required,single" doc:"surrogates, with or without options"`
	Acquisition []method.Component `yaml:"acquisition,required,single" doc:"acquisitions, with or without options"`
}

// Problem has the keys of every kind of problem. One of plugin, table, study
// and function settles the kind, and with it which other keys are allowed.
type Problem struct {
	problemKeys
	Options yamlfile.Map[yamlfile.Node] `yaml:",rest"`
}

type problemKeys struct {
	Common
	Function
	Table
	Plugin string `yaml:"plugin" doc:"the path of a problem plugin, whose options are the other keys"`
	Study  string `yaml:"study" doc:"the path of a study file, whose command is the problem"`
}

// Common has the keys that every kind of problem takes.
type Common struct {
	yamlfile.Node
	Name   string  `yaml:"name" doc:"what results call the problem"`
	Budget int     `yaml:"budget" min:"1" max:"100000" doc:"evaluations in a run, in place of the experiment's budget and cost"`
	Cost   float64 `yaml:"cost" above:"0" max:"1e12" doc:"the budget in cost, in place of the experiment's budget and cost"`
	Noise  Noise   `yaml:"noise" doc:"Gaussian noise to add to what methods observe"`
	Prior  *Prior  `yaml:"prior" doc:"where methods are told to expect the optimum"`
}

// Prior is a belief about the optimum's place, either given or drawn for each seed.
type Prior struct {
	yamlfile.Node `json:"-"`
	Kind          string   `yaml:"kind,short" json:"kind,omitempty" enum:"strong,good,wrong" doc:"centred near the optimum, off by 1% or 10% of each range, or on the worst of many points"`
	Center        []string `yaml:"center,single" json:"center,omitempty" doc:"a value for each input"`
	Confidence    string   `yaml:"confidence" json:"confidence,omitempty" enum:"low,medium,high" doc:"how near to the centre the optimum is said to be; medium by default"`
}

// Noise gives a standard deviation in one of two ways.
type Noise struct {
	yamlfile.Node
	Deviations []float64 `yaml:"sd,short,single" min:"0" doc:"the standard deviation: one for all objectives, one for each, or one for each objective and constraint"`
	Share      float64   `yaml:"iqr" min:"0" max:"100" doc:"the standard deviation, as a share of each objective's interquartile range"`
}

// Function is a test function, and the ways in which it is made harder.
type Function struct {
	Function      string       `yaml:"function,short" json:"function" doc:"a name that bolab problems shows, or one that the plugin serves"`
	Dim           int          `yaml:"dim" json:"dim" min:"1" doc:"the number of inputs"`
	Instance      int          `yaml:"instance" json:"instance,omitempty" min:"1" doc:"the instance of a bbob function"`
	NumObjectives int          `yaml:"num_objectives" json:"num_objectives,omitempty" min:"1" doc:"the number of objectives, where that can vary"`
	Fidelity      *Fidelity    `yaml:"fidelity" json:"fidelity,omitempty" doc:"the range of a multi-fidelity function's fidelity"`
	Bounds        [][2]float64 `yaml:"bounds,single" json:"bounds,omitempty" doc:"[low, high] for all inputs, or a list of such a pair for each"`

	Shift     bool    `yaml:"shift" json:"shift,omitempty" doc:"move the optimum to a random place"`
	Rotate    bool    `yaml:"rotate" json:"rotate,omitempty" doc:"turn the landscape at random about its optimum"`
	Embed     int     `yaml:"embed" json:"embed,omitempty" min:"1" doc:"add irrelevant inputs, up to this many in all"`
	Failures  float64 `yaml:"failures" json:"failures,omitempty" min:"0" max:"0.99" doc:"the share of the box in which evaluations fail"`
	CostRatio float64 `yaml:"cost_ratio" json:"cost_ratio,omitempty" above:"1" max:"1e9" doc:"make evaluations cost from 1 to this much, across the box"`
	Landscape *int    `yaml:"landscape" json:"landscape,omitempty" min:"0" doc:"draw shift, rotate, embed, failures and cost_ratio with this seed in every run, not with the run's own"`
}

// Fidelity is the range of a test function's fidelity.
type Fidelity struct {
	Low  int `yaml:"low" json:"low" min:"1" max:"1000000000" doc:"the lowest fidelity; 1 by default"`
	High int `yaml:"high" json:"high" min:"2" max:"1000000000" doc:"the highest fidelity; 81 by default"`
}

// Table is a CSV file of measurements, among whose rows a method picks.
type Table struct {
	Table          string                  `yaml:"table" doc:"the path of a CSV file"`
	Inputs         []string                `yaml:"inputs,single" doc:"the table's columns that a method chooses; by default all that have no other role"`
	Objectives     yamlfile.Map[Objective] `yaml:"objectives" doc:"the table's columns to optimise, and in which direction"`
	Log            []string                `yaml:"log,single" doc:"the table's inputs that are on a log scale"`
	FidelityColumn string                  `yaml:"fidelity_column" doc:"the table's column that is the effort at which a row was measured, such as epochs"`
	CostColumn     string                  `yaml:"cost_column" doc:"the table's column that says what a row cost, from scratch"`
}

// Objective is a table's column to optimise.
type Objective struct {
	yamlfile.Node
	Goal      string   `yaml:"goal,short,required" enum:"minimize,maximize" doc:"the direction"`
	Reference *float64 `yaml:"reference" doc:"for one of several objectives, the value beyond which a result adds no hypervolume"`
}
