package acquisition

import "github.com/bolab-project/bolab/plugins/sdk"

// Components lists the acquisitions with their default options.
func Components() []sdk.Component {
	return []sdk.Component{
		sdk.Acquisition("ei", "Expected improvement.", EI{}),
		sdk.Acquisition("logei", "Logarithm of the expected improvement.", LogEI{}),
		sdk.Acquisition("lognei", "Logarithm of the expected improvement over a best value that noise makes uncertain.", NewLogNEI()),
		sdk.Acquisition("pi", "Probability of improvement.", PI{Margin: Margin{Xi: 0.01}}),
		sdk.Acquisition("ucb", "Confidence bound: the mean less √beta deviations.", UCB{Beta: 4}),
	}
}
