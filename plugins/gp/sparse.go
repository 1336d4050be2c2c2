package gp

import (
	"context"

	"github.com/bolab-project/bolab/core"
)

// Sparse is a Gaussian-process surrogate that summarises most results at a few inducing points.
type Sparse struct {
	Options
	InducingPoints int `option:"inducing_points" min:"8" max:"8000" doc:"points at which most results are summarised; time grows with their square"`

	fitter fitter
}

// NewSparse returns a sparse Gaussian process with the default options, which may then be changed.
func NewSparse() *Sparse { return &Sparse{Options: New().Options, InducingPoints: usualInducing} }

// usualInducing is the number of inducing points with which 20,000 results take about a second.
const usualInducing = 1200

// Traits implements the optional method that [core.TraitsOf] looks for.
func (*Sparse) Traits() core.Traits { return New().Traits() }

// Fit implements [core.Surrogate].
func (s *Sparse) Fit(_ context.Context, data core.Data) (core.Fit, error) {
	// An exact model of this many results is no larger than the sparse one.
	return s.fitter.fit(s.Options, data, s.InducingPoints*4/3, s.InducingPoints)
}
