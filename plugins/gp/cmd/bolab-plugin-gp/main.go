// Command bolab-plugin-gp serves the built-in Gaussian process as a plugin of its own.
package main

import (
	"github.com/bolab-project/bolab/plugins/gp"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func main() { sdk.Serve(gp.Components()...) }
