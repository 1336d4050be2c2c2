// Command bolab-plugin-acquisition serves the built-in acquisitions as a plugin of their own.
package main

import (
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func main() { sdk.Serve(acquisition.Components()...) }
