package method

import (
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
	"github.com/bolab-project/bolab/plugins/host"
)

// Builtins lists the plugins that bolab serves by executing itself.
func Builtins() []host.Builtin {
	return []host.Builtin{
		{Name: "gp", Components: gp.Components()},
		{Name: "acquisition", Components: acquisition.Components()},
	}
}

// Baseline is an optimizer that only follows a design. It runs in the host,
// which alone can draw evenly from a constrained space or a table.
type Baseline struct {
	Design design.Kind
	Doc    string
}

// Baselines lists the optimizers that only follow a design, and are named after it.
var Baselines = []Baseline{
	{design.Random, "Random search."},
	{design.Sobol, "A scrambled Sobol sequence."},
}
