package randomforest

// tree is a regression tree. The root is its first node, and a node's children
// come after it, side by side.
type tree struct {
	nodes []node
	// rows lists the rows that the tree was grown on, each node's together.
	rows []int32
	// lot is the tree's standard normal number in the model's latest draw.
	lot float64
}

type node struct {
	split
	// left is the index of the left child, or 0 in a leaf.
	left int32
	// The node's rows are rows[from:to].
	from, to int32
	// mean and spread are the mean and variance of the rows' outcomes.
	mean, spread float64
	// value and variance describe the noise-free outcome. They are set by smooth.
	value, variance float64
	// lot is a leaf's standard normal number in the model's latest draw.
	lot float64
}

func (n *node) size() float64 { return float64(n.to - n.from) }

// newTree returns a single leaf with the given rows, which it keeps and reorders.
func newTree(s sample, rows []int32) *tree {
	t := &tree{nodes: make([]node, 0, 2*len(rows)-1), rows: rows}
	t.addLeaf(s, 0, int32(len(rows)))
	return t
}

func (t *tree) addLeaf(s sample, from, to int32) {
	sum, squares := 0.0, 0.0
	for _, row := range t.rows[from:to] {
		sum += s.y[row]
		squares += s.y[row] * s.y[row]
	}
	size := float64(to - from)
	mean := sum / size
	t.nodes = append(t.nodes, node{from: from, to: to, mean: mean, spread: squares/size - mean*mean})
}

func (t *tree) rowsOf(n *node) []int32 { return t.rows[n.from:n.to] }

// divide splits leaf i, and reports whether that left rows on both sides.
func (t *tree) divide(s sample, i int, by split) bool {
	n := &t.nodes[i]
	from, middle, to := n.from, n.from+int32(by.partition(s.x, t.rowsOf(n))), n.to
	if middle == from || middle == to {
		return false
	}
	n.split, n.left = by, int32(len(t.nodes))
	t.addLeaf(s, from, middle)
	t.addLeaf(s, middle, to)
	return true
}

// gain returns the squared error that a node's split removes.
func (t *tree) gain(n *node) float64 {
	left, right := &t.nodes[n.left], &t.nodes[n.left+1]
	step := left.mean - right.mean
	return step * step * left.size() * right.size() / n.size()
}

// smooth sets the predictions. A split's step from parent to child is shrunk
// by as much as noise of the given variance could explain it, so that without
// noise a leaf predicts its mean.
func (t *tree) smooth(noise float64) {
	// The best of several splits of pure noise gains a few times its variance.
	const luck = 8
	root := &t.nodes[0]
	root.value, root.variance = root.mean, noise/root.size()
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.left == 0 {
			n.variance += max(n.spread-noise, 0)
			continue
		}
		kept := 1.0
		if noise > 0 {
			gain := t.gain(n)
			kept = gain / (gain + luck*noise)
		}
		for c := n.left; c <= n.left+1; c++ {
			child := &t.nodes[c]
			child.value = n.value + kept*(child.mean-n.mean)
			child.variance = n.variance + kept*noise*(1/child.size()-1/n.size())
		}
	}
}

// route sends the given rows of x down from node i, and calls visit for each
// leaf with those that reach it. Moving a batch together takes one step per row
// and level, with no branch that depends on the row.
func (t *tree) route(i int32, x features, rows []int32, visit func(leaf *node, rows []int32)) {
	n := &t.nodes[i]
	for n.left != 0 {
		switch left := n.partition(x, rows); left {
		case len(rows):
			n = &t.nodes[n.left]
		default:
			t.route(n.left, x, rows[:left], visit)
			rows = rows[left:]
			fallthrough
		case 0:
			n = &t.nodes[n.left+1]
		}
	}
	visit(n, rows)
}
