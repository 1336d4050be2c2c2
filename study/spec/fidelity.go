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

// setFidelity makes sure that any setting can be taken to any fidelity.
func (s *Study) setFidelity(f file) error {
	if f.Fidelity == nil {
		return nil
	}
	j := s.Space.Dim() - 1
	s.Fidelity = &s.Space.Parameters()[j]
	switch {
	case f.Fidelity.Low == f.Fidelity.High:
		return f.Fidelity.Key("high").Errorf("high must be above low")
	case s.Space.IsTied(j):
		return f.Fidelity.Errorf("a setting must be able to go on to any %s, so neither a condition nor a constraint over parameters can name it", f.Fidelity.Name)
	}
	return nil
}

// Level returns a setting's fidelity, up to the highest. It is 0 in a study that has none.
func (s *Study) Level(setting space.Setting) float64 {
	if s.Fidelity == nil || setting == nil {
		return 0
	}
	return min(setting[len(setting)-1], s.Fidelity.High)
}

// IsPartial reports whether a setting's fidelity is below the highest.
func (s *Study) IsPartial(setting space.Setting) bool {
	return s.Fidelity != nil && s.Level(setting) < s.Fidelity.High
}
