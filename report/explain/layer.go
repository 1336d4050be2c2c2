package explain

import (
	"math"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

// The phases of a step.
const (
	fit = iota
	choose
	evaluate
	phases
)

// moment counts the phases since the first.
func moment(step, phase int) int { return phases*step + phase }

const anyBeta = -1

// layer is a drawing with no ground, over some maps.
type layer struct {
	*figure.Figure
	maps []heatMap
	// The layer is shown from one moment until just before another, and at one index of β or at anyBeta.
	from, until, beta int
}

func (l *layer) isShown(moment, beta int) bool {
	return l.from <= moment && moment < l.until && (l.beta == anyBeta || l.beta == beta)
}

// view draws what differs between one input and two.
type view interface {
	// ground draws what lies under all else, and truth what lies over the model.
	ground(l *layer)
	truth(l *layer)
	model(l *layer, m *trace.Model)
	scores(l *layer, p panel, v trace.Verdict)
	results(l *layer, results []trace.Result)
	choice(l *layer, p panel, v trace.Verdict)
	latest(l *layer, r trace.Result)
}

// stack is all the layers of a trace, from the bottom up.
type stack struct {
	*trace.Trace
	layers []*layer
}

func newStack(t *trace.Trace) *stack {
	s, panels := &stack{Trace: t}, panelsOf(t)
	var v view = newCurves(t, panels)
	if len(t.Inputs) == 2 {
		v = newMaps(t, panels)
	}
	ground := s.from(0)
	ground.Figure = legend(t, panels)
	for _, p := range panels {
		p.drawGround(ground.Figure)
	}
	v.ground(ground)
	for k, step := range t.Steps {
		if step.Model != nil {
			v.model(s.during(k, fit, anyBeta), step.Model)
		}
	}
	s.addVerdicts(panels, func(l *layer, p panel, m *trace.Model) { v.scores(l, p, m.Verdict(p.Acquisition, l.beta)) })
	v.truth(s.from(0))
	v.results(s.from(0), t.Start)
	for k, step := range t.Steps[:len(t.Steps)-1] {
		v.results(s.from(moment(k+1, fit)), []trace.Result{step.Result})
	}
	s.addVerdicts(panels, func(l *layer, p panel, m *trace.Model) {
		v.choice(l, p, m.Verdict(p.Acquisition, l.beta))
		p.drawCaption(l, t, m)
	})
	for k, step := range t.Steps {
		v.latest(s.during(k, evaluate, anyBeta), step.Result)
	}
	for beta := range t.Betas {
		panels[trace.UCB].drawTitle(s.add(0, math.MaxInt32, beta).Figure, ucbTitle(t.Betas[beta]))
	}
	return s
}

// addVerdicts adds for each step a layer for UCB at each β, and one for the other acquisitions.
func (s *stack) addVerdicts(panels []panel, draw func(*layer, panel, *trace.Model)) {
	for k, step := range s.Steps {
		if step.Model == nil {
			continue
		}
		for beta := range s.Betas {
			draw(s.during(k, choose, beta), panels[trace.UCB], step.Model)
		}
		shared := s.during(k, choose, anyBeta)
		for _, p := range panels {
			if p.Acquisition != trace.UCB {
				draw(shared, p, step.Model)
			}
		}
	}
}

// from adds a layer that stays from a moment on.
func (s *stack) from(moment int) *layer { return s.add(moment, math.MaxInt32, anyBeta) }

// during adds a layer that stays from a phase to the end of its step.
func (s *stack) during(step, phase, beta int) *layer {
	return s.add(moment(step, phase), moment(step+1, fit), beta)
}

func (s *stack) add(from, until, beta int) *layer {
	l := &layer{Figure: &figure.Figure{Width: width, Height: height}, from: from, until: until, beta: beta}
	s.layers = append(s.layers, l)
	return l
}
