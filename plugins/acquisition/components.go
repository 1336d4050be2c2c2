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
		sdk.Acquisition("thompson", "Thompson sampling: the lowest point of one function drawn from the model.", Thompson{}),
		sdk.Acquisition("mes", "Max-value entropy search: the logarithm of what a result tells of the lowest value.", NewMES()),
		sdk.Acquisition("kg", "Logarithm of the knowledge gradient: the expected fall in the best prediction.", NewKG()),
		sdk.Acquisition("ehvi", "Logarithm of the expected hypervolume improvement, for a few objectives.", NewEHVI()),
		sdk.Acquisition("parego", "Logarithm of the expected improvement of a random Chebyshev scalarisation, for many objectives.", NewParEGO()),
	}
}
