package gp

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/lbfgs"
)

// learned is the state of a fit: hyperparameters, and what they were learned from.
type learned struct {
	rows, digest uint64
	theta        []float64
}

func (s learned) marshal() []byte {
	// Appending numbers cannot fail.
	state, _ := binary.Append(nil, binary.LittleEndian, []uint64{s.rows, s.digest})
	state, _ = binary.Append(state, binary.LittleEndian, s.theta)
	return state
}

func unmarshal(state []byte, l *layout) (s learned, err error) {
	if len(state) == 0 {
		return s, nil
	}
	if len(state) != 8*(2+len(l.priors)) {
		return s, errors.New("the stored state is not from these options and columns")
	}
	s = learned{binary.LittleEndian.Uint64(state), binary.LittleEndian.Uint64(state[8:]), make([]float64, len(l.priors))}
	_, err = binary.Decode(state[16:], binary.LittleEndian, s.theta)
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

// learn returns hyperparameters for the measured rows of data: those in its
// state while they are recent enough, and otherwise better ones found from
// there. Inducing is 0 for an exact model.
func (f *fitter) learn(l *layout, data core.Data, w warp, inducing int) (learned, error) {
	last, err := unmarshal(data.State, l)
	if err != nil {
		return last, err
	}
	n := len(data.Y) - data.Assumed
	next := learned{rows: uint64(n), digest: digestOf(data.Y[:n]), theta: last.theta}
	// One more row changes little once there are many.
	growth, rows := last.rows/32, exactRows
	if inducing > 0 {
		growth, rows = min(growth, uint64(inducing/4)), sparseRows // until then a sparse model keeps each new row as it is
	}
	if last.digest == next.digest || last.rows < next.rows && next.rows <= last.rows+growth {
		return last, nil
	}
	// Now and then a fresh start frees the fit from an explanation that it has outgrown.
	afresh := last.theta == nil || epoch(last.rows) != epoch(next.rows)
	if afresh || n <= roughRows {
		next.theta = f.evidence.search(f.evidence.posterior(l, data, w, roughRows), last.theta, afresh)
	}
	if n > roughRows {
		problem := f.evidence.posterior(l, data, w, rows)
		problem.Evaluations, problem.Tolerance = 2*learnEvaluations, tolerancePerRow*float64(min(n, rows))
		lbfgs.Maximize(problem, next.theta)
	}
	return next, nil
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
	fresh := e.centres()
	fresh[e.noise], problem.Evaluations = math.Log(1e-3), 2*problem.Evaluations
	starts := [][]float64{fresh}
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

// posterior loads at most the given number of data's rows, and returns the search for their most probable hyperparameters.
func (e *evidence) posterior(l *layout, data core.Data, w warp, rows int) lbfgs.Problem {
	data = subset(data, chooseRows(data, rows, 0))
	e.layout, e.outcomes = l, outcomes{y: data.Y, known: data.Noise, shortfalls: l.shortfalls(data.X), warp: w}
	e.x.load(l.features, data.X)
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
		problem.Scales = append(problem.Scales, min(p.deviation, 3)/math.Sqrt(1+float64(len(data.Y))/8))
	}
	return problem
}

// epoch rises by one each time the rows grow by a fifth.
func epoch(rows uint64) int { return int(4 * math.Log2(float64(rows+1))) }
