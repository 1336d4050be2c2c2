package gp

import "github.com/bolab-project/bolab/plugins/sdk"

// Components lists the Gaussian processes with their default options.
func Components() []sdk.Component {
	return []sdk.Component{
		sdk.Surrogate("gp", "Gaussian process with a length scale per input.", New()),
		sdk.Surrogate("sparsegp", "Gaussian process with inducing points, for tens of thousands of results.", NewSparse()),
	}
}
