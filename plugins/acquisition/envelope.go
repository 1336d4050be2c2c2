package acquisition

import (
	"cmp"
	"math"
	"slices"
)

// line is a prediction as a function of Z, with the score's derivatives by its two numbers.
type line struct{ height, slope, dHeight, dSlope float64 }

// envelope is room in which to find the lowest of some lines.
type envelope struct {
	hull  []*line
	terms []float64
	// bends holds each term's derivatives by the second line of its bend. Those by the first are their negatives.
	bends []line
}

// logFall returns the logarithm of best − E[the lowest line], and stores its
// derivatives in the lines. best is the lowest height but for own's. The fall is a
// sum of positive terms: an expected improvement for each bend, and own's lead at Z = 0.
func (e *envelope) logFall(lines []line, own *line, best float64) float64 {
	e.find(lines)
	e.terms, e.bends = e.terms[:0], e.bends[:0]
	for k, next := range e.hull[1:] {
		gap := next.height - e.hull[k].height
		term, dGap, dChange := logImprovement(0)(math.Abs(gap), e.hull[k].slope-next.slope)
		e.terms, e.bends = append(e.terms, term), append(e.bends, line{dHeight: dGap * float64(cmp.Compare(gap, 0)), dSlope: -dChange})
	}
	lead, dLead, _ := logImprovement(best)(own.height, 0)
	e.terms = append(e.terms, lead)
	fall := logSumExp(e.terms)
	own.dHeight = e.terms[len(e.bends)] * dLead
	for k, bend := range e.bends {
		first, second, share := e.hull[k], e.hull[k+1], e.terms[k]
		first.dHeight, second.dHeight = first.dHeight-share*bend.dHeight, second.dHeight+share*bend.dHeight
		first.dSlope, second.dSlope = first.dSlope-share*bend.dSlope, second.dSlope+share*bend.dSlope
	}
	return fall
}

// find sets the hull to the lines that are lowest somewhere, in the order of Z.
func (e *envelope) find(lines []line) {
	sorted := e.hull[:0]
	for k := range lines {
		sorted = append(sorted, &lines[k])
	}
	slices.SortFunc(sorted, func(a, b *line) int { return cmp.Or(cmp.Compare(b.slope, a.slope), cmp.Compare(a.height, b.height)) })
	crossing := func(a, b *line) float64 { return (b.height - a.height) / (a.slope - b.slope) }
	hull := sorted[:1]
	for _, l := range sorted[1:] {
		if l.slope == hull[len(hull)-1].slope {
			continue
		}
		for n := len(hull); n > 1 && crossing(hull[n-1], l) <= crossing(hull[n-2], hull[n-1]); n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, l)
	}
	e.hull = hull
}
