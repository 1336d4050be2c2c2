package method

import (
	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/bnn"
	"github.com/bolab-project/bolab/plugins/gp"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/optimizer"
	"github.com/bolab-project/bolab/plugins/randomforest"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Builtins lists the plugins that bolab serves by executing itself.
func Builtins() []host.Builtin {
	return []host.Builtin{
		builtin("gp", gp.Components()),
		builtin("randomforest", randomforest.Components()),
		builtin("bnn", bnn.Components()),
		builtin("acquisition", acquisition.Components()),
		builtin("optimizer", optimizer.Components()),
	}
}

// builtin gives each component the digest of this program's source as a version.
func builtin(name string, components []sdk.Component) host.Builtin {
	for i, c := range components {
		components[i] = c.WithVersion(bolab.Digest())
	}
	return host.Builtin{Name: name, Components: components, Group: "built-in"}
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
