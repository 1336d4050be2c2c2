package bnn

import "github.com/bolab-project/bolab/plugins/sdk"

// Components lists the network with its default options.
func Components() []sdk.Component {
	return []sdk.Component{sdk.Surrogate("bnn", "Bayesian neural network, by a linearised Laplace approximation.", New())}
}
