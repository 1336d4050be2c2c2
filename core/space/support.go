package space

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// The support of a point is the set of parts that are present in it.

// runWithParts is run for a space that has parts.
func (r repair) runWithParts() bool {
	const rounds = 3
	for range rounds {
		if r.snap(r.point); r.isAllowed() {
			return true
		}
		r.chooseSupport(r.presence.counts, r.sortByDoubt).run()
		if r.isAllowed() {
			return true
		}
		// The parts fall short of several constraints together. Letting all of them move shows which are wanted.
		r.constraints = r.presence.rest
		r.project(r.movable(true), (*axis).interpolate)
	}
	return false
}

func (r repair) isAllowed() bool {
	r.fill(r.setting, r.point, (*axis).decode)
	return r.Allows(r.setting)
}

// sortByDoubt puts first the parts that are nearest to their other side.
func (r repair) sortByDoubt(parts []Part) {
	slices.SortStableFunc(parts, func(a, b Part) int {
		return cmp.Compare(math.Abs(r.point[a.Column]-a.middle()), math.Abs(r.point[b.Column]-b.middle()))
	})
}

// drawWithParts moves the point to a random support, and to a random place in it.
// Every size of support has a chance, and the larger ones, which hold more settings, have more.
func (r repair) drawWithParts(rng *rand.Rand) {
	shuffle := func(parts []Part) {
		rng.Shuffle(len(parts), func(a, b int) { parts[a], parts[b] = parts[b], parts[a] })
	}
	r.uniform(r.point, rng)
	for _, part := range r.presence.parts {
		r.point[part.Column] = part.Present.High
	}
	// A support that is as large as it can be is thinned out, and then made to meet the constraints again.
	// Implications wait until then, or the parts that need others would always be the first to go.
	r.chooseSupport(slices.DeleteFunc(slices.Clone(r.presence.counts), count.isImplication), shuffle)
	kept := math.Cbrt(rng.Float64())
	for _, part := range r.presence.parts {
		if rng.Float64() > kept {
			r.point[part.Column] = part.Absent.Low
		}
	}
	r = r.chooseSupport(r.presence.counts, shuffle)
	for _, part := range r.presence.parts {
		side := r.ranges[part.Column]
		r.point[part.Column] = side.Low + rng.Float64()*(side.High-side.Low)
	}
	if r.shortfall() > 0 {
		columns := r.movable(true)
		r.project(columns, (*axis).interpolate)
		r.walk(rng, columns, mixingMoves*len(columns))
		copy(r.point, r.dithered(rng, columns))
	}
}

// chooseSupport adds and removes parts, trying them in the order that sort gives, until the counts hold
// and each linear constraint can. It returns the repair of the other constraints within that support.
func (r repair) chooseSupport(counts []count, sort func([]Part)) repair {
	r.constraints, r.ranges = r.presence.rest, make([]Range, r.Dim())
	for j := range r.ranges {
		r.ranges[j].Low, r.ranges[j].High = r.axes[j].limits()
	}
	confined := slices.Clone(r.point)
	for _, part := range r.presence.parts {
		r.ranges[part.Column] = part.Side(r.point[part.Column])
		confined[part.Column] = r.ranges[part.Column].Clamp(r.point[part.Column])
	}
	r.fill(r.setting, confined, (*axis).decode)
	if quotas := r.quotas(counts); slices.ContainsFunc(quotas, quota.isBroken) {
		parts := slices.DeleteFunc(slices.Clone(r.presence.parts), func(p Part) bool { return !r.isFree(p.Column) })
		sort(parts)
		r.meet(quotas, parts)
	}
	for _, part := range r.presence.parts {
		r.point[part.Column] = r.ranges[part.Column].Clamp(r.point[part.Column])
	}
	return r
}

// meet switches each part whose switch brings the quotas nearer to holding. A quota that stays
// broken weighs more in the next pass, so that it can break others, which are then mended in turn.
func (r repair) meet(quotas []quota, parts []Part) {
	const passes = 12
	for pass := 0; pass < passes && slices.ContainsFunc(quotas, quota.isBroken); pass++ {
		for _, part := range parts {
			j, sign, other := part.Column, 1.0, part.Present
			if r.ranges[j] == part.Present {
				sign, other = -1, part.Absent
			}
			gain := 0.0
			for _, q := range quotas {
				gain += q.penalty(q.excess) - q.penalty(q.excess+sign*q.weights[j])
			}
			if gain > 1e-9 {
				r.ranges[j] = other
				for k := range quotas {
					quotas[k].excess += sign * quotas[k].weights[j]
				}
			}
		}
		for k := range quotas {
			if quotas[k].isBroken() {
				quotas[k].urgency *= 3
			}
		}
	}
}

// quota is a linear inequality over which parts are present.
type quota struct {
	// excess must not be above 0, and weights holds by column what a part's presence adds to it.
	excess  float64
	weights []float64
	// unit is the largest of the weights.
	unit, urgency float64
}

func (q quota) isBroken() bool { return q.excess > 0 }

func (q quota) penalty(excess float64) float64 {
	if excess <= 0 {
		return 0
	}
	return q.urgency * (0.5 + excess/q.unit)
}

// quotas returns those that the counts and the linear constraints imply, at the current setting and ranges.
func (r repair) quotas(counts []count) (quotas []quota) {
	// add enters a verdict once, or an equality once for each direction.
	add := func(v verdict, strict bool, weigh func(q *quota, sign float64)) {
		slack := 1e-9 * max(v.size, 1e-9)
		if strict {
			slack = -slack
		}
		for _, sign := range []float64{1, -1} {
			if !v.moot && (sign > 0 || v.equality) {
				q := quota{excess: sign*v.gap - slack, weights: make([]float64, r.Dim()), urgency: 1}
				weigh(&q, sign)
				if q.unit = max(slices.Max(q.weights), -slices.Min(q.weights)); q.unit > 0 {
					quotas = append(quotas, q)
				}
			}
		}
	}
	for _, c := range counts {
		add(c.test(r.setting), c.strict, func(q *quota, sign float64) {
			for _, t := range c.terms {
				q.weights[t.Column] += sign * t.weight
			}
		})
	}
	for _, v := range r.verdicts() {
		if v.linear != nil {
			add(v, false, func(q *quota, sign float64) { r.weighLinear(q, sign, v.linear.rates) })
		}
	}
	return quotas
}

// weighLinear makes q the demand that a linear constraint holds when every amount is as favourable as its range allows.
func (r repair) weighLinear(q *quota, sign float64, rates []float64) {
	least := func(j int, within Range) float64 {
		if sign*rates[j] > 0 {
			return sign * rates[j] * r.axes[j].decode(within.Low)
		}
		return sign * rates[j] * r.axes[j].decode(within.High)
	}
	for j, within := range r.ranges {
		if rates[j] != 0 && r.isFree(j) {
			q.excess += least(j, within) - sign*rates[j]*r.setting[j]
		}
	}
	for _, part := range r.presence.parts {
		if j := part.Column; rates[j] != 0 {
			q.weights[j] = least(j, part.Present) - least(j, part.Absent)
		}
	}
}
