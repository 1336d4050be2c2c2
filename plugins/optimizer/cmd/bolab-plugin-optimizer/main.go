// Command bolab-plugin-optimizer serves the built-in whole methods as a plugin of their own.
package main

import (
	"github.com/bolab-project/bolab/plugins/optimizer"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func main() { sdk.Serve(optimizer.Components()...) }
