package bolab

import (
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
)

// DefaultMethod returns the method that a study without one uses, with its
// parts in this process. Each run needs its own.
func DefaultMethod() loop.Method {
	surrogate := gp.New()
	surrogate.Kernel, surrogate.Additive, surrogate.Rotation = "mixed", true, true
	surrogate.LengthScales, surrogate.Mean, surrogate.Warp = "pooled", "guided", "log"
	return loop.Method{Surrogate: surrogate, Acquisition: acquisition.NewLogNEI()}
}
