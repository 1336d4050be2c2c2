package randomforest

import (
	"math"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func sampleOf(data core.Data) (sample, []int32) {
	return sample{data.Columns, newFeatures(data.Columns, data.X), data.Y}, allRows(make([]int32, len(data.Y)))
}

// leafMeans returns a tree's prediction at each point of x.
func leafMeans(t *tree, x features) []float64 {
	means := make([]float64, len(x[0]))
	t.route(0, x, allRows(make([]int32, len(means))), func(leaf *node, rows []int32) {
		for _, i := range rows {
			means[i] = leaf.mean
		}
	})
	return means
}

func TestBestSplitsMatchGolearn(t *testing.T) {
	s, rows := sampleOf(randomData(numeric(3), 120, bowl))
	ours := must(Forest{MinLeaf: 1, Features: 1, Split: "best"}.grow(s, core.Seed(1).Rand()))
	theirs := must(CART{}.grow(s, rows, oneHot(s, rows)))
	compared := 0
	var compare func(a, b *node)
	compare = func(a, b *node) {
		if a.left == 0 || b.left == 0 {
			return
		}
		if got, want := ours.gain(a), theirs.gain(b); math.Abs(got-want) > 1e-8*want {
			t.Fatalf("a split of %v rows gains %v, but %v in golearn", a.size(), got, want)
		}
		if a.column != b.column {
			return // a tie, as when one row is the outermost in two columns
		}
		if math.Abs(a.threshold-b.threshold) > 1e-15 {
			t.Fatalf("the threshold is %v, but %v in golearn", a.threshold, b.threshold)
		}
		compared++
		compare(&ours.nodes[a.left], &theirs.nodes[b.left])
		compare(&ours.nodes[a.left+1], &theirs.nodes[b.left+1])
	}
	if compare(&ours.nodes[0], &theirs.nodes[0]); compared < 40 {
		t.Errorf("only %d splits were compared", compared)
	}
}

func TestCopiedTreePredictsAsGolearnDoes(t *testing.T) {
	s, rows := sampleOf(randomData(mixed, 50, bowl))
	other, otherRows := sampleOf(randomData(mixed, 300, bowl))
	for _, cart := range []CART{{}, {MaxDepth: 3}} {
		inputs := oneHot(s, rows)
		want := must(cart.fitGolearn(s, rows, inputs)).Predict(must(golearnTable(other, otherRows, inputs)))
		for i, got := range leafMeans(must(cart.grow(s, rows, inputs)), other.x) {
			if math.Abs(got-want[i]) > 1e-12*want[i] {
				t.Fatalf("%+v predicts %v at point %d, but golearn %v", cart, got, i, want[i])
			}
		}
	}
}

func TestBestSubsetMatchesBruteForce(t *testing.T) {
	const levels = 7
	rng := core.Seed(1).Rand()
	s, _ := sampleOf(randomData([]core.Column{{Kind: core.Choice, Levels: levels}}, 60, func([]float64) float64 { return rng.NormFloat64() }))
	want := 0.0
	for subset := range uint64(1 << levels) {
		if stump := newTree(s, allRows(make([]int32, 60))); stump.divide(s, 0, split{levels: &levelSet{low: subset}}) {
			want = max(want, stump.gain(&stump.nodes[0]))
		}
	}
	grown := must(Forest{MinLeaf: 1, Split: "best"}.grow(s, rng))
	if got := grown.gain(&grown.nodes[0]); math.Abs(got-want) > 1e-12 {
		t.Errorf("the split gains %v, but the best subset %v", got, want)
	}
}

func TestLeafSizes(t *testing.T) {
	data := randomData(mixed, 200, bowl)
	for _, split := range []string{"random", "best"} {
		options := map[string]string{"min_leaf": "5", "split": split, "features": "0.3", "bootstrap": "true"}
		fit, _ := fitAndPredict(t, must(sdk.New[core.Surrogate](Components()[0], options)), data, data.X)
		for _, tree := range fit.Model.(*model).trees {
			for _, n := range tree.nodes {
				if n.left == 0 && (n.size() < 5 || n.size() > 15) {
					t.Fatalf("with %s splits a leaf has %v rows, want 5 or a few more", split, n.size())
				}
			}
		}
	}
}
