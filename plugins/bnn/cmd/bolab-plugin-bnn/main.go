// Command bolab-plugin-bnn serves the Bayesian neural network as a plugin of its own.
package main

import (
	"github.com/bolab-project/bolab/plugins/bnn"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func main() { sdk.Serve(bnn.Components()...) }
