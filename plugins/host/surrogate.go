package host

import (
	"context"
	"errors"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Surrogate is a core.Surrogate in a plugin.
type Surrogate struct {
	*part
	latest map[int]*model // by outcome
}

// Surrogate opens a surrogate, which should be closed at the end of its run.
func (p *Pool) Surrogate(ctx context.Context, spec Spec) (*Surrogate, error) {
	opened, err := p.open(ctx, sdk.KindSurrogate, spec)
	if err != nil {
		return nil, err
	}
	return &Surrogate{part: opened, latest: map[int]*model{}}, nil
}

// Fit implements core.Surrogate.
func (s *Surrogate) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	fit, err := s.fit(ctx, data)
	if err != nil {
		return core.Fit{}, s.blame("fit", err)
	}
	return fit, nil
}

func (s *Surrogate) fit(ctx context.Context, data core.Data) (core.Fit, error) {
	stream, err := s.connect(ctx)
	if err != nil {
		return core.Fit{}, err
	}
	m := &model{surrogate: s, stream: stream, outcome: data.Outcome, size: len(data.X.Data)}
	s.latest[data.Outcome] = m
	request := &pb.PartRequest{Request: &pb.PartRequest_Fit{Fit: wire.EncodeData(data)}}
	answer, err := ask(ctx, stream, s.pool.patience.limit(forNumbers(m.size)), request, (*pb.PartResponse).GetFit)
	if err != nil {
		return core.Fit{}, err
	}
	fit, err := wire.DecodeFit(answer, m)
	if err != nil {
		return core.Fit{}, err
	}
	return fit, fit.Check(data)
}

// model is a core.Model that lives as long as the stream that fitted it.
type model struct {
	surrogate *Surrogate
	stream    *stream
	outcome   int
	size      int // of its data
}

func (m *model) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	prediction, err := m.predict(ctx, query)
	if err != nil {
		return core.Prediction{}, m.surrogate.blame("predict", err)
	}
	return prediction, nil
}

func (m *model) predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	if m.surrogate.latest[m.outcome] != m && !m.stream.process.gone() {
		return core.Prediction{}, errors.New("a later fit has replaced this model")
	}
	limit := m.surrogate.pool.patience.limit(forNumbers(m.size + query.X.Len() + query.Against.Len()))
	request := &pb.PartRequest{Request: &pb.PartRequest_Predict{Predict: wire.EncodeQuery(m.outcome, query)}}
	answer, err := ask(ctx, m.stream, limit, request, (*pb.PartResponse).GetPrediction)
	if err != nil {
		return core.Prediction{}, err
	}
	prediction, err := wire.DecodePrediction(answer)
	if err != nil {
		return core.Prediction{}, err
	}
	return prediction, prediction.Check(query)
}
