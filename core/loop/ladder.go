package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/indexed"
)

// Schedule says how a method spends effort on a task with a fidelity.
type Schedule struct {
	// Kind defaults to Hyperband for a method with a model, and to Full for any other.
	Kind ScheduleKind
	// Eta is the ratio of one rung's fidelity to that of the rung below, and 3 by default.
	// One in Eta of the settings on a rung is promoted.
	Eta float64
}

// ScheduleKind names a schedule.
type ScheduleKind string

// The kinds of Schedule. Neither of the first two ever waits for a pending trial.
const (
	// Halving starts every setting on the lowest rung (ASHA; Li et al., 2020).
	Halving ScheduleKind = "halving"
	// Hyperband starts settings on every rung, and spends about as much on those from each (Li et al., 2018).
	Hyperband ScheduleKind = "hyperband"
	// Full runs every setting at the highest fidelity.
	Full ScheduleKind = "none"
)

const leastEta = 1.5

func (s Schedule) check() error {
	switch {
	case !slices.Contains([]ScheduleKind{"", Halving, Hyperband, Full}, s.Kind):
		return fmt.Errorf("unknown schedule %q; expected halving, hyperband or none", s.Kind)
	case s.Eta != 0 && !(s.Eta >= leastEta):
		return fmt.Errorf("eta must be at least %v, not %v", leastEta, s.Eta)
	}
	return nil
}

// ladder holds the fidelities at which a schedule measures.
type ladder struct {
	// rungs rises to the highest fidelity.
	rungs []float64
	eta   float64
	// starts counts the lowest rungs, on which a new setting may start.
	starts int
	// standings holds those of each rung.
	standings []standing
}

func newLadder(p space.Parameter, method Method) *ladder {
	kind := method.Schedule.Kind
	if kind == "" && (method.Surrogate != nil || method.Schedule.Eta != 0) {
		kind = Hyperband
	}
	l := &ladder{rungs: []float64{p.High}, eta: cmp.Or(method.Schedule.Eta, 3), starts: 1}
	// More rungs than this would put off the first full result for thousands of trials.
	const mostRungs, slack = 8, 1 + 1e-9
	for k := 1.0; (kind == Halving || kind == Hyperband) && k < mostRungs && p.High/math.Pow(l.eta, k)*slack >= p.Low; k++ {
		rung := max(p.High/math.Pow(l.eta, k), p.Low)
		if p.Type == space.TypeInt {
			rung = math.Round(rung)
		}
		l.rungs = append(l.rungs, rung)
	}
	slices.Reverse(l.rungs)
	if l.rungs = slices.Compact(l.rungs); kind == Hyperband {
		l.starts = len(l.rungs)
	}
	l.standings = make([]standing, len(l.rungs))
	return l
}

// rung returns the highest rung that a fidelity reaches, or the lowest if it reaches none.
func (l *ladder) rung(effort float64) int {
	at, on := slices.BinarySearch(l.rungs, effort)
	if on {
		return at
	}
	return max(at-1, 0)
}

// price returns the effort that a setting which starts on a rung is expected to get.
func (l *ladder) price(start int) float64 {
	price, share := l.rungs[start], 1.0
	for r := start + 1; r < len(l.rungs); r++ {
		share /= l.eta
		price += share * (l.rungs[r] - l.rungs[r-1])
	}
	return price
}

// start returns the rung for a new setting.
func (l *ladder) start() int {
	due := make([]float64, l.starts)
	for r := range due {
		due[r] = float64(l.standings[r].started+1) * l.price(r)
	}
	return indexed.Lowest(due, 1)[0]
}
