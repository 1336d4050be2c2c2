package spec

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study/outcome"
)

// Stop holds the reasons to stop besides the budget. Zero values do not apply.
type Stop struct {
	// Target holds a value for each objective.
	Target   []float64
	Patience int
	Time     time.Duration
	Cost     float64
}

// IsZero reports whether there is no reason to stop.
func (s Stop) IsZero() bool {
	return s.Target == nil && s.Patience == 0 && s.Time == 0 && s.Cost == 0
}

func (s *Study) setStop(f stop) (err error) {
	s.Stop = Stop{Patience: f.Patience, Time: f.Time, Cost: f.Cost}
	var keys yamlfile.Map[yamlfile.Node]
	if f.Target.Decode(&keys) == nil && len(keys) > 0 {
		s.Stop.Target, err = s.targets(f.Target)
		return err
	}
	var single *float64
	if err := f.Target.Decode(&single); err != nil || single == nil {
		return err
	}
	if names := s.Outcomes.Objectives; len(names) > 1 {
		return f.Target.Errorf("give a value for each objective: {%s: VALUE}", strings.Join(names, ": VALUE, "))
	}
	s.Stop.Target = []float64{*single}
	return nil
}

// checkCostName refuses a budget in cost that seems to be meant for an outcome which it would not count.
func (s *Study) checkCostName(f file) error {
	if f.Stop.Cost == 0 || s.Outcomes.HasCost() {
		return nil
	}
	for _, name := range s.Outcomes.All() {
		if strings.EqualFold(name, outcome.CostName) {
			return f.Key("stop").Key("cost").Errorf("this would not add up %q, as a trial's cost is only a name under outcomes that is written %q; "+
				"list it so, or give it another name", name, outcome.CostName)
		}
	}
	return nil
}

// targets reads a value for each objective.
func (s *Study) targets(node yamlfile.Node) ([]float64, error) {
	var entries yamlfile.Map[float64]
	if err := node.Decode(&entries); err != nil {
		return nil, err
	}
	names := s.Outcomes.Objectives
	targets := slices.Repeat([]float64{math.NaN()}, len(names))
	for _, entry := range entries {
		k := sheet.Match(entry.Name, names)
		if k < 0 {
			return nil, entry.Errorf("%q is not an objective%s", entry.Name, spelling.Hint(entry.Name, names))
		}
		if !math.IsNaN(targets[k]) {
			return nil, entry.Errorf("%s is given twice", names[k])
		}
		targets[k] = entry.Value
	}
	if k := slices.IndexFunc(targets, math.IsNaN); k >= 0 {
		return nil, node.Errorf("the objective %s has no target", names[k])
	}
	return targets, nil
}
