package randomforest

import (
	"fmt"
	"testing"

	"github.com/bolab-project/bolab/core"
)

func BenchmarkFit(b *testing.B) {
	for name, s := range surrogates {
		for _, d := range []int{6, 20} {
			for _, n := range []int{30, 100, 2000, 20_000} {
				b.Run(fmt.Sprintf("%s/d=%d/n=%d", name, d, n), func(b *testing.B) {
					data := randomData(numeric(d), n, bowl)
					for b.Loop() {
						must(s.Fit(b.Context(), data))
					}
				})
			}
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	for name, s := range surrogates {
		b.Run(name, func(b *testing.B) {
			fit := must(s.Fit(b.Context(), randomData(numeric(6), 100, bowl)))
			query := core.Query{X: randomPoints(numeric(6), 2000, core.Seed(1).Rand())}
			for b.Loop() {
				must(fit.Model.Predict(b.Context(), query))
			}
		})
	}
}
