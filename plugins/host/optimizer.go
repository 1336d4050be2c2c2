package host

import (
	"context"
	"time"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Optimizer is a core.Optimizer in a plugin.
type Optimizer struct {
	*part
	// mirror is the history that the plugin holds for the stream mirrored.
	mirror   wire.Mirror
	mirrored *stream
}

// Optimizer opens an optimizer, which should be closed at the end of its run.
func (p *Pool) Optimizer(ctx context.Context, spec Spec) (*Optimizer, error) {
	opened, err := p.open(ctx, sdk.KindOptimizer, spec)
	if err != nil {
		return nil, err
	}
	return &Optimizer{part: opened}, nil
}

// Suggest implements core.Optimizer.
func (o *Optimizer) Suggest(ctx context.Context, history core.History) (core.Proposal, error) {
	proposal, err := o.suggest(ctx, history)
	if err != nil {
		o.mirrored = nil // the update may not have arrived
		return core.Proposal{}, o.blame("suggest", err)
	}
	return proposal, nil
}

func (o *Optimizer) suggest(ctx context.Context, history core.History) (core.Proposal, error) {
	update, limit, err := o.update(ctx, history)
	if err != nil {
		return core.Proposal{}, err
	}
	request := &pb.PartRequest{Request: &pb.PartRequest_Suggest{Suggest: update}}
	answer, err := ask(ctx, o.mirrored, limit, request, (*pb.PartResponse).GetProposal)
	if err != nil {
		return core.Proposal{}, err
	}
	var d wire.Decoder
	proposal := core.Proposal{Point: d.Floats("point", answer.Point), State: answer.State}
	if d.Err != nil {
		return core.Proposal{}, d.Err
	}
	return proposal, proposal.Check(history)
}

// Recommend implements core.Recommender, for a part that provides core.Recommendation.
func (o *Optimizer) Recommend(ctx context.Context, history core.History) (int, error) {
	trial, err := o.recommend(ctx, history)
	if err != nil {
		o.mirrored = nil // the update may not have arrived
		return -1, o.blame("recommend", err)
	}
	return trial, nil
}

func (o *Optimizer) recommend(ctx context.Context, history core.History) (int, error) {
	update, limit, err := o.update(ctx, history)
	if err != nil {
		return -1, err
	}
	request := &pb.PartRequest{Request: &pb.PartRequest_Recommend{Recommend: update}}
	answer, err := ask(ctx, o.mirrored, limit, request, (*pb.PartResponse).GetRecommendation)
	if err != nil || answer.Trial == nil {
		return -1, err
	}
	return int(answer.GetTrial()), nil
}

// update returns what the plugin on the stream mirrored lacks of a history, and how long it may take over that.
func (o *Optimizer) update(ctx context.Context, history core.History) (*pb.HistoryUpdate, time.Duration, error) {
	stream, err := o.connect(ctx)
	if err != nil {
		return nil, 0, err
	}
	if o.mirrored != stream {
		o.mirror, o.mirrored = wire.Mirror{}, stream
	}
	update, err := o.mirror.Update(history)
	extra := forNumbers(len(history.X.Data))
	for _, record := range update.GetRecords() {
		if record.Proposed {
			extra += perReplay
		}
	}
	return update, o.pool.patience.limit(extra), err
}
