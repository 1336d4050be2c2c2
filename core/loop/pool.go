package loop

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Sizes of a space up to which it is worth listing: for every suggestion, and
// when a sample of it holds nothing new.
const (
	alwaysListed = 2048
	everListed   = 2e6
)

// pool is a list of settings with their points and keys.
type pool struct {
	of       *space.Space
	settings []space.Setting
	points   core.Points
	keys     []string
	// tries counts each setting's trials. The loop keeps that of its own list up to date, through the rows of each key.
	tries []int32
	rows  map[string][]int
	// found is storage for triedAtMost.
	found []int
}

func (l *Loop) newPool(of *space.Space, settings []space.Setting) *pool {
	p := &pool{of: of, settings: settings, points: of.Encode(settings...), keys: make([]string, len(settings))}
	for i, setting := range settings {
		p.keys[i] = l.key(setting)
		p.tries = append(p.tries, int32(l.uses[p.keys[i]]))
	}
	return p
}

func (p *pool) only(indices []int) *pool {
	part := &pool{of: p.of, points: p.points.Select(indices)}
	part.settings, part.keys = make([]space.Setting, len(indices)), make([]string, len(indices))
	for k, i := range indices {
		part.settings[k], part.keys[k] = p.settings[i], p.keys[i]
	}
	return part
}

// count enters a trial with some key, or with a change of -1 takes it out.
func (p *pool) count(key string, change int) {
	if p != nil {
		for _, i := range p.rows[key] {
			p.tries[i] += int32(change)
		}
	}
}

// pick returns the setting, among those in the given rows, whose point has the highest merit.
func (p *pool) pick(rows []int, merit func(point []float64) float64) space.Setting {
	best, highest := rows[0], math.Inf(-1)
	for _, i := range rows {
		if m := merit(p.points.Row(i)); m > highest {
			best, highest = i, m
		}
	}
	return p.settings[best]
}

// allRows is like triedAtMost, without a limit.
func (p *pool) allRows() []int { return p.triedAtMost(math.MaxInt32) }

// triedAtMost returns the rows of the settings that have had no more than so many trials. The next call overwrites them.
func (p *pool) triedAtMost(times int32) []int {
	rows, count := slices.Grow(p.found[:0], len(p.tries))[:len(p.tries)], 0
	for i, tries := range p.tries {
		if rows[count] = i; tries <= times {
			count++
		}
	}
	p.found = rows[:count]
	return p.found
}

// isListed reports whether the step chooses from a list of all settings, and does not search.
func (s *step) isListed() bool {
	return s.within.Candidates() != nil || s.within.Combinations() <= alwaysListed
}

// listed returns every setting.
func (s *step) listed() *pool {
	if s.pool == nil || s.pool.of != s.within {
		s.pool = s.newPool(s.within, slices.Collect(s.within.All()))
		s.pool.rows = make(map[string][]int, len(s.pool.keys))
		for i, key := range s.pool.keys {
			s.pool.rows[key] = append(s.pool.rows[key], i)
		}
	}
	return s.pool
}

// sample returns settings among which some are new, if it can find any: all of them if the space is listed.
func (s *step) sample() (from *pool) {
	if s.isListed() {
		return s.listed()
	}
	for size := 64; size <= 4096; size *= 8 {
		points := s.within.Sample(s.seed.For("sample", 0).Rand(), size)
		var settings []space.Setting
		for i := range points.Len() {
			// Repairs can reach one setting with different rounding, which keys do not show.
			if s.task.Noisy || !s.within.IsConstrained() || !s.isRepeat(points.Row(i)) {
				settings = append(settings, s.within.Decode(points.Row(i)))
			}
		}
		if from = s.newPool(s.within, settings); slices.ContainsFunc(settings, s.isNew) {
			break
		}
		if s.within.Combinations() <= everListed {
			return s.listed()
		}
	}
	return from
}

// openSample returns a sample, and the rows of its new settings.
// If none is left, a noisy task gets those that were tried least.
func (s *step) openSample() (from *pool, open []int, err error) {
	from = s.sample()
	var fewest int32
	if s.task.Noisy && len(from.tries) > 0 {
		fewest = slices.Min(from.tries)
	}
	if open = from.triedAtMost(fewest); len(open) == 0 {
		return nil, nil, ErrExhausted
	}
	return from, open, nil
}

// filter returns the settings whose keys pass a test, or ErrExhausted if there are none.
func (p *pool) filter(keep func(key string) bool) (*pool, error) {
	indices := make([]int, 0, len(p.keys))
	for i, key := range p.keys {
		if keep(key) {
			indices = append(indices, i)
		}
	}
	if len(indices) == 0 {
		return nil, ErrExhausted
	}
	return p.only(indices), nil
}
