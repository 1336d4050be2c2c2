// Command bolab-plugin-randomforest serves the tree-based surrogates as a plugin of their own.
package main

import (
	"github.com/bolab-project/bolab/plugins/randomforest"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func main() { sdk.Serve(randomforest.Components()...) }
