package core

import (
	"errors"
	"slices"
)

// Capability names something optional that a part can do.
type Capability string

const (
	// Gradients: a model answers Query.Gradients; a scorer gives Partials.
	Gradients Capability = "gradients"
	// Covariance: a model answers Query.Against.
	Covariance Capability = "covariance"
	// KnownNoise: a surrogate uses Data.Noise.
	KnownNoise Capability = "known_noise"
	// Draws: a model answers Query.Draw.
	Draws Capability = "draws"
	// Conditioning: an acquisition averages over the outcomes of Situation.Pending.
	Conditioning Capability = "conditioning"
	// StandIns: an acquisition with Conditioning does as well with stand-ins for pending
	// trials, and gets those unless the method asks. Its conditioning takes Covariance or Draws.
	StandIns Capability = "stand_ins"
	// Sample: an acquisition that needs it is given Situation.Sample, whatever the surrogate.
	Sample Capability = "sample"
	// Objectives: an acquisition or an optimizer handles several objectives.
	Objectives Capability = "objectives"
	// Constraints: an optimizer handles constraints on outcomes.
	Constraints Capability = "constraints"
	// Fidelity: an optimizer chooses each trial's fidelity itself.
	Fidelity Capability = "fidelity"
	// Recommendation: an optimizer is a [Recommender].
	Recommendation Capability = "recommendation"
)

// Capabilities lists every capability.
var Capabilities = []Capability{Gradients, Covariance, KnownNoise, Draws, Conditioning, StandIns, Sample, Objectives, Constraints, Fidelity, Recommendation}

// Traits declares what a part can do. They are data, not further interfaces,
// because a type assertion cannot see into another process.
type Traits struct {
	Provides []Capability
	// Needs lists what an acquisition requires of the surrogate.
	Needs []Capability
}

// Has reports whether the part provides c.
func (t Traits) Has(c Capability) bool { return slices.Contains(t.Provides, c) }

// TraitsOf returns what part declares through a method Traits() Traits. A part
// without that method provides and needs nothing optional.
func TraitsOf(part any) Traits {
	if declarer, ok := part.(interface{ Traits() Traits }); ok {
		return declarer.Traits()
	}
	return Traits{}
}

// ErrUnavailable is wrapped by the error of a part that stopped answering, as
// a plugin does when its process dies. Its models and plans are gone, but the
// part itself may be called again.
var ErrUnavailable = errors.New("stopped answering")
