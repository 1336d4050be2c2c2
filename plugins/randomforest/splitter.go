package randomforest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// splitter chooses the splits of a [Forest]'s tree.
type splitter struct {
	sample
	rng *rand.Rand
	// tries is the number of columns to compare.
	tries, minLeaf int
	exhaustive     bool

	// order lists the columns, and is shuffled as they are drawn.
	order []int32
	// residuals holds the outcomes of the node being split, less their mean.
	residuals []float64
	values    []float64
	groups    []group
}

// group sums up the residuals of the rows that have one value in a column.
type group struct {
	value, sum float64
	size       int
}

func (g group) mean() float64 { return g.sum / float64(g.size) }

func newSplitter(f Forest, s sample, rng *rand.Rand) *splitter {
	return &splitter{
		sample: s, rng: rng, minLeaf: max(f.MinLeaf, 1), exhaustive: f.Split == "best",
		tries:     max(int(math.Round(f.Features*float64(len(s.x)))), 1),
		order:     allRows(make([]int32, len(s.x))),
		residuals: make([]float64, len(s.y)), values: make([]float64, len(s.y)),
	}
}

// noSplit is the gain of a column that cannot be split. A gain of 0 is good
// enough, since even where the outcome is flat the leaves serve to find neighbours.
const noSplit = -1

// choose returns the best split of a node's rows among a random draw of the
// columns that have one, and whether there is any.
func (s *splitter) choose(rows []int32, mean float64) (best split, ok bool) {
	if len(rows)/2 < s.minLeaf {
		return best, false
	}
	s.residuals = s.residuals[:len(rows)]
	for i, row := range rows {
		s.residuals[i] = s.y[row] - mean
	}
	tries, most := s.tries, float64(noSplit)
	if len(rows) == 2 {
		tries = 1 // All splits of a pair are equally good.
	}
	for i := 0; i < len(s.order) && tries > 0; i++ {
		k := i + s.rng.IntN(len(s.order)-i)
		s.order[i], s.order[k] = s.order[k], s.order[i]
		candidate, gain := s.cut(int(s.order[i]), rows)
		tries -= one(gain != noSplit)
		// Several columns often divide a few rows alike. Rounding must not pick among them.
		if gain > most+1e-9*math.Abs(most) {
			best, most = candidate, gain
		}
	}
	return best, most != noSplit
}

func (s *splitter) cut(j int, rows []int32) (split, float64) {
	switch {
	case s.columns[j].Kind == core.Choice:
		return s.subsetCut(j, rows)
	case s.exhaustive:
		return s.bestCut(j, rows)
	default:
		return s.randomCut(j, rows)
	}
}

// gain returns the fall in squared error when the left side has size rows whose residuals add up to sum.
func (s *splitter) gain(sum float64, size int) float64 {
	n := len(s.residuals)
	if min(size, n-size) < s.minLeaf {
		return noSplit
	}
	return sum * sum * float64(n) / (float64(size) * float64(n-size))
}

// randomCut cuts a number uniformly within the range that leaves enough rows on both sides.
func (s *splitter) randomCut(j int, rows []int32) (split, float64) {
	values := s.values[:len(rows)]
	low, high := gather(values, s.x[j], rows)
	if s.minLeaf > 1 {
		sorted := slices.Sorted(slices.Values(values))
		low, high = sorted[s.minLeaf-1], sorted[len(rows)-s.minLeaf]
	}
	threshold := between(low, high, s.rng.Float64())
	sum, size := 0.0, 0
	for i, residual := range s.residuals[:len(values)] {
		left := one(values[i] < threshold)
		sum += residual * float64(left)
		size += left
	}
	return split{column: j, threshold: threshold}, s.gain(sum, size)
}

// gather copies the given rows of a column into values, and returns their range.
func gather(values, column []float64, rows []int32) (low, high float64) {
	// Integers have a much quicker min and max than floats. Flipping all but the
	// sign of a negative float's bits gives an integer in the same order, and back.
	flip := func(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for i, row := range rows {
		values[i] = column[row]
		key := flip(int64(math.Float64bits(values[i])))
		least, most = min(least, key), max(most, key)
	}
	return math.Float64frombits(uint64(flip(least))), math.Float64frombits(uint64(flip(most)))
}

// between returns a threshold that lies a share of the way from low to high,
// and parts the two even if no float64 lies between them.
func between(low, high, share float64) float64 {
	if threshold := low + share*(high-low); low < threshold && threshold < high {
		return threshold
	}
	return high
}

// bestCut cuts a number midway between the two values where that gains most.
func (s *splitter) bestCut(j int, rows []int32) (split, float64) {
	groups := s.group(j, rows)
	k, gain := s.bestPrefix(groups)
	if gain == noSplit {
		return split{}, noSplit
	}
	return split{column: j, threshold: between(groups[k-1].value, groups[k].value, 0.5)}, gain
}

// subsetCut divides the levels of a choice. The best subset is a prefix of the
// levels in the order of their means (Fisher, 1958); a random cut takes the best
// prefix of a random order. Levels that the node has not seen go either way by
// chance, so that the trees disagree about them.
func (s *splitter) subsetCut(j int, rows []int32) (split, float64) {
	groups := s.group(j, rows)
	s.rng.Shuffle(len(groups), func(a, b int) { groups[a], groups[b] = groups[b], groups[a] })
	if s.exhaustive {
		slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.mean(), b.mean()) })
	}
	k, gain := s.bestPrefix(groups)
	if gain == noSplit {
		return split{}, noSplit
	}
	levels := &levelSet{low: s.rng.Uint64(), others: s.rng.Uint64()}
	for i, g := range groups {
		levels.set(int(g.value), i < k)
	}
	return split{column: j, levels: levels}, gain
}

// group returns the rows' groups in column j, in the order of their values.
func (s *splitter) group(j int, rows []int32) []group {
	s.groups = s.groups[:0]
	for i, row := range rows {
		s.groups = append(s.groups, group{value: s.x[j][row], sum: s.residuals[i], size: 1})
	}
	slices.SortFunc(s.groups, func(a, b group) int { return cmp.Compare(a.value, b.value) })
	merged := s.groups[:1]
	for _, g := range s.groups[1:] {
		if last := &merged[len(merged)-1]; g.value == last.value {
			last.sum, last.size = last.sum+g.sum, last.size+1
		} else {
			merged = append(merged, g)
		}
	}
	return merged
}

// bestPrefix returns how many groups to send left, and the gain.
func (s *splitter) bestPrefix(groups []group) (count int, most float64) {
	sum, size := 0.0, 0
	most = noSplit
	for i, g := range groups {
		sum, size = sum+g.sum, size+g.size
		if gain := s.gain(sum, size); gain > most {
			count, most = i+1, gain
		}
	}
	return count, most
}
