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
	update, answer := request.GetSuggest(), r.suggest
	if update == nil {
		update, answer = request.GetRecommend(), r.recommend
	}
	if update == nil {
		return nil, errUnknownRequest
	}
	history, err := r.mirror.Apply(update)
	if err != nil {
		return nil, err
	}
	return answer(ctx, history)
}

func (r *optimizerRole) suggest(ctx context.Context, history core.History) (*pb.PartResponse, error) {
	proposal, err := r.optimizer.Suggest(ctx, history)
	m := &pb.Proposal{Point: wire.Bytes(proposal.Point), State: proposal.State}
	return &pb.PartResponse{Response: &pb.PartResponse_Proposal{Proposal: m}}, err
}

func (r *optimizerRole) recommend(ctx context.Context, history core.History) (*pb.PartResponse, error) {
	trial, err := core.Recommend(ctx, r.optimizer, history)
	m := &pb.Recommendation{}
	if trial >= 0 {
		m.Trial = new(uint32(trial))
	}
	return &pb.PartResponse{Response: &pb.PartResponse_Recommendation{Recommendation: m}}, err
}
