package host

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Problem is an sdk.Evaluator in a plugin.
type Problem struct {
	*part
	declaration sdk.Declaration
}

// Problem opens a problem, which should be closed at the end of its run.
func (p *Pool) Problem(ctx context.Context, spec Spec) (*Problem, error) {
	opened, err := p.open(ctx, sdk.KindProblem, spec)
	if err != nil {
		return nil, err
	}
	problem := &Problem{part: opened}
	request := &pb.PartRequest{Request: &pb.PartRequest_Declare{Declare: &pb.Declare{}}}
	answer, err := ask(ctx, opened.stream, p.patience.limit(0), request, (*pb.PartResponse).GetDeclaration)
	if err == nil {
		problem.declaration = decodeDeclaration(answer)
		err = problem.declaration.Check()
	}
	if err != nil {
		opened.Close()
		return nil, opened.blame("declare", err)
	}
	return problem, nil
}

// Declare returns what the problem declared when it was opened. It never fails.
func (p *Problem) Declare(context.Context) (sdk.Declaration, error) { return p.declaration, nil }

// Evaluate implements sdk.Evaluator. It has no deadline but that of ctx. A
// value that is not finite makes the result a failure, except NaN for a constraint.
func (p *Problem) Evaluate(ctx context.Context, setting []sdk.Value, seed core.Seed) (sdk.Result, error) {
	result, err := p.evaluate(ctx, setting, seed)
	return result, p.blame("evaluate", err)
}

func (p *Problem) evaluate(ctx context.Context, setting []sdk.Value, seed core.Seed) (sdk.Result, error) {
	parameters := p.declaration.Parameters
	if len(setting) != len(parameters) {
		return sdk.Result{}, fmt.Errorf("the setting has %d values, want %d", len(setting), len(parameters))
	}
	m := &pb.Setting{Seed: uint64(seed)}
	for i, value := range setting {
		m.Values = append(m.Values, encodeValue(value, parameters[i].Type))
	}
	stream, err := p.connect(ctx)
	if err != nil {
		return sdk.Result{}, err
	}
	answer, err := ask(ctx, stream, noLimit, &pb.PartRequest{Request: &pb.PartRequest_Evaluate{Evaluate: m}}, (*pb.PartResponse).GetResult)
	if err != nil {
		return sdk.Result{}, err
	}
	return p.decodeResult(answer)
}

// SpaceOf returns the search space that a problem declares, with its fidelity on a log scale.
func SpaceOf(d sdk.Declaration) (*space.Space, error) {
	s, err := space.New(wire.Map(d.Parameters, func(p sdk.Parameter) space.Parameter {
		return space.Parameter{
			Name: p.Name, Type: space.Type(p.Type), Low: p.Low, High: p.High, Step: p.Step,
			Log: p.Log || p.Name == d.Fidelity, Values: p.Values, When: p.When,
		}
	})...)
	if err == nil && d.Fidelity != "" && s.IsTied(s.Index(d.Fidelity)) {
		return nil, fmt.Errorf("a condition names the fidelity %s, but a setting must be able to go on to any fidelity", d.Fidelity)
	}
	return s, err
}

// ValuesOf returns a setting of a problem's space as the problem takes it.
func ValuesOf(s *space.Space, setting space.Setting) []sdk.Value {
	values := make([]sdk.Value, len(setting))
	for j, p := range s.Parameters() {
		switch v := setting[j]; {
		case math.IsNaN(v):
			values[j].Inactive = true
		case sdk.ParameterType(p.Type).IsText():
			values[j].Text = s.Format(j, v)
		default:
			values[j].Number = v
		}
	}
	return values
}

func encodeValue(value sdk.Value, kind sdk.ParameterType) *pb.Value {
	switch {
	case value.Inactive:
		return wire.EncodeValue(nil)
	case kind.IsText():
		return wire.EncodeValue(value.Text)
	}
	return wire.EncodeValue(value.Number)
}

func (p *Problem) decodeResult(m *pb.Result) (sdk.Result, error) {
	var d wire.Decoder
	result := sdk.Result{Failure: m.Failure, Cost: m.Cost}
	if m.Failure == "" {
		result.Values = d.Floats("the result", m.Values)
	}
	if err := cmp.Or(d.Err, p.declaration.CheckResult(result)); err != nil {
		return sdk.Result{}, err
	}
	for k, v := range result.Values {
		if math.IsInf(v, 0) || math.IsNaN(v) && k < len(p.declaration.Objectives) {
			return sdk.Result{Failure: fmt.Sprintf("%v gave %v for %s", p.spec.Entry, v, p.declaration.Outcomes()[k]), Cost: m.Cost}, nil
		}
	}
	return result, nil
}

func decodeDeclaration(m *pb.Declaration) sdk.Declaration {
	return sdk.Declaration{
		Parameters: wire.Map(m.Parameters, func(p *pb.Parameter) sdk.Parameter {
			return sdk.Parameter{
				Name: p.Name, Type: sdk.ParameterType(p.Type),
				Low: p.Low, High: p.High, Step: p.Step, Log: p.Log, Values: p.Values, When: p.When,
			}
		}),
		Objectives: wire.Map(m.Objectives, func(o *pb.Objective) sdk.Objective {
			return sdk.Objective{Name: o.Name, Maximize: o.Maximize, Reference: o.Reference}
		}),
		Constraints: m.Constraints, Fidelity: m.Fidelity, Costs: m.Costs, Optimum: m.Optimum,
	}
}
