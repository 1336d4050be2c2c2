package randomforest

import "github.com/bolab-project/bolab/plugins/sdk"

// Components returns the package's surrogates, with their default options.
func Components() []sdk.Component {
	return []sdk.Component{
		sdk.Surrogate("randomforest", "Forest of extremely randomised regression trees.", NewForest()),
		sdk.Surrogate("cart", "Bagged golearn regression trees.", NewCART()),
	}
}
