package host

import (
	"context"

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
	stream, err := o.connect(ctx)
	if err != nil {
		return core.Proposal{}, err
	}
	if o.mirrored != stream {
		o.mirror, o.mirrored = wire.Mirror{}, stream
	}
	update, err := o.mirror.Update(history)
	if err != nil {
		return core.Proposal{}, err
	}
	extra := forNumbers(len(history.X.Data))
	for _, record := range update.Records {
		if record.Proposed {
			extra += perReplay
		}
	}
	request := &pb.PartRequest{Request: &pb.PartRequest_Suggest{Suggest: update}}
	answer, err := ask(ctx, stream, o.pool.patience.limit(extra), request, (*pb.PartResponse).GetProposal)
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
