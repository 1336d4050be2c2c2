package spec

import (
	"math"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// entry returns the parameter that the fidelity adds.
func (f fidelity) entry() yamlfile.Entry[parameter] {
	p := parameter{Node: f.Node, Type: f.Type, Low: f.Low, High: f.High, Log: true, Assume: f.Assume}
	if p.Type == "" {
		if p.Type = string(space.TypeFloat); f.Low == math.Trunc(f.Low) && f.High == math.Trunc(f.High) {
			p.Type = string(space.TypeInt)
		}
	}
	return yamlfile.Entry[parameter]{Node: f.Key("name"), Name: f.Name, Value: p}
}

// checkFidelity makes sure that any setting can be taken to any fidelity, and that a schedule has one to set.
func (s *Study) checkFidelity(f file) error {
	switch {
	case f.Fidelity == nil:
		return f.Method.CheckSchedule(false)
	case f.Fidelity.Low == f.Fidelity.High:
		return f.Fidelity.Key("high").Errorf("high must be above low")
	case s.Space.IsTied(s.Space.Dim() - 1):
		return f.Fidelity.Errorf("a setting must be able to go on to any %s, so neither a condition nor a constraint over parameters can name it", f.Fidelity.Name)
	}
	return nil
}

// Effort returns a setting's fidelity, or 0 in a study that has none.
func (s *Study) Effort(setting space.Setting) float64 {
	if s.Fidelity == nil || setting == nil {
		return 0
	}
	return setting[len(setting)-1]
}

// Level is like Effort, but counts a fidelity beyond the highest as the highest.
func (s *Study) Level(setting space.Setting) float64 {
	if s.Fidelity == nil {
		return 0
	}
	return min(s.Effort(setting), s.Fidelity.High)
}

// IsPartial reports whether a setting's fidelity is below the highest.
func (s *Study) IsPartial(setting space.Setting) bool {
	return s.Fidelity != nil && s.Level(setting) < s.Fidelity.High
}
