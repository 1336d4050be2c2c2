package bnn

import (
	"fmt"
	"testing"

	"github.com/bolab-project/bolab/core"
)

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{30, 100, 1000, 10_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			data := randomData(numeric(6), n, waves)
			for b.Loop() {
				must(New().Fit(b.Context(), data))
			}
		})
	}
}

func BenchmarkPredict(b *testing.B) {
	fit := must(New().Fit(b.Context(), randomData(numeric(6), 100, waves)))
	query := core.Query{X: randomData(numeric(6), 300, waves).X}
	for b.Loop() {
		must(fit.Model.Predict(b.Context(), query))
	}
}
