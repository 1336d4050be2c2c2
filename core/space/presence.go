package space

import (
	"cmp"
	"slices"
)

// presence is what the constraints say about parts.
type presence struct {
	parts  []Part
	counts []count
	// rest holds the constraints that a choice of parts does not settle.
	rest []predicate
}

func newPresence(constraints []predicate, forms []form) (p presence) {
	parts, needed := map[int]Part{}, map[int]bool{}
	// merge narrows a column's part to agree with another, unless the two divide the column at different places.
	merge := func(other Part) bool {
		part, known := parts[other.Column]
		if !known {
			part = other
		} else if other.Absent.High >= part.Present.Low || other.Present.Low <= part.Absent.High {
			return false
		}
		part.Absent.High = min(part.Absent.High, other.Absent.High)
		part.Present = Range{max(part.Present.Low, other.Present.Low), min(part.Present.High, other.Present.High)}
		parts[other.Column] = part
		return true
	}
	// Least amounts come first, as a count may divide a column anywhere between none and that amount.
	settled := make([]bool, len(forms))
	for k, f := range forms {
		if f.least != nil {
			settled[k], needed[f.least.Column] = merge(*f.least), true
		}
	}
	// A column that is divided at 0 and elsewhere too is divided at 0, whatever the constraints' order.
	for _, f := range forms {
		if f.count != nil {
			for _, t := range f.count.terms {
				if t.isAbsentOnlyAtLow() {
					merge(t.Part)
				}
			}
		}
	}
	for k, f := range forms {
		if f.count != nil {
			tally := *f.count
			tally.terms = slices.DeleteFunc(slices.Clone(tally.terms), func(t term) bool { return !merge(t.Part) })
			for _, t := range tally.terms {
				needed[t.Column] = needed[t.Column] || tally.equality || t.weight < 0
			}
			p.counts, settled[k] = append(p.counts, tally), !tally.sloped && len(tally.terms) == len(f.count.terms)
		}
		if !settled[k] {
			p.rest = append(p.rest, constraints[k])
		}
	}
	for j, part := range parts {
		if !needed[j] && part.isAbsentOnlyAtLow() {
			part.Present.Low = part.Absent.Low
		}
		p.parts = append(p.parts, part)
	}
	slices.SortFunc(p.parts, func(a, b Part) int { return cmp.Compare(a.Column, b.Column) })
	return p
}
