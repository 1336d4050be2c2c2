package gp

import "github.com/bolab-project/bolab/plugins/sdk"

func Components() []sdk.Component { return nil }
