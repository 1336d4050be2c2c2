package sdk

import (
	"context"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

type problemRole struct {
	problem Evaluator
}

func (r problemRole) serve(ctx context.Context, request *pb.PartRequest) (*pb.PartResponse, error) {
	switch m := request.Request.(type) {
	case *pb.PartRequest_Declare:
		declaration, err := r.problem.Declare(ctx)
		return &pb.PartResponse{Response: &pb.PartResponse_Declaration{Declaration: encodeDeclaration(declaration)}}, err
	case *pb.PartRequest_Evaluate:
		result, err := r.problem.Evaluate(ctx, wire.Map(m.Evaluate.Values, decodeValue), core.Seed(m.Evaluate.Seed))
		answer := &pb.Result{Values: wire.Bytes(result.Values), Failure: wire.Text(result.Failure), Cost: result.Cost}
		return &pb.PartResponse{Response: &pb.PartResponse_Result{Result: answer}}, err
	}
	return nil, errUnknownRequest
}

func encodeDeclaration(d Declaration) *pb.Declaration {
	return &pb.Declaration{
		Parameters: wire.Map(d.Parameters, func(p Parameter) *pb.Parameter {
			return &pb.Parameter{
				Name: p.Name, Type: string(p.Type),
				Low: p.Low, High: p.High, Step: p.Step, Log: p.Log, Values: p.Values, When: p.When,
			}
		}),
		Objectives: wire.Map(d.Objectives, func(o Objective) *pb.Objective {
			return &pb.Objective{Name: o.Name, Maximize: o.Maximize, Reference: o.Reference}
		}),
		Constraints: d.Constraints, Fidelity: d.Fidelity, Costs: d.Costs, Optimum: d.Optimum,
	}
}

func decodeValue(m *pb.Value) Value {
	return Value{Number: m.GetNumber(), Text: m.GetText(), Inactive: m.GetValue() == nil}
}
