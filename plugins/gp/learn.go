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
	// learnRows is the most rows from which an exact model learns its hyperparameters.
	learnRows = 320
	// A warm start gets this many evaluations of the likelihood, and a fresh one twice as many.
	learnEvaluations = 16
	learnTolerance   = 0.02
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
	next := learned{rows: uint64(n), digest: digestOf(data.Y[:n])}
	// One more row changes little once there are many.
	growth := last.rows / 32
	if inducing > 0 {
		growth = min(growth, uint64(inducing/4)) // until then a sparse model keeps each new row as it is
	}
	if last.digest == next.digest || last.rows < next.rows && next.rows <= last.rows+growth {
		return last, nil
	}
	problem, best := f.evidence.posterior(l, data, w, learnRows), math.Inf(-1)
	if last.theta != nil {
		next.theta, best = last.theta, lbfgs.Maximize(problem, last.theta)
	}
	// Now and then a fresh start, from plenty of noise, frees the fit from an explanation that it has outgrown.
	if math.IsInf(best, -1) || epoch(last.rows) != epoch(next.rows) {
		fresh := l.centres()
		fresh[l.noise], problem.Evaluations = math.Log(1e-3), 2*problem.Evaluations
		starts := [][]float64{fresh}
		if l.shrunk {
			starts = append(starts, f.evidence.sparseStart())
		}
		for _, start := range starts {
			if value := lbfgs.Maximize(problem, start); value > best || math.IsInf(best, -1) {
				next.theta, best = start, value
			}
		}
	}
	// A sparse model is slow enough to make, and seldom enough, to deserve a closer look.
	if inducing > 0 && n > learnRows {
		lbfgs.Maximize(f.evidence.posterior(l, data, w, 2*learnRows), next.theta)
	}
	return next, nil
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
