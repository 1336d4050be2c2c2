package gp

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/lbfgs"
)

// learned is the state of a fit: hyperparameters, and what they were learned from.
type learned struct {
	rows, digest uint64
	// outliers counts those among the rows.
	outliers uint64
	theta    []float64
}

func (s learned) marshal() []byte {
	// Appending numbers cannot fail.
	state, _ := binary.Append(nil, binary.LittleEndian, []uint64{s.rows, s.digest, s.outliers})
	state, _ = binary.Append(state, binary.LittleEndian, s.theta)
	return state
}

func unmarshal(state []byte, l *layout) (s learned, err error) {
	if len(state) == 0 {
		return s, nil
	}
	if len(state) != 8*(3+len(l.priors)) {
		return s, errors.New("the stored state is not from these options and columns")
	}
	count := func(i int) uint64 { return binary.LittleEndian.Uint64(state[8*i:]) }
	s = learned{count(0), count(1), count(2), make([]float64, len(l.priors))}
	_, err = binary.Decode(state[8*3:], binary.LittleEndian, s.theta)
	return s, err
}

func digestOf(y []float64) uint64 {
	hash := fnv.New64a()
	_ = binary.Write(hash, binary.LittleEndian, y) // a hash takes any bytes
	return hash.Sum64()
}

const (
	// roughRows is the most rows from which a fresh start is made. More then only refine what it found.
	roughRows = 320
	// exactRows and sparseRows are the most rows from which the two kinds of model learn. The time grows as their cube.
	exactRows, sparseRows = 2048, 900
	// A warm start gets this many evaluations of the likelihood, and a fresh one twice as many.
	learnEvaluations = 16
	// Gains in log likelihood below these are not pursued. The second is for more than roughRows.
	learnTolerance, tolerancePerRow = 0.02, 2e-4
)

// learning says which model is learned.
type learning struct {
	Options
	layout *layout
	// inducing is 0 for an exact model.
	inducing int
}

// mostRows returns the most rows from which the model learns.
func (l learning) mostRows() int {
	if l.inducing > 0 {
		return sparseRows
	}
	return exactRows
}

// isRecent reports whether hyperparameters still serve. One more row changes little once there are many.
func (l learning) isRecent(last, next learned) bool {
	growth := last.rows / 32
	if l.inducing > 0 {
		growth = min(growth, uint64(l.inducing/4)) // until then a sparse model keeps each new row as it is
	}
	return last.digest == next.digest || last.rows < next.rows && next.rows <= last.rows+growth
}

// learn returns hyperparameters for the measured rows of data, and the outliers under them. They are
// those in its state while these are recent enough, and otherwise better ones found from there.
func (f *fitter) learn(l learning, data core.Data) (learned, []core.Outlier, error) {
	state, err := unmarshal(data.State, l.layout)
	if err != nil {
		return state, nil, err
	}
	e, n := &f.evidence, len(data.Y)-data.Assumed
	if next := (learned{rows: uint64(n), digest: digestOf(data.Y[:n])}); !l.isRecent(state, next) {
		// Now and then a fresh start frees the fit from an explanation that it has outgrown.
		next.theta, next.outliers = e.maximizeRobustly(l, data, state.theta, state.theta == nil || epoch(state.rows) != epoch(next.rows))
		state = next
	}
	if state.outliers == 0 {
		return state, nil, nil
	}
	return state, e.outliers(l, data, state.theta), nil
}

// maximizeRobustly is like maximize for the rows that the model believes, and counts the outliers. It looks for
// those before it learns, since hyperparameters that have made room for an outlier may hide it.
func (e *evidence) maximizeRobustly(l learning, data core.Data, theta []float64, afresh bool) ([]float64, uint64) {
	var outliers []core.Outlier
	if theta != nil {
		outliers = e.outliers(l, data, theta)
	}
	if afresh {
		if others := e.outliers(l, data, l.layout.freshStart()); len(disbelieved(data, others)) > len(disbelieved(data, outliers)) {
			outliers = others
		}
	}
	const rounds = 3
	for round := 1; ; round++ {
		left := disbelieved(data, outliers)
		// Without earlier hyperparameters, the fresh start is a poor judge.
		isSettled := len(outliers) == 0 && theta != nil
		if theta = e.maximize(l, without(data, left), theta, afresh); isSettled || round == rounds {
			break
		}
		if outliers = e.outliers(l, data, theta); slices.Equal(disbelieved(data, outliers), left) {
			break
		}
	}
	return theta, uint64(len(outliers))
}

// maximize returns the most probable hyperparameters that it finds from the given ones, which it overwrites and which may be nil.
func (e *evidence) maximize(l learning, data core.Data, theta []float64, afresh bool) []float64 {
	n := len(data.Y) - data.Assumed
	if afresh || n <= roughRows {
		e.load(l, data, roughRows)
		theta = e.search(e.posterior(), theta, afresh)
	}
	if n > roughRows {
		rows := e.load(l, data, l.mostRows())
		problem := e.posterior()
		problem.Evaluations, problem.Tolerance = 2*learnEvaluations, tolerancePerRow*float64(len(rows))
		lbfgs.Maximize(problem, theta)
	}
	return theta
}

// search returns the best hyperparameters that it reaches from the last ones, which may be nil, and if asked also from plenty of noise.
func (e *evidence) search(problem lbfgs.Problem, last []float64, afresh bool) []float64 {
	theta, best := last, math.Inf(-1)
	if last != nil {
		best = lbfgs.Maximize(problem, last)
	}
	if !afresh && !math.IsInf(best, -1) {
		return theta
	}
	problem.Evaluations *= 2
	starts := [][]float64{e.freshStart()}
	if e.shrunk {
		starts = append(starts, e.sparseStart())
	}
	for _, start := range starts {
		if value := lbfgs.Maximize(problem, start); value > best || math.IsInf(best, -1) {
			theta, best = start, value
		}
	}
	return theta
}

// freshStart returns the hyperparameters that the priors expect, with plenty of noise.
func (l *layout) freshStart() []float64 {
	theta := l.centres()
	theta[l.noise] = math.Log(1e-3)
	return theta
}

// load takes in at most the given number of data's measured rows, and returns which.
func (e *evidence) load(l learning, data core.Data, most int) []int {
	rows := chooseRows(data, most, 0)
	chosen := subset(data, rows)
	e.layout, e.outcomes = l.layout, l.outcomes(l.layout, chosen)
	e.warp = l.warp(data)
	e.x.load(e.features, chosen.X)
	return rows
}

// posterior returns the search for the most probable hyperparameters of the loaded rows.
func (e *evidence) posterior() lbfgs.Problem {
	l := e.layout
	problem := lbfgs.Problem{
		Func: func(theta, gradient []float64) float64 {
			return e.logLikelihood(theta, gradient) + l.logPrior(theta, gradient)
		},
		Tolerance: learnTolerance, Evaluations: learnEvaluations,
	}
	if l.shrunk {
		problem.Evaluations *= 2 // its length scales have far to go
	}
	for _, p := range l.priors {
		problem.Low, problem.High = append(problem.Low, p.low), append(problem.High, p.high)
		problem.Scales = append(problem.Scales, min(p.deviation, 3)/math.Sqrt(1+float64(len(e.y))/8))
	}
	return problem
}

// epoch rises by one each time the rows grow by a fifth.
func epoch(rows uint64) int { return int(4 * math.Log2(float64(rows+1))) }
