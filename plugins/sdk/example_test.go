package sdk_test

import (
	"context"
	"fmt"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Optimism scores a point by a lower bound on its outcome.
type Optimism struct {
	Width float64 `option:"width" min:"0" doc:"deviations below the mean"`
}

func (o Optimism) Prepare(context.Context, core.Situation) (core.Plan, error) {
	return core.Plan{Scorer: core.Formula(func(mean, std float64) (score, dMean, dStd float64) {
		return o.Width*std - mean, -1, o.Width
	})}, nil
}

func (Optimism) Traits() core.Traits { return core.Traits{Provides: []core.Capability{core.Gradients}} }

func Example() {
	// A plugin's main would pass this to sdk.Serve.
	component := sdk.Acquisition("optimism", "A lower confidence bound.", Optimism{Width: 2})

	part, err := sdk.New[core.Acquisition](component, map[string]string{"width": "3"})
	fmt.Printf("%+v %v\n", part, err)
	_, err = sdk.New[core.Acquisition](component, map[string]string{"width": "-1"})
	fmt.Println(err)
	// Output:
	// {Width:3} <nil>
	// option width: -1 is below the minimum of 0
}
