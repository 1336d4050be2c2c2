package spec

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/outcome"
)

// Study is a checked study file.
type Study struct {
	// Node places later errors in the file.
	yamlfile.Node
	// Path is the file's path as it was given, and Dir the absolute path of its folder.
	Path, Dir string
	// Seed is nil, and Budget 0, if the file gives none.
	Seed   *uint64
	Budget int
	Noisy  bool
	// Space includes the constraints over parameters, and the candidates.
	Space *space.Space
	// Limits holds the constraints on outcomes, whose indices are those of Outcomes.All.
	Limits []space.Limit
	// Fidelity is nil, or the last of the space's parameters.
	Fidelity *space.Parameter
	// Assumed holds each parameter's value in trials that were stored without it, or NaN.
	Assumed    space.Setting
	Objectives []loop.Objective
	Outcomes   outcome.Names
	// Command is nil if the file gives none.
	Command *command.Command
	Stop    Stop
	Method  method.Definition
	Slurm   slurm.Options

	priors []loop.Prior
}

// Load reads a study file. Its errors are [*yamlfile.Error], or those of package sheet for the candidates.
func Load(path string) (*Study, error) { return read(path, true) }

// LoadForResults is like Load for a caller that only gives trials their results. Unless there are
// constraints to check against the candidates, it leaves those out, as they can take long to read.
func LoadForResults(path string) (*Study, error) { return read(path, false) }

func read(path string, withCandidates bool) (*Study, error) {
	var f file
	if err := yamlfile.Load(path, &f); err != nil {
		return nil, f.explain(err)
	}
	if !withCandidates && len(f.Constraints) == 0 {
		f.Candidates = ""
	}
	return f.check(path)
}

// Parse is like Load for the text that the file at path is to have.
func Parse(path string, text []byte) (*Study, error) {
	var f file
	if err := yamlfile.Parse(path, text, &f); err != nil {
		return nil, f.explain(err)
	}
	return f.check(path)
}

// explain replaces the many mistakes that an experiment has as a study with their one cause.
func (f file) explain(mistakes error) error {
	if f.Has("problems") && !f.Has("parameters") {
		return f.Errorf("this is an experiment, not a study; give it to bolab bench, and its results folder to bolab report")
	}
	return mistakes
}

func (f file) check(path string) (*Study, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	s := &Study{Node: f.Node, Path: path, Dir: dir, Seed: f.Seed, Budget: f.Budget, Noisy: f.Noisy, Method: f.Method}
	if f.Fidelity != nil {
		f.Parameters = append(f.Parameters, f.Fidelity.entry())
	}
	s.setOutcomes(f)
	s.Slurm, err = f.Slurm.Check()
	if err := errors.Join(cmp.Or(checkNames(f), s.setParameters(f)), s.setStop(f.Stop), s.checkCostName(f), checkReference(f), checkFormulas(f), err); err != nil {
		return nil, err
	}
	if err := errors.Join(s.setAssumed(f), s.setPriors(f), s.restrict(f), s.checkFidelity(f), s.setCommand(f)); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Study) setOutcomes(f file) {
	for _, entry := range f.Objectives {
		o := entry.Value
		s.Objectives = append(s.Objectives, loop.Objective{Name: entry.Name, Maximize: strings.HasPrefix(o.Goal, "max"), Reference: o.Reference})
		s.Outcomes.Objectives = append(s.Outcomes.Objectives, entry.Name)
	}
	s.Outcomes.Others = f.Outcomes
	if f.Stop.Cost > 0 && s.Outcomes.HasCost() {
		s.Outcomes.Needed = []string{outcome.CostName}
	}
}

func checkReference(f file) error {
	if len(f.Objectives) == 1 && f.Objectives[0].Value.Reference != nil {
		return f.Key("objectives").Key(f.Objectives[0].Name).Key("reference").Errorf("it has no effect on a single objective; to stop at a value, use stop.target")
	}
	return nil
}

func (s *Study) setCommand(f file) (err error) {
	if !f.Has("command") {
		return nil
	}
	s.Command, err = command.New(command.Config{
		Arguments: f.Command, Dir: s.Dir, Timeout: f.Timeout, Space: s.Space, Outcomes: s.Outcomes, Fidelity: s.Fidelity != nil,
	})
	if mistake, ok := errors.AsType[*command.ArgumentError](err); ok {
		return f.Key("command").Item(mistake.Index).Errorf("%w", err)
	}
	if err != nil {
		return f.Key("command").Errorf("%w", err)
	}
	return nil
}

// Runnable returns the study's command, or an error if it has none or its program cannot be found.
func (s *Study) Runnable() (*command.Command, error) {
	if s.Command == nil {
		return nil, s.Errorf("the study has no command to run; add one, or use bolab ask and bolab tell")
	}
	if err := s.Command.Check(); err != nil {
		return nil, s.Key("command").Item(0).Errorf("%w", err)
	}
	return s.Command, nil
}
