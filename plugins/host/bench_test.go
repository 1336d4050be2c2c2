package host

import (
	"fmt"
	"testing"

	"github.com/bolab-project/bolab/core"
)

// Run these under `taskset -c 0` too: workers often share a core with their plugins.

func BenchmarkPredict(b *testing.B) {
	for _, query := range []core.Query{{X: points(10, 6), Gradients: true}, {X: points(2000, 6)}} {
		b.Run(fmt.Sprint(query.X.Len()), func(b *testing.B) {
			host := newBench(b)
			model := must(host.plane().Fit(host.ctx, dataWith(""))).Model
			b.ReportAllocs()
			for b.Loop() {
				must(model.Predict(host.ctx, query))
			}
		})
	}
}

// BenchmarkSuggestion makes the calls of one suggestion, to parts that compute next to nothing.
func BenchmarkSuggestion(b *testing.B) {
	host := newBench(b)
	surrogate, acquisition := host.plane(), host.gap("")
	data := core.Data{Columns: make([]core.Column, 6), X: points(50, 6), Y: make([]float64, 50)}
	screening, step := core.Query{X: points(2000, 6)}, core.Query{X: points(10, 6), Gradients: true}
	b.ReportAllocs()
	for b.Loop() {
		model := must(surrogate.Fit(host.ctx, data)).Model
		situation := core.Situation{Columns: data.Columns, X: data.X, Objectives: []core.Objective{{Model: model, Y: data.Y}}}
		scorer := must(acquisition.Prepare(host.ctx, situation)).Scorer
		for query, i := screening, 0; i < 12; query, i = step, i+1 {
			must(scorer.Score(host.ctx, []core.Prediction{must(model.Predict(host.ctx, query))}))
		}
	}
}

func BenchmarkStartCallClose(b *testing.B) {
	host := newBench(b)
	spec := host.spec(planeRef)
	for b.Loop() {
		pool := host.catalog.NewPool()
		must(must(pool.Surrogate(host.ctx, spec)).Fit(host.ctx, dataWith("")))
		pool.Close()
	}
}
