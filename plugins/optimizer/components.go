// Package optimizer holds the built-in whole methods, which serve as baselines.
package optimizer

import "github.com/bolab-project/bolab/plugins/sdk"

// Components lists the optimizers with their default options.
func Components() []sdk.Component {
	return []sdk.Component{
		sdk.Optimizer("cmaes", "Covariance matrix adaptation evolution strategy, with restarts.", CMAES{Sigma: 0.2}),
	}
}
