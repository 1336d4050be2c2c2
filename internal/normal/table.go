package normal

import "sync"

// Reach is the number of deviations, either way, that a [Table] covers.
const Reach = 8

const nodesPerUnit = 32

// Table gives the functions of [LogShortfall] several times faster, to within 2e-5 of their values.
type Table [2*Reach*nodesPerUnit + 1]struct {
	h, cdf float64
	// series is the start of φ's Taylor series.
	series [4]float64
}

// Tabulated returns the table.
var Tabulated = sync.OnceValue(func() *Table {
	t := new(Table)
	for i := range t {
		z := float64(i)/nodesPerUnit - Reach
		cdf, pdf := CDF(z), PDF(z)
		t[i].h, t[i].cdf, t[i].series = pdf+z*cdf, cdf, [4]float64{pdf, -z * pdf, (z*z - 1) * pdf / 2, (3 - z*z) * z * pdf / 6}
	}
	return t
})

// Shortfall returns h(z) = φ(z) + zΦ(z), and the derivatives of σ·h(t/σ) by t and
// σ, which are Φ(z) and φ(z). Below -Reach, h falls only as 1/z², so that sums and
// products of it stay ordered without logarithms.
func (t *Table) Shortfall(z float64) (h, cdf, pdf float64) {
	if z > Reach {
		return z, 1, 0
	}
	if !(z >= -Reach) {
		edge := &t[0]
		r := edge.h / (edge.h - (z+Reach)*edge.cdf/2)
		h, cdf = edge.h*r*r, edge.cdf*r*r*r
		return h, cdf, h - z*cdf
	}
	i := int((z+Reach)*nodesPerUnit + 0.5)
	node, d := &t[i], z-(float64(i)/nodesPerUnit-Reach)
	c := &node.series
	return node.h + d*(node.cdf+d*(c[0]*(1.0/2)+d*(c[1]*(1.0/6)+d*(c[2]*(1.0/12)+d*c[3]*(1.0/20))))),
		node.cdf + d*(c[0]+d*(c[1]*(1.0/2)+d*(c[2]*(1.0/3)+d*c[3]*(1.0/4)))),
		c[0] + d*(c[1]+d*(c[2]+d*c[3]))
}
