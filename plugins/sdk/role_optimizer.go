package sdk

import (
	"context"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

type optimizerRole struct {
	optimizer core.Optimizer
	mirror    wire.Mirror
}

func (r *optimizerRole) serve(ctx context.Context, request *pb.PartRequest) (*pb.PartResponse, error) {
	if request.GetSuggest() == nil {
		return nil, errUnknownRequest
	}
	history, err := r.mirror.Apply(request.GetSuggest())
	if err != nil {
		return nil, err
	}
	proposal, err := r.optimizer.Suggest(ctx, history)
	m := &pb.Proposal{Point: wire.Bytes(proposal.Point), State: proposal.State}
	return &pb.PartResponse{Response: &pb.PartResponse_Proposal{Proposal: m}}, err
}
