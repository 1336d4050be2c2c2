package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

// converse relays the acquisition's queries until it has a plan. The time that
// the models take does not count against its limit.
func converse(ctx context.Context, s *stream, limit time.Duration, situation core.Situation) (*pb.Plan, error) {
	request := &pb.PartRequest{Request: &pb.PartRequest_Prepare{Prepare: wire.EncodeSituation(situation)}}
	// A failed query fails the call whatever the acquisition makes of it, since
	// a plan made without the answer would not be reproducible.
	var failed error
	for spent := time.Duration(0); spent < limit; {
		began := time.Now()
		response, err := s.roundTrip(ctx, limit, request)
		spent += time.Since(began)
		switch {
		case err != nil:
			s.close() // it may be in the middle of the conversation
			return nil, cmp.Or(failed, err)
		case response.GetQuery() != nil:
			request, failed = relay(ctx, response.GetQuery(), situation, failed)
		case failed != nil:
			return nil, failed
		case response.GetPlan() == nil:
			return nil, refusal(response)
		default:
			return response.GetPlan(), nil
		}
	}
	s.process.death = s.process.bury(errLate, limit)
	return nil, s.process.death
}

// relay returns the reply to a query, and the first failure so far.
func relay(ctx context.Context, m *pb.Query, situation core.Situation, failed error) (*pb.PartRequest, error) {
	var prediction core.Prediction
	if failed == nil {
		prediction, failed = answerQuery(ctx, m, situation)
	}
	if failed != nil {
		return &pb.PartRequest{Request: &pb.PartRequest_Failure{Failure: &pb.Failure{Message: wire.Text(failed.Error())}}}, failed
	}
	return &pb.PartRequest{Request: &pb.PartRequest_Prediction{Prediction: wire.EncodePrediction(prediction)}}, nil
}

func answerQuery(ctx context.Context, m *pb.Query, situation core.Situation) (core.Prediction, error) {
	if int(m.Model) >= len(situation.Objectives) {
		return core.Prediction{}, fmt.Errorf("it queried model %d, but there are %d", m.Model, len(situation.Objectives))
	}
	objective := situation.Objectives[m.Model]
	query, err := wire.DecodeQuery(m)
	if err = cmp.Or(err, checkQuery(query, len(situation.Columns), objective.Traits)); err != nil {
		return core.Prediction{}, fmt.Errorf("its query is invalid: %w", err)
	}
	if query.X.Len() == 0 {
		return core.Prediction{}, nil
	}
	return objective.Model.Predict(ctx, query)
}

// checkQuery keeps an acquisition's mistakes from being blamed on the surrogate.
func checkQuery(query core.Query, columns int, traits core.Traits) error {
	for _, points := range []core.Points{query.X, query.Against} {
		if points.Len() > 0 && points.Dim != columns {
			return fmt.Errorf("the points have %d columns, want %d", points.Dim, columns)
		}
		if i := slices.IndexFunc(points.Data, notFinite); i >= 0 {
			return fmt.Errorf("the points hold %v at index %d, want a finite number", points.Data[i], i)
		}
	}
	switch {
	case query.Gradients && !traits.Has(core.Gradients):
		return fmt.Errorf("the surrogate does not provide %s", core.Gradients)
	case query.Against.Len() > 0 && !traits.Has(core.Covariance):
		return fmt.Errorf("the surrogate does not provide %s", core.Covariance)
	}
	return checkDraw(query.Draw, query.Against, traits)
}

func checkDraw(draw core.Seed, against core.Points, traits core.Traits) error {
	switch {
	case draw == 0:
		return nil
	case against.Len() > 0:
		return errors.New("a draw has no covariance against other points")
	case !traits.Has(core.Draws):
		return fmt.Errorf("the surrogate does not provide %s", core.Draws)
	}
	return nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
