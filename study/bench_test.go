package study

import (
	"context"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/internal/pgtest"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

const sixFloats = `
seed: 1
objectives: {y: minimize}
stop: {patience: 1e9}
parameters: {a: &p {type: float, low: 0, high: 1}, b: *p, c: *p, d: *p, e: *p, f: *p}
`

// inEachStore runs a benchmark with a function that returns the URL of an empty database, or "".
func inEachStore(b *testing.B, benchmark func(b *testing.B, newURL func() string)) {
	b.Run("sqlite", func(b *testing.B) { benchmark(b, func() string { return "" }) })
	b.Run("postgres", func(b *testing.B) {
		server := pgtest.Start(b, "fsync=on")
		benchmark(b, func() string { return server.NewDatabase(b) })
	})
}

func askAndTell(ctx context.Context, s *Study, adviser *Adviser) error {
	batch, err := s.Ask(ctx, adviser, Request{Count: 1})
	if err != nil {
		return err
	}
	t := batch.Trials[0]
	_, _, err = s.Tell(ctx, t.Number, report(s, fmt.Sprint(t.Setting[0])), false)
	s.Tally()
	return err
}

// BenchmarkTrial times an ask and a tell in a study that stays open, which should not depend on its length.
func BenchmarkTrial(b *testing.B) {
	inEachStore(b, func(b *testing.B, newURL func() string) {
		for _, trials := range []int{100, 100_000} {
			b.Run(fmt.Sprint(trials), func(b *testing.B) {
				s := home{b.TempDir(), newURL()}.open(b, sixFloats)
				adviser := inProcess(s, atRandom)
				must(s.Ask(b.Context(), adviser, Request{Count: trials}))
				must(0, askAndTell(b.Context(), s, adviser))
				for b.Loop() {
					must(0, askAndTell(b.Context(), s, adviser))
				}
			})
		}
	})
}

// BenchmarkOpen times the reading of a whole study, with which every command starts.
func BenchmarkOpen(b *testing.B) {
	inEachStore(b, func(b *testing.B, newURL func() string) {
		s := home{b.TempDir(), newURL()}.open(b, sixFloats)
		must(s.Ask(b.Context(), inProcess(s, atRandom), Request{Count: 100_000}))
		b.Run("100000", func(b *testing.B) {
			for b.Loop() {
				must(0, must(Open(b.Context(), s.Spec, s.Location)).Close())
			}
		})
	})
}

// BenchmarkManyStudies times asks and tells in 50 open studies at once.
func BenchmarkManyStudies(b *testing.B) {
	inEachStore(b, func(b *testing.B, newURL func() string) {
		where, advisers := must(store.Locate(newURL(), "")), map[*Study]*Adviser{}
		for i := range 50 {
			file := must(spec.Load(writeFile(b.TempDir(), fmt.Sprint(i, ".yaml"), sixFloats)))
			s := must(Open(b.Context(), file, where))
			defer s.Close()
			advisers[s] = inProcess(s, atRandom)
			must(0, askAndTell(b.Context(), s, advisers[s]))
		}
		const rounds = 10
		for b.Loop() {
			var group errgroup.Group
			for s, adviser := range advisers {
				group.Go(func() (err error) {
					for i := 0; i < rounds && err == nil; i++ {
						err = askAndTell(b.Context(), s, adviser)
					}
					return err
				})
			}
			must(0, group.Wait())
		}
		b.ReportMetric(float64(b.N*rounds*len(advisers))/b.Elapsed().Seconds(), "pairs/s")
	})
}
