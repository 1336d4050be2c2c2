package sdk

import (
	"context"
	"errors"
	"sync"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

type acquisitionRole struct {
	acquisition core.Acquisition
	stream      pb.PluginService_PartServer
	partials    bool // whether the host wants them
	scorer      core.Scorer
}

func (r *acquisitionRole) serve(ctx context.Context, request *pb.PartRequest) (*pb.PartResponse, error) {
	switch m := request.Request.(type) {
	case *pb.PartRequest_Prepare:
		return r.prepare(ctx, m.Prepare)
	case *pb.PartRequest_Score:
		return r.score(ctx, m.Score)
	}
	return nil, errUnknownRequest
}

func (r *acquisitionRole) prepare(ctx context.Context, m *pb.Situation) (*pb.PartResponse, error) {
	r.scorer = nil
	situation, err := wire.DecodeSituation(m)
	if err != nil {
		return nil, err
	}
	host := &relay{stream: r.stream}
	defer host.close()
	for k := range situation.Objectives {
		situation.Objectives[k].Model = relayedModel{host, k}
	}
	plan, err := r.acquisition.Prepare(ctx, situation)
	if err != nil {
		return nil, err
	}
	// The host checks the rest, but cannot see the scorer.
	if plan.Scorer == nil {
		return nil, plan.Check(situation)
	}
	r.scorer = plan.Scorer
	return &pb.PartResponse{Response: &pb.PartResponse_Plan{Plan: wire.EncodePlan(plan)}}, nil
}

func (r *acquisitionRole) score(ctx context.Context, m *pb.Predictions) (*pb.PartResponse, error) {
	if r.scorer == nil {
		return nil, errors.New("the acquisition is not prepared")
	}
	predictions, err := wire.DecodePredictions(m)
	if err != nil {
		return nil, err
	}
	scores, err := r.scorer.Score(ctx, predictions)
	if !r.partials {
		scores.Partials = nil
	}
	return &pb.PartResponse{Response: &pb.PartResponse_Scores{Scores: wire.EncodeScores(scores)}}, err
}

// relay lends the stream to an acquisition's models for the length of one Prepare.
type relay struct {
	mu     sync.Mutex
	stream pb.PluginService_PartServer // nil afterwards
}

func (r *relay) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stream = nil
}

func (r *relay) ask(query *pb.Query) (*pb.PartRequest, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stream == nil {
		return nil, errors.New("a model can be queried only until Prepare returns")
	}
	if err := r.stream.Send(&pb.PartResponse{Response: &pb.PartResponse_Query{Query: query}}); err != nil {
		return nil, err
	}
	return r.stream.Recv()
}

// relayedModel is a model that the host holds.
type relayedModel struct {
	host      *relay
	objective int
}

func (m relayedModel) Predict(_ context.Context, query core.Query) (core.Prediction, error) {
	reply, err := m.host.ask(wire.EncodeQuery(m.objective, query))
	if err != nil {
		return core.Prediction{}, err
	}
	if reply.GetPrediction() == nil {
		return core.Prediction{}, errors.New(reply.GetFailure().GetMessage())
	}
	return wire.DecodePrediction(reply.GetPrediction())
}
