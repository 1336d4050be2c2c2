package pareto

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"gonum.org/v1/gonum/floats"
)

// lattice returns points whose values are whole numbers below levels, so that many tie.
func lattice(seed core.Seed, n, dim, levels int) [][]float64 {
	rng, points := seed.Rand(), make([][]float64, n)
	for i := range points {
		for range dim {
			points[i] = append(points[i], float64(rng.IntN(levels)))
		}
	}
	return points
}

// sphere returns points of which none dominates another.
func sphere(n, dim int) [][]float64 {
	points := lattice(1, n, dim, 1<<30)
	for _, p := range points {
		floats.Scale(1/floats.Norm(p, 2), p)
	}
	return points
}

func TestDominates(t *testing.T) {
	for _, c := range []struct {
		b    []float64
		want bool
	}{{[]float64{1, 2}, false}, {[]float64{1, 3}, true}, {[]float64{2, 3}, true}, {[]float64{0, 3}, false}, {[]float64{2, 1}, false}} {
		if got := Dominates([]float64{1, 2}, c.b); got != c.want {
			t.Errorf("Dominates([1 2], %v) = %v", c.b, got)
		}
	}
}

func TestFrontAndRanksAgainstPeeling(t *testing.T) {
	for seed := range 120 {
		points := lattice(core.Seed(seed), 2*seed, 1+seed%5, []int{1, 3, 10, 1000}[seed%4])
		want, rest := make([]int, len(points)), indices(len(points))
		for rank := 0; len(rest) > 0; rank++ {
			for _, i := range rest {
				want[i] = rank
			}
			rest = slices.DeleteFunc(slices.Clone(rest), func(i int) bool {
				return !slices.ContainsFunc(rest, func(k int) bool { return Dominates(points[k], points[i]) })
			})
		}
		if got := Ranks(points); !slices.Equal(got, want) {
			t.Fatalf("seed %d: ranks %v, want %v", seed, got, want)
		}
		var layers Layers
		for _, p := range points {
			layers.Add(p)
		}
		if got := layers.Ranks(); !slices.Equal(got, want) {
			t.Fatalf("seed %d: one at a time, ranks %v, want %v", seed, got, want)
		}
		front := slices.DeleteFunc(indices(len(points)), func(i int) bool { return want[i] > 0 })
		if got := Front(points); !slices.Equal(got, front) {
			t.Fatalf("seed %d: front %v, want %v", seed, got, front)
		}
	}
}

func TestReference(t *testing.T) {
	for _, c := range []struct {
		points [][]float64
		want   []float64
	}{
		{nil, nil},
		{[][]float64{{0, 30}, {10, 10}}, []float64{11, 32}},
		{[][]float64{{0, 30}, {10, 10}, {18, 1e10}}, []float64{14, 50}},
		{[][]float64{{0, 10}, {10, 60}}, []float64{5, 35}},
		{[][]float64{{-20, 0}}, []float64{-18, 1}},
	} {
		if got := Reference(c.points); !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("Reference(%v) = %v, want %v", c.points, got, c.want)
		}
	}
}

// Each cell of a lattice is either dominated, and counts in the volume, or lies in exactly one box.
func TestRegionAgainstCountingCells(t *testing.T) {
	const side = 4
	for seed := range 300 {
		dim := 1 + seed%5
		points, reference := lattice(core.Seed(seed), seed%37, dim, side+2), slices.Repeat([]float64{side}, dim)
		region, gains, want := NewRegion(reference), 0.0, 0.0
		for _, p := range points {
			gains += region.Add(p)
		}
		boxes, cell := region.Boxes(), make([]float64, dim)
		for index := range int(math.Pow(side+1, float64(dim))) {
			for j := range cell {
				cell[j], index = float64(index%(side+1))-0.5, index/(side+1)
			}
			covers := 0
			if slices.ContainsFunc(points, func(p []float64) bool { return Dominates(p, cell) }) {
				want, covers = want+1, 1
			}
			for _, box := range boxes {
				if isBelow(box.Lower, cell) && isBelow(cell, box.Upper) {
					covers++
				}
			}
			if covers != 1 {
				t.Fatalf("seed %d: %v is covered %d times", seed, cell, covers)
			}
		}
		if got := Hypervolume(points, reference); got != want || gains != want {
			t.Fatalf("seed %d: hypervolume %v and gains %v, want %v", seed, got, gains, want)
		}
	}
}

func TestHypervolumeAgainstOptuna(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Points    [][]float64
		Reference []float64
		Want      float64
	}
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for i, c := range cases {
		if got := Hypervolume(c.Points, c.Reference); math.Abs(got-c.Want) > 1e-12*c.Want {
			t.Errorf("case %d: hypervolume %v, want %v", i, got, c.Want)
		}
	}
}

func BenchmarkSorting(b *testing.B) {
	for _, dim := range []int{2, 3, 6} {
		for shape, points := range map[string][][]float64{"cube": lattice(1, 100_000, dim, 1<<30), "sphere": sphere(100_000, dim)} {
			for name, sorting := range map[string]func([][]float64) []int{"Front": Front, "Ranks": Ranks} {
				b.Run(fmt.Sprint(name, "/", shape, dim), func(b *testing.B) {
					for b.Loop() {
						sorting(points)
					}
				})
			}
		}
	}
}

func BenchmarkHypervolume(b *testing.B) {
	for _, dim := range []int{2, 3, 4, 6} {
		points, reference := sphere(300, dim), slices.Repeat([]float64{1.1}, dim)
		b.Run(fmt.Sprint("once/", dim), func(b *testing.B) {
			for b.Loop() {
				Hypervolume(points, reference)
			}
		})
		b.Run(fmt.Sprint("after each/", dim), func(b *testing.B) {
			for b.Loop() {
				region := NewRegion(reference)
				for _, p := range points {
					region.Add(p)
				}
			}
		})
	}
}
