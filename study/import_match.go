package study

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/store"
)

// The fewest significant digits at which a cell passes for a stored number
// that a spreadsheet has rounded. With fewer, it is a value of its own.
const (
	// closeDigits applies when the numbers are all that there is to go by, or the cell would replace the stored one.
	closeDigits = 6
	// numberedDigits applies when the row names a trial that already has its result.
	numberedDigits = 3
)

// isRounding reports whether cell is stored, or stored rounded to at least so many significant digits.
func isRounding(cell, stored float64, digits int) bool {
	if cell == stored || math.IsNaN(cell) && math.IsNaN(stored) {
		return true
	}
	if cell == 0 || math.IsNaN(cell) {
		return false
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(cell), 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	// Spreadsheets keep 15 digits, and some cut off the rest.
	digits = min(max(digits, len(mantissa)-1), 14)
	return math.Abs(cell-stored) <= 0.5000001*math.Pow10(power-digits+1)
}

// sameSetting reports whether a row's setting is a stored one, but for rounding.
func sameSetting(s *space.Space, cells, stored space.Setting, digits int) bool {
	for j := range stored {
		if !isRounding(cells[j], stored[j], digits) || s.IsText(j) && math.Abs(cells[j]-stored[j]) > 0 {
			return false
		}
	}
	return stored != nil
}

// agrees reports whether a row's trial says nothing against a stored one.
func agrees(s *space.Space, row, stored Trial, digits int) bool {
	for name, cell := range row.Outcomes {
		if v, ok := stored.Outcomes[name]; ok && !isRounding(cell, v, digits) {
			return false
		}
	}
	return row.State == stored.State && sameSetting(s, row.Setting, stored.Setting, digits)
}

// isFar reports whether two settings differ by more than a slip of the hand would explain.
func isFar(s *space.Space, a, b space.Setting) bool {
	if a == nil || b == nil {
		return true
	}
	const slip = 0.1 // of a parameter's range
	points := s.Encode(a, b)
	for j, u := range points.Row(0) {
		if math.Abs(u-points.Row(1)[j]) > slip {
			return true
		}
	}
	return false
}

// outdated returns the earlier versions of a trial, with the outcomes that came
// later filled in, so that a row with another value for one of those matches none.
func (l *ledger) outdated(t Trial) []Trial {
	versions := l.history(t.Number)
	for i := range versions {
		filled := outcome.Values{}
		maps.Copy(filled, t.Outcomes)
		maps.Copy(filled, versions[i].Outcomes)
		versions[i].Outcomes = filled
	}
	return versions
}

// contents finds stored trials by what they hold, now or in an earlier version. It gives out each one once.
type contents struct {
	space      *space.Space
	objectives []string
	// taken holds the numbers of the trials that rows have been matched with.
	taken map[int]bool
	// byLabel tells twins apart by the further cells of the rows that they came from.
	byKey, byLabel map[string]*twins
	sorted         []*twins
}

// twins are trials with the same state, setting and objectives.
type twins struct {
	weight float64
	trials []Trial
}

// newContents gives out first the trials that came from the named sheet.
func newContents(l *ledger, sheet string, taken map[int]bool) *contents {
	c := &contents{space: l.spec.Space, objectives: l.spec.Outcomes.Objectives, taken: taken, byKey: map[string]*twins{}, byLabel: map[string]*twins{}}
	for _, own := range []bool{true, false} {
		for _, t := range l.trials {
			if taken[t.Number] || (t.source().sheet == sheet) != own {
				continue
			}
			c.add(t)
			// So that importing an old file again does not bring a corrected slip back.
			for _, earlier := range l.outdated(t) {
				if earlier.Owner = t.Owner; !earlier.isOpen() {
					c.add(earlier)
				}
			}
		}
	}
	slices.SortStableFunc(c.sorted, func(a, b *twins) int { return cmp.Compare(a.weight, b.weight) })
	return c
}

func (c *contents) add(t Trial) {
	if t.Setting == nil || t.State == store.Lost || t.State == store.Retracted {
		return
	}
	key, weight := c.summary(t)
	if c.byKey[key] == nil {
		c.byKey[key] = &twins{weight: weight}
		c.sorted = append(c.sorted, c.byKey[key])
	}
	c.byKey[key].trials = append(c.byKey[key].trials, t)
	if cells := t.source().cells; cells != "" && cells != noCells {
		if key += cells; c.byLabel[key] == nil {
			c.byLabel[key] = &twins{}
		}
		c.byLabel[key].trials = append(c.byLabel[key].trials, t)
	}
}

// summary returns a key that is equal for twins, and a weight that rounding changes no more than it does any one number.
func (c *contents) summary(t Trial) (key string, weight float64) {
	numbers := slices.Clone(t.Setting)
	for _, name := range c.objectives {
		numbers = append(numbers, t.Outcomes[name])
	}
	for j, v := range numbers {
		if outcome.IsFinite(v) {
			weight += math.Abs(v) / float64((j+2)*(j+2)) // unevenly, as mixtures all have the same sum
		}
	}
	return string(t.State) + numbers.Key(), weight
}

// takeLabelled is like takeExact, but the trial's own row must have had the same further cells too.
func (c *contents) takeLabelled(row Trial) (Trial, bool) {
	if len(c.byLabel) == 0 {
		return Trial{}, false
	}
	key, _ := c.summary(row)
	return c.takeFrom(c.byLabel[key+row.source().cells], row)
}

// takeExact returns a trial with exactly the row's content, if one is left.
func (c *contents) takeExact(row Trial) (Trial, bool) {
	if len(c.sorted) == 0 {
		return Trial{}, false
	}
	key, _ := c.summary(row)
	return c.takeFrom(c.byKey[key], row)
}

// takeRounded returns a trial of which the row is a rounded copy, if one is left.
func (c *contents) takeRounded(row Trial) (Trial, bool) {
	if len(c.sorted) == 0 {
		return Trial{}, false
	}
	// Only the nearest weights are tried, which bounds the work on a table of huge, similar numbers.
	const reach, slack = 128, 1e-5
	_, weight := c.summary(row)
	middle, _ := slices.BinarySearchFunc(c.sorted, weight, func(t *twins, w float64) int { return cmp.Compare(t.weight, w) })
	for _, near := range c.sorted[max(middle-reach, 0):min(middle+reach, len(c.sorted))] {
		if math.Abs(near.weight-weight) <= slack*weight {
			if t, ok := c.takeFrom(near, row); ok {
				return t, true
			}
		}
	}
	return Trial{}, false
}

func (c *contents) takeFrom(group *twins, row Trial) (Trial, bool) {
	if group == nil {
		return Trial{}, false
	}
	for len(group.trials) > 0 && c.taken[group.trials[0].Number] {
		group.trials = group.trials[1:]
	}
	const tries = 128
	for _, t := range group.trials[:min(len(group.trials), tries)] {
		if !c.taken[t.Number] && agrees(c.space, row, t, closeDigits) {
			c.taken[t.Number] = true
			return t, true
		}
	}
	return Trial{}, false
}
