package bolab

import (
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
)

// DefaultMethod returns the method that a study with one objective uses unless
// it names another, with its parts in this process. Each run needs its own.
func DefaultMethod() loop.Method { return DefaultMethodFor(1) }

// DefaultMethodFor is [DefaultMethod] for any number of objectives.
func DefaultMethodFor(objectives int) loop.Method {
	surrogate := gp.New()
	surrogate.Kernel, surrogate.Additive, surrogate.Rotation, surrogate.Robust = "mixed", true, true, true
	surrogate.LengthScales, surrogate.Mean, surrogate.Warp = "pooled", "trend", "log"
	method := loop.Method{Surrogate: surrogate, Acquisition: acquisition.NewLogNEI(), Escape: true}
	// The work for a hypervolume grows exponentially with the objectives.
	const mostForHypervolume = 4
	if objectives > mostForHypervolume {
		method.Acquisition = acquisition.NewParEGO()
	} else if objectives > 1 {
		method.Acquisition = acquisition.NewEHVI()
	}
	return method
}
