package report

import (
	"errors"
	"fmt"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

// Each experiment has about 5,000 runs of 100 evaluations. The time includes reading them.
func BenchmarkWriteExperiment(b *testing.B) {
	for _, c := range [][3]int{{5, 2, 500}, {12, 21, 20}, {8, 125, 5}, {12, 417, 1}, {5, 1000, 1}, {100, 2, 25}} {
		b.Run(fmt.Sprintf("methods=%d/problems=%d/seeds=%d", c[0], c[1], c[2]), func(b *testing.B) {
			r := newFake(c[0], c[1], c[2], 100).store(b)
			for b.Loop() {
				read, err := r.Folder.Load(b.Context(), r.Lock)
				check(b, errors.Join(err, errors.Join(read.Damaged...), WriteExperiment(read)))
			}
			files, total := filesIn(b, r.Folder), 0
			for _, content := range files {
				total += len(content)
			}
			b.ReportMetric(float64(len(files[results.ReportFile]))/1e6, "MB/page")
			b.ReportMetric(float64(total)/1e6, "MB/all")
		})
	}
}
