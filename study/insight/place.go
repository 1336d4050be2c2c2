package insight

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study"
)

// legal returns a setting with its inactive parameters cleared, or nil if it lacks a value or breaks a constraint.
func legal(s *space.Space, setting space.Setting) space.Setting {
	if setting, err := s.Complete(setting); err == nil && s.Allows(setting) {
		return setting
	}
	return nil
}

// fix is [space.Space.Fix], with nil for no space.
func fix(s *space.Space, j int, value float64) *space.Space {
	if s != nil {
		s, _ = s.Fix(j, value)
	}
	return s
}

// giveWay returns a setting of a space that is near a full one, or nil.
func giveWay(within *space.Space, full space.Setting) space.Setting {
	if within == nil {
		return nil
	}
	points := within.NewPoints(1)
	if !within.Add(&points, within.Encode(full).Data) {
		return nil
	}
	return within.Decode(points.Data)
}

// place is a full setting, in a space where some of its values are fixed.
type place struct {
	full   space.Setting
	within *space.Space
	// pushes reports that the other parameters are to give way.
	pushes bool
	// lenient reports that the place comes from a result that breaks a constraint already.
	lenient bool
}

func (c *cutter) start(t study.Trial, pushes bool) place {
	return place{full: c.full(t), within: c.space, pushes: pushes, lenient: !c.space.Allows(t.Setting)}
}

func (p place) with(j int, value float64) place {
	p.full = slices.Clone(p.full)
	if p.full[j] = value; p.pushes {
		p.within = fix(p.within, j, value)
	}
	return p
}

// setting returns nil if there is no such setting.
func (p place) setting() space.Setting {
	switch {
	case p.pushes:
		return giveWay(p.within, p.full)
	case p.lenient:
		setting, _ := p.within.Complete(p.full)
		return setting
	}
	return legal(p.within, p.full)
}

// reach returns the lowest and the highest value that parameter j is found to take in a place that
// pushes. Between them a setting nearly always exists, and looking for one that does not is slow.
func (p place) reach(j int, axes []Axis) (low, high float64) {
	if p.within == nil {
		return math.NaN(), math.NaN()
	}
	// In a mixture one share goes furthest when the others start at their ends.
	least, most := slices.Clone(p.full), slices.Clone(p.full)
	for k, axis := range axes {
		if axis.Pushes && !p.within.IsText(k) {
			least[k], most[k] = axis.low, axis.high
		}
	}
	first, last := axes[j].low, axes[j].high
	low, high = math.Inf(1), math.Inf(-1)
	for _, start := range []space.Setting{least, most, p.full} {
		for _, end := range []float64{first, last} {
			if reached := p.pull(start, j, end); !math.IsNaN(reached) {
				low, high = min(low, reached), max(high, reached)
			}
		}
	}
	slack := (last - first) / 200
	return low - slack, high + slack
}

// pull returns how far parameter j gets by being set to a value, and made legal, again and again. It is NaN if that fails.
func (p place) pull(start space.Setting, j int, towards float64) float64 {
	const pulls = 8
	setting, reached := slices.Clone(start), math.NaN()
	for range pulls {
		setting[j] = towards
		if setting = giveWay(p.within, setting); setting == nil || setting[j] == reached {
			break
		}
		if reached = setting[j]; reached == towards {
			break
		}
	}
	return reached
}
