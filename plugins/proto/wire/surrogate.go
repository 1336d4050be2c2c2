package wire

import (
	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

// EncodeData returns the message for data.
func EncodeData(data core.Data) *pb.Data {
	return &pb.Data{
		Outcome: uint32(data.Outcome),
		Columns: Map(data.Columns, encodeColumn),
		X:       encodePoints(data.X),
		Y:       Bytes(data.Y),
		Unit:    data.Unit,
		Noise:   Bytes(data.Noise),
		Noisy:   data.Noisy,
		Listed:  data.Listed,
		Assumed: uint32(data.Assumed),
		Neutral: data.Neutral,
		Seed:    uint64(data.Seed),
		State:   data.State,
	}
}

// DecodeData returns the data in m.
func DecodeData(m *pb.Data) (core.Data, error) {
	var d Decoder
	data := core.Data{
		Outcome: int(m.Outcome),
		Columns: Map(m.Columns, decodeColumn),
		X:       d.points("x", m.X),
		Y:       d.Floats("y", m.Y),
		Unit:    m.Unit,
		Noise:   d.Floats("noise", m.Noise),
		Noisy:   m.Noisy,
		Listed:  m.Listed,
		Assumed: int(m.Assumed),
		Neutral: m.Neutral,
		Seed:    core.Seed(m.Seed),
		State:   m.State,
	}
	return data, d.Err
}

// EncodeFit returns the message for fit, whose model stays behind.
func EncodeFit(fit core.Fit) *pb.Fit {
	return &pb.Fit{
		WarpFrom:     Bytes(fit.Warp.From),
		WarpTo:       Bytes(fit.Warp.To),
		Noise:        fit.Noise,
		LengthScales: Bytes(fit.LengthScales),
		State:        fit.State,
		Note:         Text(fit.Note),
		Outliers:     Map(fit.Outliers, func(o core.Outlier) *pb.Outlier { return &pb.Outlier{Row: uint32(o.Row), Value: o.Value} }),
	}
}

// DecodeFit returns the fit in m, with the given model.
func DecodeFit(m *pb.Fit, model core.Model) (core.Fit, error) {
	var d Decoder
	fit := core.Fit{
		Model:        model,
		Warp:         d.warp(m.WarpFrom, m.WarpTo),
		Noise:        m.Noise,
		LengthScales: d.Floats("length_scales", m.LengthScales),
		State:        m.State,
		Note:         m.Note,
		Outliers:     Map(m.Outliers, func(o *pb.Outlier) core.Outlier { return core.Outlier{Row: int(o.Row), Value: o.Value} }),
	}
	return fit, d.Err
}

func (d *Decoder) warp(from, to []byte) core.Warp {
	return core.Warp{From: d.Floats("warp_from", from), To: d.Floats("warp_to", to)}
}

// EncodeQuery returns the message for a query of the given model.
func EncodeQuery(model int, query core.Query) *pb.Query {
	return &pb.Query{
		Model:     uint32(model),
		X:         encodePoints(query.X),
		Gradients: query.Gradients,
		Against:   encodePoints(query.Against),
		Draw:      uint64(query.Draw),
	}
}

// DecodeQuery returns the query in m.
func DecodeQuery(m *pb.Query) (core.Query, error) {
	var d Decoder
	query := core.Query{X: d.points("x", m.X), Gradients: m.Gradients, Against: d.points("against", m.Against), Draw: core.Seed(m.Draw)}
	return query, d.Err
}

// EncodePrediction returns the message for p.
func EncodePrediction(p core.Prediction) *pb.Prediction {
	return &pb.Prediction{
		Mean: Bytes(p.Mean), Std: Bytes(p.Std), Cov: Bytes(p.Cov),
		MeanGrad: Bytes(p.MeanGrad), StdGrad: Bytes(p.StdGrad), CovGrad: Bytes(p.CovGrad),
	}
}

// DecodePrediction returns the prediction in m.
func DecodePrediction(m *pb.Prediction) (core.Prediction, error) {
	var d Decoder
	p := d.prediction(m)
	return p, d.Err
}

func (d *Decoder) prediction(m *pb.Prediction) core.Prediction {
	return core.Prediction{
		Mean:     d.Floats("mean", m.Mean),
		Std:      d.Floats("std", m.Std),
		Cov:      d.Floats("cov", m.Cov),
		MeanGrad: d.Floats("mean_grad", m.MeanGrad),
		StdGrad:  d.Floats("std_grad", m.StdGrad),
		CovGrad:  d.Floats("cov_grad", m.CovGrad),
	}
}
