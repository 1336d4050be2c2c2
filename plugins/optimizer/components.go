// Package optimizer holds the built-in whole methods, which serve as baselines.
package optimizer

import "github.com/bolab-project/bolab/plugins/sdk"

// Components lists the optimizers with their default options.
func Components() []sdk.Component {
	return []sdk.Component{
		sdk.Optimizer("cmaes", "Covariance matrix adaptation evolution strategy, with restarts.", CMAES{Sigma: 0.2}),
		sdk.Optimizer("grid", "A full factorial that fits the budget, from coarse to fine.", &Grid{}),
		sdk.Optimizer("tpe", "Multivariate tree-structured Parzen estimator.", NewTPE()),
	}
}
