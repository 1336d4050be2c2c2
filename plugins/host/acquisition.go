package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Acquisition is a core.Acquisition in a plugin.
type Acquisition struct {
	*part
	latest *scorer
}

// Acquisition opens an acquisition, which should be closed at the end of its run.
func (p *Pool) Acquisition(ctx context.Context, spec Spec) (*Acquisition, error) {
	opened, err := p.open(ctx, sdk.KindAcquisition, spec)
	if err != nil {
		return nil, err
	}
	return &Acquisition{part: opened}, nil
}

// Prepare implements core.Acquisition.
func (a *Acquisition) Prepare(ctx context.Context, situation core.Situation) (core.Plan, error) {
	plan, err := a.prepare(ctx, situation)
	if err != nil {
		return core.Plan{}, a.blame("prepare", err)
	}
	return plan, nil
}

func (a *Acquisition) prepare(ctx context.Context, situation core.Situation) (core.Plan, error) {
	stream, err := a.connect(ctx)
	if err != nil {
		return core.Plan{}, err
	}
	a.latest = &scorer{acquisition: a, stream: stream}
	answer, err := converse(ctx, stream, a.pool.patience.limit(forNumbers(len(situation.X.Data))), situation)
	if err != nil {
		return core.Plan{}, err
	}
	plan, err := wire.DecodePlan(answer, a.latest)
	if err != nil {
		return core.Plan{}, err
	}
	for _, objective := range situation.Objectives {
		if err := checkDraw(plan.Draw, plan.Against, objective.Traits); err != nil {
			return core.Plan{}, fmt.Errorf("its plan is invalid: %w", err)
		}
	}
	return plan, plan.Check(situation)
}

// scorer is a core.Scorer that lives as long as the stream that prepared it.
type scorer struct {
	acquisition *Acquisition
	stream      *stream
}

func (s *scorer) Score(ctx context.Context, predictions []core.Prediction) (core.Scores, error) {
	scores, err := s.score(ctx, predictions)
	if err != nil {
		return core.Scores{}, s.acquisition.blame("score", err)
	}
	return scores, nil
}

func (s *scorer) score(ctx context.Context, predictions []core.Prediction) (core.Scores, error) {
	a := s.acquisition
	if a.latest != s && !s.stream.process.gone() {
		return core.Scores{}, errors.New("a later plan has replaced this one")
	}
	limit := a.pool.patience.limit(forNumbers(len(predictions) * len(predictions[0].Mean)))
	request := &pb.PartRequest{Request: &pb.PartRequest_Score{Score: wire.EncodePredictions(predictions)}}
	answer, err := ask(ctx, s.stream, limit, request, (*pb.PartResponse).GetScores)
	if err != nil {
		return core.Scores{}, err
	}
	partials := a.traits.Has(core.Gradients)
	if !partials {
		answer.Partials = nil
	}
	scores, err := wire.DecodeScores(answer)
	if err != nil {
		return core.Scores{}, err
	}
	return scores, scores.Check(predictions, partials)
}
