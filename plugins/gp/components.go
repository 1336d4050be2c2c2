package gp

import "github.com/bolab-project/bolab/plugins/sdk"

// Components lists the Gaussian process with its default options.
func Components() []sdk.Component {
	return []sdk.Component{sdk.Surrogate("gp", "Gaussian process with a length scale per input.", New())}
}
