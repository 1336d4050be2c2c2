package core

// ColumnKind says how the values in a column relate to each other.
type ColumnKind uint8

const (
	// Numeric values are ordered and lie in [0, 1]. Past results from beyond
	// the study's bounds lie outside it.
	Numeric ColumnKind = iota
	// Choice values are the indices 0 to Levels-1, and have no order.
	Choice
)

// Column describes one coordinate of a point.
type Column struct {
	Name string
	Kind ColumnKind
	// Levels counts the column's legal values, which for a Numeric column are
	// (i+½)/Levels. It is 0 when they are continuous or unevenly spaced.
	Levels int
	// Conditional reports that the column can be inactive.
	Conditional bool
	// Fidelity reports that the column is the effort spent on a measurement, such
	// as epochs. It is Numeric, and what counts is the outcome at its highest value.
	Fidelity bool
}

// Placeholder is the value that the column holds while it is inactive.
func (c Column) Placeholder() float64 {
	if c.Kind == Choice {
		return 0
	}
	return 0.5
}

// Points is a batch of points, stored row after row.
type Points struct {
	Dim  int
	Data []float64
	// Inactive marks the entries of Data whose parameter does not apply; they
	// hold their column's placeholder. It is nil when no column is conditional.
	Inactive []bool
}

// Len returns the number of points.
func (p Points) Len() int {
	if p.Dim == 0 {
		return 0
	}
	return len(p.Data) / p.Dim
}

// Row returns point i, sharing p's storage.
func (p Points) Row(i int) []float64 {
	return p.Data[i*p.Dim : (i+1)*p.Dim : (i+1)*p.Dim]
}

// IsInactive reports whether column j does not apply to point i.
func (p Points) IsInactive(i, j int) bool {
	return p.Inactive != nil && p.Inactive[i*p.Dim+j]
}

// Slice returns the points from i up to but not including j, sharing p's storage.
func (p Points) Slice(i, j int) Points {
	from, to := i*p.Dim, j*p.Dim
	part := Points{Dim: p.Dim, Data: p.Data[from:to:to]}
	if p.Inactive != nil {
		part.Inactive = p.Inactive[from:to:to]
	}
	return part
}

// Append adds copies of q's points to p.
func (p *Points) Append(q Points) {
	if q.Len() == 0 {
		return
	}
	p.Dim = q.Dim
	p.Data = append(p.Data, q.Data...)
	p.Inactive = append(p.Inactive, q.Inactive...)
}

// Select returns a copy of the given points, in the given order.
func (p Points) Select(rows []int) Points {
	chosen := Points{Dim: p.Dim, Data: make([]float64, 0, len(rows)*p.Dim)}
	for _, i := range rows {
		chosen.Append(p.Slice(i, i+1))
	}
	return chosen
}
