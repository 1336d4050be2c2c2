package wire

import (
	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

// EncodeSituation returns the message for s, whose models stay behind.
func EncodeSituation(s core.Situation) *pb.Situation {
	return &pb.Situation{
		Columns: Map(s.Columns, encodeColumn),
		X:       encodePoints(s.X),
		Objectives: Map(s.Objectives, func(o core.Objective) *pb.ObjectiveState {
			return &pb.ObjectiveState{
				Traits: EncodeTraits(o.Traits), Y: Bytes(o.Y), Best: o.Best, Noise: o.Noise,
				WarpFrom: Bytes(o.Warp.From), WarpTo: Bytes(o.Warp.To), Reference: o.Reference,
			}
		}),
		Pending: encodePoints(s.Pending),
		Sample:  encodePoints(s.Sample),
		Seed:    uint64(s.Seed),
	}
}

// DecodeSituation returns the situation in m, without models.
func DecodeSituation(m *pb.Situation) (core.Situation, error) {
	var d Decoder
	s := core.Situation{
		Columns: Map(m.Columns, decodeColumn),
		X:       d.points("x", m.X),
		Objectives: Map(m.Objectives, func(o *pb.ObjectiveState) core.Objective {
			return core.Objective{
				Traits: DecodeTraits(o.Traits), Y: d.Floats("y", o.Y), Best: o.Best, Noise: o.Noise,
				Warp: d.warp(o.WarpFrom, o.WarpTo), Reference: o.Reference,
			}
		}),
		Pending: d.points("pending", m.Pending),
		Sample:  d.points("sample", m.Sample),
		Seed:    core.Seed(m.Seed),
	}
	return s, d.Err
}

// EncodePlan returns the message for plan, whose scorer stays behind.
func EncodePlan(plan core.Plan) *pb.Plan {
	return &pb.Plan{Scale: pb.Scale(plan.Scale) + 1, Against: encodePoints(plan.Against), Draw: uint64(plan.Draw)}
}

// DecodePlan returns the plan in m, with the given scorer.
func DecodePlan(m *pb.Plan, scorer core.Scorer) (core.Plan, error) {
	var d Decoder
	if _, known := pb.Scale_name[int32(m.Scale)]; !known {
		d.failf("the plan has the unknown scale %d", m.Scale)
	}
	plan := core.Plan{Scorer: scorer, Scale: core.Scale(max(m.Scale-1, 0)), Against: d.points("against", m.Against), Draw: core.Seed(m.Draw)}
	return plan, d.Err
}

// EncodePredictions returns the message for what a scorer takes, which leaves out gradients.
func EncodePredictions(predictions []core.Prediction) *pb.Predictions {
	return &pb.Predictions{Objectives: Map(predictions, func(p core.Prediction) *pb.Prediction {
		return EncodePrediction(core.Prediction{Mean: p.Mean, Std: p.Std, Cov: p.Cov})
	})}
}

// DecodePredictions returns the predictions in m.
func DecodePredictions(m *pb.Predictions) ([]core.Prediction, error) {
	var d Decoder
	predictions := Map(m.Objectives, d.prediction)
	return predictions, d.Err
}

// EncodeScores returns the message for s.
func EncodeScores(s core.Scores) *pb.Scores {
	return &pb.Scores{Value: Bytes(s.Value), Partials: Map(s.Partials, func(p core.Partials) *pb.Partials {
		return &pb.Partials{Mean: Bytes(p.Mean), Std: Bytes(p.Std), Cov: Bytes(p.Cov)}
	})}
}

// DecodeScores returns the scores in m.
func DecodeScores(m *pb.Scores) (core.Scores, error) {
	var d Decoder
	s := core.Scores{Value: d.Floats("value", m.Value), Partials: Map(m.Partials, func(p *pb.Partials) core.Partials {
		return core.Partials{
			Mean: d.Floats("partials.mean", p.Mean),
			Std:  d.Floats("partials.std", p.Std),
			Cov:  d.Floats("partials.cov", p.Cov),
		}
	})}
	return s, d.Err
}
