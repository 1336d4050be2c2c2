package gp

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bolab-project/bolab/core"
)

func TestSparsePriorIsThatOfSAASBO(t *testing.T) {
	l := newLayout(make([]core.Column, 3), Options{Kernel: "rbf", LengthScales: "sparse"}, false)
	// A Cauchy distribution is Student's with one degree of freedom, and log x has x times the density of x.
	ofLog := func(x, scale float64) float64 { return distuv.StudentsT{Sigma: scale, Nu: 1}.LogProb(x) + math.Log(x) }
	difference := func(tau float64, scales ...float64) float64 {
		theta, want := l.centres(), ofLog(tau, 0.1)
		theta[l.shrinkage] = math.Log(tau)
		for k, scale := range scales {
			theta[k] = math.Log(scale)
			want += ofLog(1/(scale*scale), tau)
		}
		return l.logPrior(theta, make([]float64, len(theta))) - want
	}
	near(t, "the constant", difference(0.3, 1, 2, 0.1), difference(0.001, 40, 0.5, 7), 1e-12)
}

// relevance fits random results of a function of the first few of many inputs. It returns the
// share of those that have the shortest length scales, and the error at held-out points.
func relevance(t testing.TB, lengthScales string, s sample, few, n int, seeds []core.Seed) (found, rmse float64) {
	const heldOut = 200
	for _, seed := range seeds {
		data, truth := s.draw(t, heldOut+n, seed)
		g := New()
		g.Options = recipe()
		g.LengthScales, data.Neutral, data.Noisy = lengthScales, true, true
		f := fit(t, g, rowsOf(data, heldOut, heldOut+n))
		next := slices.Sorted(slices.Values(f.LengthScales))[few]
		for _, scale := range f.LengthScales[:few] {
			if scale < next {
				found += 1 / float64(few*len(seeds))
			}
		}
		rmse += score(t, f, rowsOf(data, 0, heldOut), truth[:heldOut]).rmse / float64(len(seeds))
	}
	return found, rmse
}

func TestSparsePriorFindsTheRelevantInputs(t *testing.T) {
	s, seeds := sample{function: "branin", dim: 60}, []core.Seed{1000, 1001, 1002, 1003, 1004, 1005}
	found, rmse := relevance(t, "sparse", s, 2, 60, seeds)
	if _, pooled := relevance(t, "pooled", s, 2, 60, seeds); found < 0.8 || rmse > pooled/2 {
		t.Errorf("it finds %v of them, and has the error %v where pooled length scales have %v", found, rmse, pooled)
	}
}

func BenchmarkRelevance(b *testing.B) {
	var seeds []core.Seed
	for seed := range core.Seed(20) {
		seeds = append(seeds, seed)
	}
	for _, c := range []struct {
		function    string
		few, dim, n int
	}{{"branin", 2, 50, 30}, {"branin", 2, 100, 40}, {"hartmann6", 6, 50, 160}, {"hartmann6", 6, 100, 200}} {
		for _, lengthScales := range []string{"pooled", "sparse"} {
			b.Run(fmt.Sprintf("%s,inputs=%d,n=%d,%s", c.function, c.dim, c.n, lengthScales), func(b *testing.B) {
				for b.Loop() {
					found, rmse := relevance(b, lengthScales, sample{function: c.function, dim: c.dim}, c.few, c.n, seeds)
					b.ReportMetric(found, "found")
					b.ReportMetric(rmse, "rmse")
				}
			})
		}
	}
}
