package sdk

import (
	"context"
	"fmt"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

type surrogateRole struct {
	surrogate core.Surrogate
	models    map[int]core.Model // by outcome
}

func (r *surrogateRole) serve(ctx context.Context, request *pb.PartRequest) (*pb.PartResponse, error) {
	switch m := request.Request.(type) {
	case *pb.PartRequest_Fit:
		return r.fit(ctx, m.Fit)
	case *pb.PartRequest_Predict:
		return r.predict(ctx, m.Predict)
	}
	return nil, errUnknownRequest
}

func (r *surrogateRole) fit(ctx context.Context, m *pb.Data) (*pb.PartResponse, error) {
	data, err := wire.DecodeData(m)
	if err != nil {
		return nil, err
	}
	delete(r.models, data.Outcome)
	fit, err := r.surrogate.Fit(ctx, data)
	if err != nil {
		return nil, err
	}
	// The host checks the rest, but cannot see the model.
	if fit.Model == nil {
		return nil, fit.Check(data)
	}
	r.models[data.Outcome] = fit.Model
	return &pb.PartResponse{Response: &pb.PartResponse_Fit{Fit: wire.EncodeFit(fit)}}, nil
}

func (r *surrogateRole) predict(ctx context.Context, m *pb.Query) (*pb.PartResponse, error) {
	model, ok := r.models[int(m.Model)]
	if !ok {
		return nil, fmt.Errorf("outcome %d has no model", m.Model)
	}
	query, err := wire.DecodeQuery(m)
	if err != nil {
		return nil, err
	}
	prediction, err := model.Predict(ctx, query)
	return &pb.PartResponse{Response: &pb.PartResponse_Prediction{Prediction: wire.EncodePrediction(prediction)}}, err
}
