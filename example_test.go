package bolab_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

func Example() {
	box, _ := space.New(space.Float("x", -5, 5), space.Int("n", 1, 9))
	run, _ := loop.New(loop.Task{Space: box, Seed: 1}, bolab.DefaultMethod())
	for range 25 {
		next, err := run.Ask(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		x, n := next.Setting[0], next.Setting[1]
		_ = run.Tell(next.Index, (x-2)*(x-2)+(n-7)*(n-7))
	}
	fmt.Printf("%.1f\n", run.Trials()[run.Best()].Setting)
	// Output: [2.0 7.0]
}
